#!/usr/bin/env bash
# Runs Claude Code, Codex, Gemini CLI and OpenCode against a mock model. Linux only.
# The agents run with no network but loopback, a throwaway home, a clean environment and a dummy key.
#
#   build/test-agents.sh                    all of them
#   build/test-agents.sh --project codex    arguments go to Playwright
set -euo pipefail
source "$(dirname "$0")/tools.sh"

packages=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 opencode-ai@1.19.5)
agents=${AGENTS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/htmlclay-test-agents}

make_work_folder
npm_ready app/e2e
go build -o "$work/htmlclay" ./app/htmlclay

isolated() {
  local as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  unshare --net ${as_root[@]+"${as_root[@]}"} sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec env -i "$@"' sh \
    HOME="$work" PATH="$PATH" ${CHROMIUM:+CHROMIUM="$CHROMIUM"} "$@"
}

if [[ $(cat "$agents/installed" 2>/dev/null) != "${packages[*]}" ]]; then
  step "Installing the agents in $agents"
  npm install --prefix "$agents" --ignore-scripts --no-audit --no-fund "${packages[@]}"
  # These put the native programs in place, and may run them.
  (cd "$agents/node_modules/@anthropic-ai/claude-code" && isolated node install.cjs)
  (cd "$agents/node_modules/opencode-ai" && isolated node postinstall.mjs)
  echo "${packages[*]}" >"$agents/installed"
fi

step "${packages[*]}"
cd app/e2e
isolated HTMLCLAY_BIN="$work/htmlclay" REAL_AGENTS="$agents/node_modules/.bin" \
  node_modules/.bin/playwright test --config agents/playwright.config.ts "$@"
