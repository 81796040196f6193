#!/usr/bin/env bash
# Draws the PNG, ICO and icns icons from the SVG files in assets/icons. The results are committed.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

if ! have rsvg-convert || ! have convert; then die "install librsvg (rsvg-convert) and ImageMagick"; fi
make_work_folder

# draw LOOK SIZE prints the path of a PNG of that size.
draw() {
  rsvg-convert --width "$2" --height "$2" --output "$work/$1-$2.png" "assets/icons/$1.svg"
  echo "$work/$1-$2.png"
}

for look in idle busy error; do
  # systray 1.12 garbles the colour of half-transparent pixels on Linux, so this PNG has none.
  # It is large, and the panel smooths its edge when it scales it down.
  convert "$(draw $look 128)" -channel A -threshold 50% +channel -strip "PNG32:assets/icons/$look.png"
  convert "$(draw $look 16)" "$(draw $look 24)" "$(draw $look 32)" "$(draw $look 48)" "assets/icons/$look.ico"
done

# The linker takes the icon of the Windows program from this object.
rsrc=$(go_tool github.com/akavel/rsrc@v0.10.2)
convert assets/icons/idle.ico "$(draw idle 128)" "$work/program.ico"
"$rsrc" -arch amd64 -ico "$work/program.ico" -o assets/icons/program_windows_amd64.syso

# chunk TYPE FILE prints an icns chunk: the type, the whole length in four big-endian bytes, the data.
chunk() {
  printf '%s%b' "$1" "$(printf %08x $(($(wc -c <"$2") + 8)) | sed 's/../\\x&/g')"
  cat "$2"
}
{
  chunk ic11 "$(draw idle 32)"
  chunk ic07 "$(draw idle 128)"
  chunk ic09 "$(draw idle 512)"
} >"$work/chunks"
chunk icns "$work/chunks" >assets/icons/htmlclay.icns
