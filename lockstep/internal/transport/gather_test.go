package transport

import (
	"net"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/net/ipv4"

	"github.com/tickbase/tickbase/internal/testkit"
)

func newGatherer(t *testing.T, connections int32) *gatherer {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reads several packets at once")
	}
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	var count atomic.Int32
	count.Store(connections)
	return gathering(conn, &count).(*gatherer)
}

func TestASocketRestsOnlyWhenItIsEmptyAndHasManyConnections(t *testing.T) {
	for connections, want := range map[int32]time.Duration{31: 0, 40: time.Millisecond, 1000: 4 * time.Millisecond} {
		g := newGatherer(t, connections)
		for range 3 {
			_, err := g.WriteTo([]byte{1}, g.LocalAddr())
			testkit.Must(t, err)
		}
		batch := []ipv4.Message{{Buffers: [][]byte{make([]byte, 1)}}, {Buffers: [][]byte{make([]byte, 1)}}}
		for left := 3; left > 0; {
			count, err := g.ReadBatch(batch, 0)
			testkit.Must(t, err)
			if count == len(batch) {
				testkit.Equal(t, "the rest while more may wait", g.rest(), 0)
			} else {
				testkit.Equal(t, "the rest once it is empty", g.rest(), want)
			}
			left -= count
		}
	}
}

// No interface of quic-go's says so, and a later version might read past it.
func TestQUICReadsThroughTheGatherer(t *testing.T) {
	g := newGatherer(t, 0)
	socket := &quic.Transport{Conn: g}
	_, err := socket.WriteTo([]byte{0}, g.LocalAddr()) // which starts its reading
	testkit.Must(t, err)
	testkit.Must(t, socket.Close())
	testkit.Equal(t, "it was read", g.emptied, true)
}
