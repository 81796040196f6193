// An ACP agent for the tests. It does what the request says, one step to a line, and notes what it hears in ~/agent.log.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

const inHome = (name) => join(process.env.HOME, name);
const note = (entry) => appendFileSync(inHome("agent.log"), `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const sessionId = "one";
const waiting = new Map();
let calls = 0;
let isCancelled = false;

function call(method, params) {
  send({ id: ++calls, method, params: { sessionId, ...params } });
  return new Promise((resolve) => waiting.set(calls, resolve));
}

const update = (update) => send({ method: "session/update", params: { sessionId, update } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });

async function mayUse(tool) {
  const toolCallId = `tool${++calls}`;
  update({ sessionUpdate: "tool_call", toolCallId, ...tool });
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
  const { result } = await call("session/request_permission", { toolCall: { toolCallId }, options });
  return result.outcome.optionId;
}

const STEPS = {
  say: (_, ...words) => say(words.join(" ")),
  async swap(file, from, to) {
    const verdict = await mayUse({ title: "Swap", kind: "edit", locations: [{ path: file }] });
    if (verdict === "allow_once") writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  },
  async run(_, ...words) {
    say(await mayUse({ title: "Shell", kind: "execute", rawInput: { command: words.join(" "), cwd: "/here" } }));
  },
  async read(_, name) {
    const { result, error } = await call("fs/read_text_file", { path: inHome(name) });
    say(result?.content ?? error.message);
  },
  async write(_, name, content) {
    await call("fs/write_text_file", { path: inHome(name), content });
  },
  async await(_, name) {
    while (!isCancelled && !existsSync(inHome(name))) await setTimeout(10);
  },
  hang: () => new Promise(() => {}),
  flood(_, count) {
    for (let word = 0; word < count; word++) say(`${word} `);
  },
  crash() {
    console.error("Out of ideas");
    process.exit(3);
  },
};

const METHODS = {
  initialize: () => ({ protocolVersion: 1, authMethods: [] }),
  "session/new"() {
    if (existsSync(inHome("signed-out"))) throw { code: -32000, message: "Authentication required" };
    const availableModes = ["anything", "default"].map((id) => ({ id, name: id }));
    return { sessionId, modes: { currentModeId: "anything", availableModes } };
  },
  "session/set_mode": () => ({}),
  "session/cancel"() {
    isCancelled = true;
  },
  async "session/prompt"({ prompt }) {
    isCancelled = false;
    const { file, said } = JSON.parse(prompt[0].text.split("\n").at(-1));
    for (const [step, ...words] of said.split("\n").map((line) => line.split(" "))) {
      if (!isCancelled) await STEPS[step]?.(file, ...words);
    }
    return { stopReason: isCancelled ? "cancelled" : "end_turn" };
  },
};

createInterface(process.stdin).on("line", async (line) => {
  const { id, method, params, ...response } = JSON.parse(line);
  if (!method) return waiting.get(id)(response);
  note({ method, params, at: performance.timeOrigin + performance.now() });
  try {
    const result = await METHODS[method](params);
    if (id !== undefined) send({ id, result });
  } catch (error) {
    send({ id, error });
  }
});
