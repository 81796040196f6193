#!/usr/bin/env bash
# Adds what was said to the page's first list. Needs jq.
#
#   htmlclay wire serve page.htmlclay -- bash checklist.sh
set -euo pipefail

# @html keeps the person's words from becoming markup.
item=$(jq -r '"<li>\(.payload.said // .text // "" | @html)</li>"')
page=$(<"$HTMLCLAY_WIRE_FILE")

if [[ $page != *"</ul>"* ]]; then
  echo "the page has no list to add to" >&2
  exit 1
fi

echo "Adding to the list"
printf '%s\n' "${page%%"</ul>"*}$item</ul>${page#*"</ul>"}" >"$HTMLCLAY_WIRE_FILE"
echo '{"redpen":1,"reply":"Added it to the list."}'
