// Crowd joins an open session many times while it is paused at tick 0, and plays until it is killed.
//
// Its players send what clients do, over real QUIC, but run no world: they repeat the host's hashes. So a small machine
// can keep up with hundreds, and still has time for the host. It is built in the last release too, and uses only what that has.
package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"flag"
	"fmt"
	"log"
	"math/big"
	"net"
	"time"

	"github.com/quic-go/quic-go"
)

func main() {
	peers := flag.Int("peers", 1, "How many join.")
	addr := flag.String("addr", "", "The host's HOST:PORT.")
	reportEvery := flag.Duration("report-every", 100*time.Millisecond, "As the host's own clients would, in such a crowd.")
	flag.Parse()
	host := must(net.ResolveUDPAddr("udp", *addr))
	socket := &quic.Transport{Conn: must(net.ListenPacket("udp", "127.0.0.1:0"))}
	for number := range *peers {
		conn := must(socket.Dial(context.Background(), host, newIdentity(), &quic.Config{EnableDatagrams: true}))
		go join(conn, uint64(number+1)).play(*reportEvery)
	}
	fmt.Println(`{"event": "ready"}`)
	select {}
}

func newIdentity() *tls.Config {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	check(err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	return &tls.Config{
		Certificates:       []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		NextProtos:         []string{"tickbase"},
		InsecureSkipVerify: true, //nolint:gosec // as a client that has only the address
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
