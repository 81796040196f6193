#!/usr/bin/env bash
# Runs the Go tests, built for Windows, under wine. Linux only, and not part of CI.
# They run with no network but loopback, and with a throwaway home.
#
#   build/test-windows.sh                                  all that wine can run
#   build/test-windows.sh ./server/atomicfile -run Reader  arguments go to go test
set -euo pipefail
source "$(dirname "$0")/tools.sh"

have wine && have x86_64-w64-mingw32-gcc || die "install these packages first: wine wine64 gcc-mingw-w64-x86-64-win32"

if [[ ${1-} != --isolated ]]; then
  GOOS=windows go mod download
  as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  exec unshare --net ${as_root[@]+"${as_root[@]}"} build/test-windows.sh --isolated "$@"
fi
shift
PATH=$PATH:/usr/sbin:/sbin ip link set lo up

work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8 DISPLAY=
trap 'wineserver --kill --wait; rm -rf "$work"' EXIT

step "Setting up $(wine --version 2>/dev/null)"
mkdir "$WINEPREFIX"
HOME=$work wineserver --persistent
HOME=$work wine wineboot --init >/dev/null 2>&1

# Go's runtime needs this library, which wine 8 lacks.
system=$WINEPREFIX/drive_c/windows/system32
[[ -e $system/bcryptprimitives.dll ]] || x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C

# Wine 8 answers the newer way to delete a file with an error that os.RemoveAll doesn't expect. This picks the older way.
source_file=$(go env GOROOT)/src/internal/syscall/windows/at_windows.go
sed 's/^var TestDeleteatFallback bool/& = true/' "$source_file" >"$work/at_windows.go"
printf '{"Replace": {"%s": "%s"}}' "$source_file" "$work/at_windows.go" >"$work/overlay.json"

beyond_wine=(
  TestOurOwnConnectionsPass                        # it names no process for an accepted socket
  '^Example$'                                      # likewise
  TestHistoryBelongsToTheFile                      # it gives the time of the last change as the time of birth
  TestAProgramIsAskedToEnd                         # it delivers no Ctrl+Break
  TestAPageReadsOnlyItsFolder                      # it makes no symbolic links, and reports success
  TestAFolderThatLeavesALinkBehindIsFollowed       # likewise
  TestWaysToChangeAFile/ancestor_recreated_at_once # it can't delete a folder that is watched
)
# These two talk to servers of their own, which fail the owner check for the first reason above.
[[ ${1-} == ./* ]] || mapfile -t packages < <(GOOS=windows go list ./... | grep -vx 'htmlclay/wire/client\|htmlclay/wire/handler')
GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go test -overlay "$work/overlay.json" -exec "env HOME=$work wine" \
  -timeout 30m -skip "$(IFS=\|; echo "${beyond_wine[*]}")" ${packages[@]+"${packages[@]}"} "$@"
