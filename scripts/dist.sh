#!/bin/sh
# Builds the release archives and their checksums, then runs the Linux ones.
# It needs amd64 Linux with gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, qemu-user, gcc-mingw-w64-x86-64 and zip.
set -eu
for tool in gcc aarch64-linux-gnu-gcc x86_64-w64-mingw32-gcc qemu-aarch64 zip; do
	command -v "$tool" >/dev/null || { echo "make dist needs $tool: see the top of scripts/dist.sh" >&2; exit 1; }
done
dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf "$dist"
mkdir "$dist"

# stage OS ARCH CC
stage() {
	dir=$work/tickbase-$1-$2
	export GOOS="$1" GOARCH="$2" CC="$3" CGO_ENABLED=1
	# The version comes from git, and is the one that a new game in Go requires. So tag a release before this builds it.
	go build -buildvcs=auto -trimpath -ldflags '-s -w' -o "$dir/" ./cmd/...
	cp -R README.md CONTRIBUTING.md LICENSE docs deploy examples examples/sumo/sumo.sql "$dir/"
	sh scripts/licences.sh ./cmd/... >"$dir/THIRD-PARTY.txt"
}

(stage linux amd64 gcc)
(stage linux arm64 aarch64-linux-gnu-gcc)
(stage windows amd64 x86_64-w64-mingw32-gcc)
for name in tickbase-linux-amd64 tickbase-linux-arm64; do
	tar -c -z --owner=0 --group=0 -f "$dist/$name.tar.gz" -C "$work" "$name"
done
(cd "$work" && zip -q -r "$dist/tickbase-windows-amd64.zip" tickbase-windows-amd64)
(cd "$dist" && sha256sum tickbase-* >SHA256SUMS)

# try ARCH [RUNNER…] unpacks an archive, plays a short session with it and replays that.
try() {
	name=tickbase-linux-$1
	shift
	mkdir "$work/try-$name" && cd "$work/try-$name"
	tar -x -f "$dist/$name.tar.gz"
	"$@" "$name/client" --headless --bot --listen 127.0.0.1:0 --game "$name/sumo.sql" --bots 1 --wait 2 --speed 4 --ticks 240 --record try.tick >/dev/null </dev/null
	"$@" "$name/check" replay try.tick
	"$@" "$name/host" --version
	"$@" "$name/tickbase" relay --version
}

(try amd64)
(try arm64 qemu-aarch64 -L /usr/aarch64-linux-gnu)
cat "$dist/SHA256SUMS"
