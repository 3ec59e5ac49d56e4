#!/usr/bin/env bash
# Gathers the licences of all that the binary holds into a folder: infra/licences.sh DIR, from the repository's root.
set -euo pipefail
mkdir -p "$1"
cp internal/nlp/wordnet/tables/LICENSE "$1/wordnet"
cp internal/personal/lists/LICENSE "$1/faker"
cp internal/report/page/chartjs/LICENSE.md "$1/chartjs"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/aspectmill | sort -u | while read -r module dir; do
	[ -n "$module" ] || continue
	find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) -exec cat {} + >"$1/${module//\//_}"
done
