#!/bin/sh
# Prints the licences that must travel with some programs: those of Go, and of each package that they contain.
#
#   sh scripts/licences.sh ./cmd/... >THIRD-PARTY.txt
set -eu
packages=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' "$@")
root=$(go env GOROOT)

# A package's licence is in its own folder, or in any above that within its module.
printf '%s\n' "Go|$root|$root" "$packages" | while IFS='|' read -r module root folder; do
	while [ "${#folder}" -gt "${#root}" ]; do
		echo "$module|$root|$folder"
		folder=${folder%[/\\]*}
	done
	echo "$module|$root|$root"
done | sort -u | while IFS='|' read -r module root folder; do
	for licence in "$folder"/LICEN[CS]E* "$folder"/COPYING* "$folder"/NOTICE* "$folder"/gofont/ttfs/README; do
		if [ -f "$licence" ]; then
			printf '\n==== %s%s ====\n\n' "$module" "${licence#"$root"}"
			cat "$licence"
		fi
	done
done
