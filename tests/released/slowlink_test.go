package released_test

import (
	"bytes"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

// slowLinkTo returns a loopback address that passes one client's packets to a host and back, and delays the host's.
// QUIC needs six round trips or more to send 2 MB, which is then long enough for a loading event on any machine.
func slowLinkTo(t *testing.T, hostAddr string) string {
	const delay, queuedPackets = 100 * time.Millisecond, 4096
	type packet struct {
		data []byte
		to   netip.AddrPort
		due  time.Time
	}
	host := netip.MustParseAddrPort(hostAddr)
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	testkit.Must(t, err)
	delayed := make(chan packet, queuedPackets)
	var running sync.WaitGroup
	running.Go(func() {
		defer close(delayed)
		var client netip.AddrPort
		buffer := make([]byte, 1<<16)
		for {
			size, from, err := conn.ReadFromUDPAddrPort(buffer)
			if err != nil {
				return
			}
			if from == host {
				delayed <- packet{data: bytes.Clone(buffer[:size]), to: client, due: time.Now().Add(delay)}
			} else {
				client = from
				_, _ = conn.WriteToUDPAddrPort(buffer[:size], host)
			}
		}
	})
	running.Go(func() {
		for p := range delayed {
			time.Sleep(time.Until(p.due))
			_, _ = conn.WriteToUDPAddrPort(p.data, p.to)
		}
	})
	t.Cleanup(func() {
		conn.Close()
		running.Wait()
	})
	return conn.LocalAddr().String()
}
