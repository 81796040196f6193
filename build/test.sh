#!/usr/bin/env bash
# Installs what is missing, then runs every check. It goes on after a failure, and lists the failures at the end.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

build/setup.sh
make_work_folder

failed=()
check() {
  local name=$1 began=$SECONDS
  shift
  step "$name"
  "$@" || failed+=("$name")
  echo "($((SECONDS - began)) s)" >&2
}

bundle_is_current() {
  node assets/build.mjs "$work/dist" || return
  diff -rq "$work/dist" assets/dist || ! echo "assets/dist is stale: run 'npm run build' in assets and commit the result" >&2
}

cross_compile() {
  GOOS=$1 GOARCH=$2 CGO_ENABLED=0 go build -o "$work/$1" ./app/htmlclay && GOOS=$1 GOARCH=$2 CGO_ENABLED=0 go vet ./...
}

# The linter has run vet. Much of a test's time is waiting, and the race detector would add a second to each exit.
go_tests() {
  GORACE=atexit_sleep_ms=0 go test -race -vet=off -p 4 ./...
}

browser_tests() {
  (cd app/e2e && HTMLCLAY_RACE=1 npx playwright test)
}

check "Lint" build/lint.sh
check "The committed bundle" bundle_is_current
check "Go tests" go_tests
check "Windows build" cross_compile windows amd64
check "macOS build, without cgo" cross_compile darwin arm64
check "Browser tests" browser_tests

((${#failed[@]} == 0)) || die "failed:$(printf '\n  %s' "${failed[@]}")"
step "Every check passed"
