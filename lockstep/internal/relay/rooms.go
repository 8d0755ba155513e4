package relay

import (
	"errors"
	"net"
	"sync"
	"time"

	"github.com/pion/turn/v5"
	"golang.org/x/time/rate"
)

var errNotOffered = errors.New("this relay gives only UDP over IPv4, at a port of its choice")

// rooms hands out allocations, as pion's [turn.RelayAddressGenerator], and forwards between them.
type rooms struct {
	ip     net.IP
	limits Limits

	mu     sync.Mutex
	byName map[string]*room
	totals Usage
}

// room is one host's. Guests may be in it before the host is.
type room struct {
	name   string
	byPort map[int]*allocation
	bytes  *rate.Limiter
}

func newRooms(ip net.IP, limits Limits) *rooms {
	return &rooms{ip: ip, limits: limits, byName: map[string]*room{}}
}

// newByteLimit lets a second's worth through at once.
func newByteLimit(perSecond int) *rate.Limiter {
	return rate.NewLimiter(rate.Limit(perSecond), perSecond)
}

func (r *rooms) hasPlace(user string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, isHost := roomOf(user)
	switch in := r.byName[name]; {
	case name == "":
		return false
	case isHost:
		return r.totals.Hosts < r.limits.Hosts || in != nil && in.byPort[HostPort] != nil
	case r.totals.Allocations-r.totals.Hosts >= maxGuests:
		return false
	default:
		return in == nil || in.freeGuestPort() <= HostPort+r.limits.Clients
	}
}

// freeGuestPort is the lowest, since a host keeps a channel for each port that it has ever heard from.
func (r *room) freeGuestPort() int {
	port := HostPort + 1
	for r.byPort[port] != nil {
		port++
	}
	return port
}

// AllocatePacketConn follows hasPlace, on the same goroutine.
func (r *rooms) AllocatePacketConn(request turn.AllocateListenerConfig) (net.PacketConn, net.Addr, error) {
	name, isHost := roomOf(request.UserID)
	if name == "" || request.Network != "udp4" || request.RequestedPort != 0 {
		return nil, nil, errNotOffered
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	in := r.byName[name]
	if in == nil {
		in = &room{name: name, byPort: map[int]*allocation{}, bytes: newByteLimit(r.limits.BytesPerSecond)}
	}
	a := &allocation{rooms: r, room: in, addr: &net.UDPAddr{IP: r.ip}, heardAt: time.Now(), closed: make(chan struct{})}
	if isHost {
		r.free(in.byPort[HostPort]) // the same host, which has started anew or changed its address
		r.totals.Hosts++
		a.addr.Port = HostPort
		a.queue = make(chan packet, maxQueuedForHost)
		a.bytes = rate.NewLimiter(rate.Inf, 0)
	} else {
		a.addr.Port = in.freeGuestPort()
		a.queue = make(chan packet, maxQueuedForGuest)
		a.bytes = newByteLimit(r.limits.BytesPerSecond / guestShare)
	}
	r.byName[name] = in
	in.byPort[a.addr.Port] = a
	r.totals.Allocations++
	r.totals.Granted++
	return a, a.addr, nil
}

func (*rooms) Validate() error { return nil }

func (*rooms) AllocateListener(turn.AllocateListenerConfig) (net.Listener, net.Addr, error) {
	return nil, nil, errNotOffered
}

func (*rooms) AllocateConn(turn.AllocateConnConfig) (net.Conn, error) { return nil, errNotOffered }

// countChannel frees an allocation that has made more channels than it can need.
func (r *rooms) countChannel(user string, own net.Addr) {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, _ := roomOf(user)
	in := r.byName[name]
	if in == nil || in.byPort[own.(*net.UDPAddr).Port] == nil {
		return
	}
	a := in.byPort[own.(*net.UDPAddr).Port]
	a.channels++
	if a.channels > maxGuestChannels+r.limits.Clients || a.borrowed() > 0 && in.borrowed() > spareChannelsPerGuest*r.limits.Clients {
		r.free(a)
	}
}

// borrowed counts a guest's channels beyond its own.
func (a *allocation) borrowed() int {
	if a.addr.Port == HostPort {
		return 0
	}
	return max(a.channels-maxGuestChannels, 0)
}

func (r *room) borrowed() (channels int) {
	for _, a := range r.byPort {
		channels += a.borrowed()
	}
	return channels
}

func (r *rooms) freeSilent(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, in := range r.byName {
		for _, a := range in.byPort {
			if now.Sub(a.heardAt) > silentAfter {
				r.free(a)
			}
		}
	}
}

// free needs the lock. Pion then finds the allocation closed, and forgets it too.
func (r *rooms) free(a *allocation) {
	if a == nil || !a.isLive() {
		return
	}
	close(a.closed)
	delete(a.room.byPort, a.addr.Port)
	if len(a.room.byPort) == 0 {
		delete(r.byName, a.room.name)
	}
	if a.addr.Port == HostPort {
		r.totals.Hosts--
	}
	r.totals.Allocations--
}

func (r *rooms) usage() Usage {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.totals
}
