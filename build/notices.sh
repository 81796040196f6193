#!/usr/bin/env bash
# Prints the licences of everything that is linked into the program for this GOOS, or bundled for the browser.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

# notice NAME FOLDER fails if the folder has no licence, so that nothing ships without one.
notice() {
  local files
  files=$(find "$2/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort)
  [[ $files ]] || die "$1 has no licence file in $2"
  printf '\n\n==== %s ====\n\n' "$1"
  while read -r file; do cat "$file"; done <<<"$files"
}

echo "htmlclay contains the following software, under these licences."

# Some distributions move Go's own licence; golang.org/x/sys carries the same text.
notice "The Go standard library, $(go env GOVERSION)" "$(go mod download golang.org/x/sys && go list -m -f '{{.Dir}}' golang.org/x/sys)"

go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./app/htmlclay | sort -u |
  while read -r module folder; do notice "$module" "$folder"; done

npm_ready assets >&2
(cd assets && npm ls --omit=dev --all --parseable) | tail -n +2 | sort |
  while read -r folder; do
    notice "$(node -p 'const { name, version } = require(process.argv[1]); name + "@" + version' "$folder/package.json")" "$folder"
  done
