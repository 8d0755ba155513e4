package relay

import (
	"bytes"
	"errors"
	"net"
	"time"

	"golang.org/x/time/rate"
)

// allocation is one peer's place in a room. To pion it is a socket.
type allocation struct {
	rooms  *rooms
	room   *room
	addr   *net.UDPAddr
	bytes  *rate.Limiter
	queue  chan packet
	closed chan struct{}

	// The lock of rooms guards these.
	heardAt  time.Time
	channels int
}

type packet struct {
	data []byte
	from *net.UDPAddr
}

// isLive needs the lock.
func (a *allocation) isLive() bool { return a.room.byPort[a.addr.Port] == a }

// WriteTo drops what it cannot forward, as a network would. Pion has checked that the address is the relay's own.
func (a *allocation) WriteTo(data []byte, to net.Addr) (int, error) {
	a.rooms.mu.Lock()
	defer a.rooms.mu.Unlock()
	a.heardAt = time.Now()
	if a.forward(data, a.room.byPort[to.(*net.UDPAddr).Port]) {
		a.rooms.totals.Forwarded += int64(len(data))
	} else {
		a.rooms.totals.Dropped += int64(len(data))
	}
	return len(data), nil
}

func (a *allocation) forward(data []byte, to *allocation) bool {
	if to == nil || !a.isLive() {
		return false
	}
	isEcho := to == a && len(data) <= maxEchoBytes
	allowed := isEcho || a.bytes.AllowN(a.heardAt, len(data)) && a.room.bytes.AllowN(a.heardAt, len(data))
	if !allowed {
		return false
	}
	select {
	case to.queue <- packet{data: bytes.Clone(data), from: a.addr}:
		return true
	default:
		return false
	}
}

func (a *allocation) ReadFrom(into []byte) (int, net.Addr, error) {
	select {
	case p := <-a.queue:
		return copy(into, p.data), p.from, nil
	case <-a.closed:
		return 0, nil, net.ErrClosed
	}
}

func (a *allocation) Close() error {
	a.rooms.mu.Lock()
	defer a.rooms.mu.Unlock()
	a.rooms.free(a)
	return nil
}

func (a *allocation) LocalAddr() net.Addr            { return a.addr }
func (*allocation) SetDeadline(time.Time) error      { return errors.ErrUnsupported }
func (*allocation) SetReadDeadline(time.Time) error  { return errors.ErrUnsupported }
func (*allocation) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }
