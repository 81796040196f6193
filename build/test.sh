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

# Nothing runs these builds, so they are not optimised.
cross_compile() (
  export GOOS=$1 GOARCH=$2 CGO_ENABLED=0
  quickly='-gcflags=all=-dwarf=false -N -l'
  go build "$quickly" -o "$work/$1" ./app/htmlclay && go vet "$quickly" ./...
)

# These start no goroutine, and their long tests would take many times as long under the race detector.
sequential='^htmlclay/server/(merge|scan|markup|document/(guess|passage))(/|$)'

# The linter has run vet. Much of a test's time is waiting, so more run at once than there are cores.
go_test() { GORACE=atexit_sleep_ms=0 xargs go test -vet=off -p 4 "$@"; }
sequential_tests() { go list ./... | grep -E "$sequential" | go_test; }
concurrent_tests() { go list ./... | grep -Ev "$sequential" | go_test -race; }

browser_tests() {
  (cd app/e2e && HTMLCLAY_RACE=1 npx playwright test)
}

check "Lint" build/lint.sh
check "The committed bundle" bundle_is_current
check "Go tests of the merge and its parsers" sequential_tests
check "The other Go tests, with the race detector" concurrent_tests
check "Windows build" cross_compile windows amd64
check "macOS build, without cgo" cross_compile darwin arm64
check "Browser tests" browser_tests

((${#failed[@]} == 0)) || die "failed:$(printf '\n  %s' "${failed[@]}")"
step "Every check passed"
