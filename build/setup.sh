#!/usr/bin/env bash
# Installs what the checks need and this machine lacks. Unless CI is set, it asks before it installs system packages.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

have go || die "Go is missing: install it from https://go.dev/dl"

for manager in apt-get dnf pacman none; do have $manager && break; done

missing=()
# need "PROGRAM..." DEBIAN FEDORA ARCH asks for a package unless one of the programs is here.
need() {
  local program
  for program in $1; do have "$program" && return; done
  case $manager in
    dnf) missing+=("$3") ;;
    pacman) missing+=("$4") ;;
    *) missing+=("$2") ;;
  esac
}

need "cc gcc clang" build-essential gcc gcc # for the race detector
need npm npm nodejs-npm npm
need git git git git
need jq jq jq jq
need python3 python3 python3 python
if [[ $(uname) == Linux ]]; then
  need "${CHROMIUM-} chromium chromium-browser google-chrome" chromium chromium chromium
  # The tests run much faster in Chromium without its window code, which Debian packages apart.
  if grep -qsx ID=debian /etc/os-release; then need "${CHROMIUM-} chromium-headless-shell" chromium-headless-shell; fi
  need "firefox-esr firefox" firefox-esr firefox firefox
  need WebKitWebDriver webkit2gtk-driver webkitgtk6.0 webkitgtk-6.0
  need Xvfb xvfb xorg-x11-server-Xvfb xorg-server-xvfb
  need dbus-daemon dbus dbus-daemon dbus
  need xdg-open xdg-utils xdg-utils xdg-utils
  need update-mime-database shared-mime-info shared-mime-info shared-mime-info
  need gio libglib2.0-bin glib2 glib2
fi

as_root() {
  if ((EUID == 0)); then "$@"; else have sudo && sudo "$@"; fi
}

install_missing() {
  case $manager in
    apt-get)
      as_root apt-get update -qq &&
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
      ;;
    dnf) as_root dnf install -y "${missing[@]}" ;;
    pacman) as_root pacman -S --needed --noconfirm "${missing[@]}" ;;
  esac
}

may_install() {
  [[ $manager != none ]] || return
  [[ -z ${CI-} ]] || return 0
  local answer
  [[ -t 0 ]] && read -rp "The checks need: ${missing[*]}"$'\n'"Install them as root, with $manager? [y/N] " answer &&
    [[ $answer == [yY]* ]]
}

give_up() { die "install these packages, then run this again: ${missing[*]}"; }

((${#missing[@]} == 0)) || may_install || give_up
go_linter >/dev/null & # it builds while the packages download
linter=$!
if ((${#missing[@]})); then
  { step "Installing ${missing[*]}" && install_missing; } || give_up
fi

node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' ||
  die "Node.js $(node --version) is too old: install 20 or later from https://nodejs.org"
npm_ready assets
npm_ready app/e2e
wait $linter
