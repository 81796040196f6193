#!/usr/bin/env bash
# Hands each request to Claude Code, which may read and edit files. Needs claude and jq.
# The agent sends what it reads to its provider, under your account.
#
#   htmlclay wire serve page.htmlclay -- bash agent.sh
set -euo pipefail

prompt="You are helping with the HTML page $HTMLCLAY_WIRE_FILE, which is open in my browser.
Do what the request below asks by editing that file, and touch nothing else.
In the request, said is my message, target is what I pointed at, and thread is our talk so far.
End with a sentence or two on what you did.

$(jq '.payload // {said: .text}')"

echo "Thinking"
cd "$(dirname "$HTMLCLAY_WIRE_FILE")"

# Each of the agent's steps becomes a status line, which also restarts the two minutes that a handler
# may be silent. Its last words become the reply, in pieces that fit a line however they are escaped.
claude --print --allowedTools Read,Edit --output-format stream-json --verbose <<<"$prompt" |
  jq --unbuffered --raw-output '
    if .type == "assistant" then
      .message.content[] | if .type == "tool_use" then "Using \(.name)" else "Thinking" end
    elif .type == "result" and .is_error then
      "\(.result // .subtype)\n" | halt_error
    elif .type == "result" then
      .result | range(0; length; 500) as $at | {redpen: 1, reply: .[$at:$at + 500], append: ($at > 0)} | tojson
    else empty end'
