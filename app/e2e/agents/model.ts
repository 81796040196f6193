/** A model that does what a test tells it to, behind the APIs of Anthropic, OpenAI and Gemini. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** One turn of the model: words, or the input for each name that an agent may have for a tool. */
export type Move = string | Record<string, object>;
/** A function gets the agent's request, and may take its time. */
export type Step = Move | ((request: string) => Move | Promise<Move>);

interface Tool {
  name: string;
  namespace?: string;
}
type Reply = string | { tool: Tool; input: object; id: string };

export const read = (path: string): Move => ({
  Read: { file_path: path },
  read: { filePath: path },
  "gemini:read_file": { file_path: path },
  read_file: { path },
  exec_command: { cmd: `cat '${path}'` },
});

export const edit = (path: string, from: string, to: string): Move => ({
  Edit: { file_path: path, old_string: from, new_string: to },
  edit: { filePath: path, oldString: from, newString: to },
  replace: { file_path: path, instruction: "as asked", old_string: from, new_string: to },
  edit_file: { path, old_text: from, new_text: to },
  exec_command: { cmd: `sed -i 's/${from}/${to}/' '${path}'` },
});

export const write = (path: string, text: string): Move => ({
  Write: { file_path: path, content: text },
  write: { filePath: path, content: text },
  "gemini:write_file": { file_path: path, content: text },
  write_file: { path, text },
});

/** Codex's own way to edit, which its models prefer. */
export const patch = (...lines: string[]): Move => ({
  apply_patch: { freeform: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
});

export const search = (folder: string, pattern: string): Move => ({
  Grep: { path: folder, pattern, output_mode: "content" },
  grep: { path: folder, pattern },
  grep_search: { dir_path: folder, pattern },
  run_command: { command: `grep -r ${pattern} '${folder}'` },
});

export const run = (command: string): Move => ({
  Bash: { command, description: "A command" },
  bash: { command, description: "A command" },
  run_shell_command: { command },
  run_command: { command },
  exec_command: { cmd: command },
});

export const download = (url: string): Move => ({
  WebFetch: { url, prompt: "What is there?" },
  webfetch: { url, format: "text" },
  web_fetch: { prompt: `Summarise ${url}` },
  run_command: { command: `curl -s ${url}` },
});

/** A tool of `htmlclay mcp`, whatever the agent puts before its name. */
export const mcp = (name: string, input: object = {}): Move => ({ [`*${name}`]: input });

export class Model {
  /** Everything that agents have sent, and the paths that they asked for. */
  heard = "";
  /** The names of the tools in the last request. */
  offered: string[] = [];
  url = "";
  readonly steps: Step[] = [];
  private calls = 0;
  private readonly server = createServer((request, response) => void this.answer(request, response));

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  /** Replaces the steps that are left. */
  will(...steps: Step[]) {
    this.steps.splice(0, this.steps.length, ...steps);
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const path = request.url ?? "";
    const text = Buffer.concat(await request.toArray()).toString();
    this.heard += `\n${path}\n${text}`;
    const api = /\/messages(\?|$)/.test(path) ? anthropic : /\/responses$/.test(path) ? openai : gemini;
    if (api === gemini && !/generateContent/i.test(path)) return void response.writeHead(404).end("{}");
    const body = JSON.parse(text);
    const reply = await this.next(toolsOf(body), text, api === gemini);
    if (api === gemini && !path.includes("stream")) {
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(gemini(reply)[0]));
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api(reply)) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  private async next(tools: Tool[], request: string, isGemini: boolean): Promise<Reply> {
    // A request without tools is the agent's own, for a title or a summary.
    if (tools.length === 0) return "A page";
    this.offered = tools.map(({ name }) => name);
    const step = this.steps.shift() ?? "That is all.";
    const move = typeof step === "function" ? await step(request) : step;
    if (typeof move === "string") return move;
    for (const [key, input] of Object.entries(move)) {
      const wanted = isGemini ? key.replace("gemini:", "") : key;
      const isOurs = ({ name, namespace }: Tool) => `${namespace}${name}`.includes("htmlclay");
      const tool = tools.find((tool) =>
        wanted[0] === "*" ? isOurs(tool) && tool.name.endsWith(wanted.slice(1)) : tool.name === wanted,
      );
      if (tool) return { tool, input, id: `call_${++this.calls}` };
    }
    return `The test's model has none of ${Object.keys(move)} among ${this.offered}.`;
  }
}

interface Declared {
  name?: string;
  type?: string;
  tools?: Tool[];
  functionDeclarations?: Tool[];
}

function toolsOf({ tools = [] }: { tools?: Declared[] }): Tool[] {
  return tools.flatMap(({ name, type, tools, functionDeclarations }) => {
    const inNamespace = tools?.map((tool) => ({ name: tool.name, namespace: name }));
    return functionDeclarations ?? inNamespace ?? (name || type ? [{ name: name ?? String(type) }] : []);
  });
}

function anthropic(reply: Reply): object[] {
  const usage = { input_tokens: 10, output_tokens: 10 };
  const [block, delta, reason] =
    typeof reply === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: reply }, "end_turn"]
      : [
          { type: "tool_use", id: reply.id, name: reply.tool.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
          "tool_use",
        ];
  const message = {
    id: `msg_${crypto.randomUUID()}`,
    type: "message",
    role: "assistant",
    model: "mock",
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: reason }, usage },
    { type: "message_stop" },
  ];
}

function openai(reply: Reply): object[] {
  const id = crypto.randomUUID();
  const around = (...events: object[]) => [
    { type: "response.created", response: { id } },
    ...events,
    { type: "response.completed", response: { id } },
  ];
  if (typeof reply !== "string") {
    const { tool, input, id: call_id } = reply;
    const call =
      "freeform" in input
        ? { type: "custom_tool_call", input: input.freeform }
        : { type: "function_call", arguments: JSON.stringify(input) };
    return around({ type: "response.output_item.done", item: { ...call, ...tool, call_id } });
  }
  const item = { type: "message", id: `msg_${id}`, role: "assistant", content: [] };
  return around(
    { type: "response.output_item.added", item },
    { type: "response.output_text.delta", delta: reply },
    { type: "response.output_item.done", item: { ...item, content: [{ type: "output_text", text: reply }] } },
  );
}

function gemini(reply: Reply): object[] {
  const part =
    typeof reply === "string" ? { text: reply } : { functionCall: { name: reply.tool.name, args: reply.input } };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}
