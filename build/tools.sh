# shellcheck shell=bash
# Sourced by the other scripts: moves to the top of the repository and fetches pinned tools.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

step() { printf '\n== %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# make_work_folder sets $work to a new folder, which is removed when the script ends.
make_work_folder() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
}

# go_tool PACKAGE@VERSION prints the path of that program, and builds it on first use.
go_tool() {
  local name=${1##*/}
  local dir=$PWD/build/.tools/$name
  local program=$dir/${name%@*}
  if [[ ! -x $program ]]; then
    step "Building $1 (once)"
    GOBIN=$dir go install "$1" >&2 || die "could not build $1"
  fi
  echo "$program"
}

go_linter() { go_tool github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0; }

# npm_ready FOLDER installs that folder's packages, unless they are there in the pinned versions.
npm_ready() {
  have npm || die "npm is missing: install Node.js 20 or later from https://nodejs.org"
  if ! (cd "$1" && npm ls >/dev/null 2>&1); then
    step "Installing the npm packages of $1"
    (cd "$1" && npm ci --no-audit --no-fund)
  fi
}
