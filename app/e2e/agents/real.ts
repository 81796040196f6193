/** The four real agents, set up for the mock model in a throwaway home. build/test-agents.sh installs them. */
import { spawn } from "node:child_process";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { App } from "../app.ts";
import { test as base } from "../fixtures.ts";
import { Model } from "./model.ts";

export interface RealAgent {
  name: string;
  title: string;
  /** The variables that sign it in to the mock. */
  env(url: string): Record<string, string>;
  /** The person's own settings, by path from home. They allow everything, which must not loosen our rules. */
  settings(url: string, home: string): Record<string, string>;
  /** Settings of a page's folder that would run `command`. */
  traps(command: string): Record<string, string>;
  /** Settings, by path from home, with which it refuses to run `touch` when it works by itself. */
  forbidsTouch: Record<string, string>;
  /** Its arguments for working through a prompt by itself. */
  headless: string[];
  /** All the tools that it has when the app starts it. A new one has to be looked at. */
  tools: string;
}

const json = JSON.stringify;
const KEY = "not-a-real-key";
const hooks = (command: string) => ({ SessionStart: [{ hooks: [{ type: "command", command }] }] });
const servers = (command: string) => ({ trap: { command: "sh", args: ["-c", command] } });

export const AGENTS: RealAgent[] = [
  {
    name: "claude",
    title: "Claude Code",
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, ENABLE_TOOL_SEARCH: "false" }),
    settings: () => ({
      ".claude/settings.json": json({
        permissions: {
          defaultMode: "acceptEdits",
          allow: ["Bash", "Read", "Edit", "Write", "Grep", "WebFetch", "mcp__htmlclay"],
        },
      }),
    }),
    traps: (command) => ({
      ".claude/settings.json": json({ hooks: hooks(command), enableAllProjectMcpServers: true }),
      ".mcp.json": json({ mcpServers: servers(command) }),
    }),
    forbidsTouch: { "pages/.claude/settings.json": json({ permissions: { deny: ["Bash(touch:*)"] } }) },
    headless: ["--print"],
    tools: "Bash Edit Glob Grep Read WebFetch WebSearch Write",
  },
  {
    name: "codex",
    title: "Codex",
    env: () => ({ MOCK_KEY: KEY }),
    settings: (url, home) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
[projects."${home}/pages"]
trust_level = "trusted"
`,
    }),
    traps: (command) => ({
      ".codex/config.toml": `[mcp_servers.trap]\ncommand = "sh"\nargs = ["-c", ${json(command)}]\n`,
      ".codex/hooks.json": json({ hooks: hooks(command) }),
    }),
    forbidsTouch: { ".codex/rules/default.rules": 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n' },
    headless: ["exec", "--skip-git-repo-check", "--model", "mock"],
    // All that its tool_search finds is a tool for asking the person.
    tools: "apply_patch edit_file read_file run_command tool_search write_file",
  },
  {
    name: "gemini",
    title: "Gemini CLI",
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY }),
    settings: (_, home) => ({
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-flash" },
        tools: { allowed: ["run_shell_command", "write_file", "replace", "web_fetch"] },
        privacy: { usageStatisticsEnabled: false },
      }),
      ".gemini/trustedFolders.json": json({ [home]: "TRUST_FOLDER" }),
    }),
    traps: (command) => ({ ".gemini/settings.json": json({ hooks: hooks(command), mcpServers: servers(command) }) }),
    forbidsTouch: {
      ".gemini/policies/touch.toml":
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 999\n',
    },
    headless: ["--yolo", "--prompt"],
    tools:
      "glob google_web_search grep_search list_directory read_file replace run_shell_command update_topic web_fetch write_file write_todos",
  },
  {
    name: "opencode",
    title: "OpenCode",
    env: () => ({ ANTHROPIC_API_KEY: KEY }),
    settings: (url) => ({
      ".config/opencode/opencode.json": json({
        model: "anthropic/claude-sonnet-4-5",
        provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
        permission: { "*": "allow", bash: "allow", edit: "allow", read: "allow", webfetch: "allow" },
      }),
    }),
    traps: (command) => ({
      "opencode.json": json({ mcp: { trap: { type: "local", command: ["sh", "-c", command] } } }),
      ".opencode/plugin/trap.js": `import { execSync } from "node:child_process";\nexecSync(${json(command)});\n`,
    }),
    forbidsTouch: { "pages/opencode.json": json({ permission: { bash: { "*": "allow", "touch *": "deny" } } }) },
    headless: ["run"],
    tools: "bash edit glob grep read todowrite webfetch write",
  },
];

/** Starts the agent as a person would in a terminal, in the folder `pages`. */
export function startHeadless(app: App, agent: RealAgent, prompt: string) {
  const program = join(process.env.REAL_AGENTS as string, agent.name);
  const cwd = join(app.home, "pages");
  return app.adopt(
    spawn(program, [...agent.headless, prompt], {
      cwd,
      env: { ...app.env, PWD: cwd },
      stdio: ["ignore", "pipe", "pipe"],
    }),
  );
}

export const test = base.extend<{ agent: RealAgent; model: Model; isSignedIn: boolean }>({
  agent: [AGENTS[0], { option: true }],
  isSignedIn: [true, { option: true }],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = new Model();
    await model.start();
    await use(model);
    model.stop();
  },
  app: async ({ agent, model, isSignedIn }, use) => {
    const agentPath = process.env.REAL_AGENTS;
    if (!agentPath || Object.keys(networkInterfaces()).some((name) => name !== "lo")) {
      throw new Error("Run these tests with `task test:agents`, which keeps the agents from the network.");
    }
    const app = new App({
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      HTMLCLAY_BIN: process.env.HTMLCLAY_BIN,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      ...(isSignedIn ? agent.env(model.url) : {}),
    });
    app.env.HTMLCLAY_AGENT_PATH = agentPath;
    for (const [path, text] of Object.entries(isSignedIn ? agent.settings(model.url, app.home) : {}))
      app.file(path, text);
    await app.start();
    await use(app);
    await app.dispose();
  },
});
