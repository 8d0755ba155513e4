package lockstep

// The ways to a host besides its own addresses.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/portmap"
	"github.com/tickbase/tickbase/lockstep/internal/relay"
	"github.com/tickbase/tickbase/lockstep/internal/route"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
)

// awaitWaysFor is how long the first invite waits for a relay and a router.
const awaitWaysFor = 4 * time.Second

// What an [event.Way] goes through.
const throughRelay, throughRouter = "relay", "router"

// ways are how others get to this peer, which may host now or later. The loop's goroutine owns them, once that runs.
type ways struct {
	// invite has no mapped address.
	invite transport.Invite
	mapped netip.AddrPort
	// public is the address that the user gave, unless that is a name.
	public netip.AddrPort
	// tried are the relay and the router, once each has had its first try.
	tried []event.Way
	// guest means that it came by another host's invite, and onLoopback that this machine's own addresses are the session's too.
	guest, onLoopback, listens bool
	// quiet is set while this peer is a client, which is not told how its ways stand.
	quiet bool
	// stopListing is nil unless the session is announced on the local network.
	stopListing context.CancelFunc

	// The mapping outlasts the session's other workers, since the last goodbye needs it.
	stopMapping context.CancelFunc
	mapper      sync.WaitGroup
}

// openWays starts on the relay and the router that the options ask for, and gives them a moment.
func (s *Session) openWays(ctx context.Context) error {
	w := &s.ways
	w.invite = transport.NewInvite(s.id, s.opts.Conn.LocalAddr())
	if s.opts.PublicAddr != "" {
		if err := s.moveTo(s.opts.PublicAddr); err != nil {
			return err
		}
	}
	w.onLoopback = true
	defer s.noteWhereabouts()
	asked := 0
	if s.opts.Relay != "" {
		asked++
		addr, _ := transport.RelayAddr(s.opts.Relay) // the options have been checked
		room := w.invite.Room()
		// Tickbase's relay gives every host that port, so the invite is right even if the relay comes up later.
		w.invite.Relay = transport.ViaRelay{Addr: addr, Port: relay.HostPort, Pass: relay.GuestPass(s.opts.RelaySecret, room)}
		s.useRelay(relay.HostCredential(s.opts.RelaySecret, room))
	}
	if s.opts.MapPort {
		asked++
		s.startMapping()
	}
	timeout := time.After(awaitWaysFor)
	for len(w.tried) < asked {
		select {
		case work := <-s.network:
			work(time.Now())
		case <-timeout:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// openWaysAsGuest takes a place in the room of the invite's relay. Should this peer become the host, its own invite leads there.
func (s *Session) openWaysAsGuest(theirs transport.Invite) {
	w := &s.ways
	w.invite, w.guest, w.onLoopback = transport.NewInvite(s.id, s.opts.Conn.LocalAddr()), true, s.dialers.invited.IsLoopback()
	if via := theirs.Relay; via.Addr != "" {
		w.invite.Relay = transport.ViaRelay{Addr: via.Addr, Pass: via.Pass, Room: theirs.Room()}
		s.useRelay(relay.GuestCredential(via.Pass, theirs.Room()))
	}
	s.noteWhereabouts()
}

// useRelay has the socket also send through the relay of this peer's invite.
func (s *Session) useRelay(credential relay.Credential) {
	socket := route.Open(s.opts.Conn, route.Relay{Addr: s.ways.invite.Relay.Addr, Credential: credential})
	s.opts.Conn = socket
	s.workers.Go(func() { s.followRelay(socket) })
}

// noteWhereabouts tells the node where this peer can be found.
func (s *Session) noteWhereabouts() {
	var own proto.Addresses
	if socket, relayed := s.opts.Conn.(*route.Socket); relayed {
		own = *socket.Addresses()
		own.Relayed = s.ways.invite.Relay.Port // which stays while the relay is silent
	} else {
		own.Direct = route.Own(s.opts.Conn.LocalAddr())
	}
	for _, outer := range []netip.AddrPort{s.ways.mapped, s.ways.public} {
		if outer.IsValid() {
			own.Direct = slices.Insert(own.Direct, 0, outer)
		}
	}
	own.Direct = own.Direct[:min(len(own.Direct), proto.MaxAddresses)]
	s.node.SetWhereabouts(own)
}

func (s *Session) followRelay(socket *route.Socket) {
	for {
		state, changed := socket.Relay()
		if state != (route.RelayState{}) {
			s.fromNetwork(func(time.Time) { s.relayChanged(state) })
		}
		select {
		case <-changed:
		case <-s.running.Done():
			return
		}
	}
}

func (s *Session) relayChanged(state route.RelayState) {
	w, name := &s.ways, s.opts.Relay
	if w.guest {
		name = w.invite.Relay.Addr
	}
	if state.Up() {
		w.invite.Relay.Port = state.Allocated.Port()
		s.noteWhereabouts()
	}
	if errors.Is(state.Err, route.ErrRefuses) {
		s.setWay(throughRelay, false, "the relay %s %v; host again with the right one, and send the new invite", name, state.Err)
		return
	}
	if !state.Up() {
		s.setWay(throughRelay, false, "the relay %s %v; the host serves directly, and keeps trying", name, state.Err)
		return
	}
	text := "the relay %s works, so players on other networks can join"
	switch public := state.Allocated.Addr(); {
	case route.IsPublic(state.Server.Addr()):
	case route.IsPublic(public): // this host's name for it is of no use elsewhere
		w.invite.Relay.Addr = netip.AddrPortFrom(public, state.Server.Port()).String()
	default:
		text = "the relay %s works, but the internet cannot reach it by that name; use its public one, or start it with --public-ip"
	}
	s.setWay(throughRelay, true, text, name)
	s.renewInvite()
}

// setWay puts a way in the status, and tells of it if that is news.
func (s *Session) setWay(through string, works bool, format string, args ...any) {
	w, way := &s.ways, event.Way{Through: through, Works: works, Message: fmt.Sprintf(format, args...)}
	if slices.Contains(w.tried, way) {
		return
	}
	w.tried = append(slices.DeleteFunc(w.tried, func(old event.Way) bool { return old.Through == through }), way)
	slices.SortFunc(w.tried, func(a, b event.Way) int { return cmp.Compare(a.Through, b.Through) })
	switch {
	case w.quiet: // a client's status has its route
	case works:
		s.emit(event.Notice{Message: way.Message})
	default:
		s.emit(event.Error{Message: way.Message})
	}
}

func (s *Session) startMapping() {
	w := &s.ways
	ctx, stop := context.WithCancel(context.Background())
	w.stopMapping = stop
	local, _ := netip.ParseAddrPort(s.opts.Conn.LocalAddr().String())
	w.mapper.Go(func() {
		portmap.Keep(ctx, local, func(external netip.AddrPort, err error) {
			s.fromNetwork(func(time.Time) { s.mappingChanged(external, err) })
		})
	})
}

// mappingChanged leaves a lost mapping in the invite, since it is likely to come back as it was.
func (s *Session) mappingChanged(external netip.AddrPort, err error) {
	w := &s.ways
	if err != nil {
		s.setWay(throughRouter, false, "the port is not mapped: %v", err)
		return
	}
	s.setWay(throughRouter, true, "the router forwards %s to this host", external)
	w.mapped = external
	s.noteWhereabouts()
	s.renewInvite()
}

// closeWays follows the closing of the socket.
func (s *Session) closeWays() {
	if w := &s.ways; w.stopMapping != nil {
		w.stopMapping()
		w.mapper.Wait()
	}
}

// checkWays checks a host's options for being reached.
func (o Options) checkWays() error {
	switch {
	case o.Succession && !o.listens():
		return errors.New("succession is for a host that listens")
	case (o.Relay != "" || o.MapPort || o.PublicAddr != "") && !o.listens():
		return errors.New("a relay, a mapped port or a public address is for a host that listens")
	case o.Relay == "":
		return nil
	case o.RelaySecret == "":
		return errors.New("a relay needs its secret")
	}
	_, err := transport.RelayAddr(o.Relay)
	return err
}
