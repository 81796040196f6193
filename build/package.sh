#!/usr/bin/env bash
# Builds packages into build/out.
#
#   build/package.sh                  linux and windows; on a Mac, macos
#   build/package.sh linux-arm64      any of: linux linux-amd64 linux-arm64 windows macos
#   VERSION=1.2.0 build/package.sh    the default is the last tag, or the date and the commit
# shellcheck disable=SC2030,SC2031 # each package has a subshell, to keep its GOOS to itself
set -euo pipefail
source "$(dirname "$0")/tools.sh"
umask 022

version=${VERSION:-$(git describe --tags --match 'v[0-9]*' 2>/dev/null || git log -1 --format=0.0.%cd+%h --date=format:%Y%m%d)}
version=${version#v}
out=$PWD/build/out
mkdir -p "$out"
make_work_folder

# compile FILE [LINKER FLAG] builds for $GOOS and $GOARCH.
compile() {
  go build -trimpath -ldflags "-s -w -X htmlclay/app/cli.version=$version ${2-}" -o "$1" ./app/htmlclay
}

# add_documents FOLDER copies the manual, with what it links to, and the licence notices.
add_documents() {
  mkdir -p "$1/assets/icons"
  cp -R README.md docs "$1"
  cp -R assets/examples assets/guide.md "$1/assets"
  cp assets/icons/*.svg "$1/assets/icons"
  build/notices.sh >"$1/THIRD-PARTY-NOTICES.txt"
}

package_linux() (
  have dpkg-deb || die "dpkg-deb is missing: install dpkg"
  export GOOS=linux GOARCH=$1 CGO_ENABLED=0
  local name=htmlclay_${version}_linux_$1 root=$work/deb-$1
  compile "$work/$name/htmlclay"
  add_documents "$work/$name"
  tar -C "$work" --owner=0 --group=0 -czf "$out/$name.tar.gz" "$name"

  install -D "$work/$name/htmlclay" "$root/usr/bin/htmlclay"
  install -D -m 644 app/desktop/linux/htmlclay.desktop -t "$root/usr/share/applications"
  install -D -m 644 app/desktop/linux/htmlclay.xml -t "$root/usr/share/mime/packages"
  install -D -m 644 assets/icons/idle.svg "$root/usr/share/icons/hicolor/scalable/apps/htmlclay.svg"
  add_documents "$root/usr/share/doc/htmlclay"
  mkdir "$root/DEBIAN"
  sed "s/@VERSION@/$version/; s/@ARCH@/$1/; s/@SIZE@/$(du -sk "$root" | cut -f1)/" build/linux/control >"$root/DEBIAN/control"
  dpkg-deb --root-owner-group --build "$root" "$out/htmlclay_${version}_$1.deb" >/dev/null
)

# archive FOLDER NAME zips a folder in $work.
archive() {
  have zip || die "zip is missing: install it"
  rm -f "$out/$2.zip"
  (cd "$work" && zip -qr "$out/$2.zip" "$1")
}

# A Windows program either always opens a console or can never print to one, so there are two.
package_windows() (
  export GOOS=windows GOARCH=amd64 CGO_ENABLED=0
  local name=htmlclay_${version}_windows_amd64
  compile "$work/$name/htmlclay.exe"
  compile "$work/$name/htmlclay-tray.exe" -H=windowsgui
  add_documents "$work/$name"
  archive "$name" "$name"
)

package_macos() (
  [[ $(uname) == Darwin ]] || die "the menu bar needs cgo, so htmlclay.app can only be built on a Mac"
  export CGO_ENABLED=1
  local contents=$work/htmlclay.app/Contents
  mkdir -p "$contents/MacOS"
  GOARCH=amd64 compile "$work/amd64"
  GOARCH=arm64 compile "$work/arm64"
  lipo -create -output "$contents/MacOS/htmlclay" "$work/amd64" "$work/arm64"
  add_documents "$contents/Resources"
  cp assets/icons/htmlclay.icns "$contents/Resources"
  sed "s/@VERSION@/${version%%[+-]*}/" build/macos/Info.plist >"$contents/Info.plist"
  codesign --force --sign - "$work/htmlclay.app"
  archive htmlclay.app "htmlclay_${version}_macos"
)

if (($# == 0)); then
  if [[ $(uname) == Darwin ]]; then set -- macos; else set -- linux windows; fi
fi
for target; do
  step "Packaging $target $version"
  case $target in
    linux)
      package_linux amd64
      package_linux arm64
      ;;
    linux-amd64 | linux-arm64) package_linux "${target#linux-}" ;;
    windows | macos) "package_$target" ;;
    *) die "unknown target '$target': choose from linux, linux-amd64, linux-arm64, windows and macos" ;;
  esac
done
ls "$out"/*"$version"*
