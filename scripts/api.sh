#!/bin/sh
# Compares the exported API with that of a commit, and fails if it would break a user's program.
set -eu
apidiff=$1 base=$2
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git archive --format=tar -o "$work/base.tar" "$base"
mkdir "$work/base"
tar -x -f "$work/base.tar" -C "$work/base"
(cd "$work/base" && "$apidiff" -m -w "$work/api" "$module" 2>"$work/log") || { cat "$work/log" >&2; exit 1; }
"$apidiff" -m "$work/api" "$module" >"$work/changes" 2>"$work/log" || { cat "$work/log" >&2; exit 1; }

cat "$work/changes"
if grep -q '^Incompatible changes' "$work/changes"; then
	exit 1
fi
echo "The API is compatible with $base."
