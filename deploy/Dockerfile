# An image with host and relay, and nothing else. From the root of the repository:
#
#   docker build -f deploy/Dockerfile -t my-registry/tickbase:1 .

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# SQLite needs cgo. Static programs need no libc in the image, as long as Go itself looks up names and users.
# The linker warns of dlopen, which SQLite has for extensions. Tickbase loads none.
RUN CGO_ENABLED=1 go build -tags netgo,osusergo -ldflags '-s -w -linkmode external -extldflags -static' \
    -o /out/root/usr/local/bin/ ./cmd/host ./cmd/relay
RUN cp LICENSE /out/root/ && sh scripts/licences.sh ./cmd/host ./cmd/relay >/out/root/THIRD-PARTY.txt
RUN mkdir -m 1777 /out/root/tmp && mkdir /out/data

FROM scratch
COPY --from=build /out/root /
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
WORKDIR /data
EXPOSE 7777/udp 3478/udp
ENTRYPOINT ["/usr/local/bin/host"]
CMD ["--listen=:7777", "--json"]
