#!/usr/bin/env bash
# Renews the pictures in docs/ from a run in a folder: infra/screenshots.sh OUT, from the repository's root.
set -euo pipefail

shoot() {
	local flags=(--headless --disable-gpu --disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run)
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	chromium "${flags[@]}" --hide-scrollbars --virtual-time-budget=10000 --window-size=1200,800 --screenshot="docs/$1.png" "$2"
}

shoot report "file://$(realpath "$1")/latest/report.html"

coproc server { exec bin/aspectmill serve "$1" --listen 127.0.0.1:0; }
trap 'kill $(jobs -p)' EXIT
read -r _ address _ <&"${server[0]}"
shoot explorer "$address#theme=$(curl --silent --fail "${address}api/summary" | jq -r '.leads.fix[0] | split(":")[2]')"
