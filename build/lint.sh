#!/usr/bin/env bash
# Lints Go (golangci-lint) and browser code (Biome, tsc), and checks the formatting of both.
#
#   build/lint.sh                                  everything
#   build/lint.sh --fix app/tray assets/runtime    those paths only, mending what the tools can
set -euo pipefail
source "$(dirname "$0")/tools.sh"

go_flags=() biome_flags=()
if [[ ${1-} == --fix ]]; then
  go_flags=(--fix) biome_flags=(--write)
  shift
fi
(($#)) || set -- .

packages=()
for path; do
  if [[ -d $path && -n $(go list -e "./${path%/}/..." 2>/dev/null) ]]; then packages+=("./${path%/}/..."); fi
done

status=0
if ((${#packages[@]})); then
  golangci_lint=$(go_linter)
  "$golangci_lint" run ${go_flags[@]+"${go_flags[@]}"} "${packages[@]}" || status=1
fi

npm_ready assets
assets/node_modules/.bin/biome check --error-on-warnings --no-errors-on-unmatched \
  ${biome_flags[@]+"${biome_flags[@]}"} "$@" || status=1
if [[ " $*" == " ." || " $*" == *" assets"* ]]; then
  assets/node_modules/.bin/tsc --project assets --noEmit || status=1
fi
exit $status
