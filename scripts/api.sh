#!/bin/sh
# Compares the exported API with that of a commit, and fails if it would break a user's program.
set -eu
apidiff=$1 base=$2
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! git archive --format=tar -o "$work/base.tar" "$base"; then
	echo "make api needs commit $base: in a shallow clone, run git fetch --unshallow" >&2
	exit 1
fi
mkdir "$work/base"
tar -x -f "$work/base.tar" -C "$work/base"
rm -rf "$work/base/tests" # no program can import a folder of tests, so they are free to move
(cd "$work/base" && "$apidiff" -m -w "$work/api" "$module" 2>"$work/log") || { cat "$work/log" >&2; exit 1; }
"$apidiff" -m -incompatible "$work/api" "$module" >"$work/changes" 2>"$work/log" || { cat "$work/log" >&2; exit 1; }

# The versions and limits under proto are documented as constants that may rise.
awk '!(/^- \.\/proto(\/stored)?\.(Version|Max[A-Za-z]+): value changed from [0-9]+ to [0-9]+$/ && $NF > $(NF - 2))' "$work/changes" >"$work/breaks"
if [ -s "$work/breaks" ]; then
	echo "These changes would break a program written against $base:"
	cat "$work/breaks"
	exit 1
fi
echo "The API is compatible with $base."
