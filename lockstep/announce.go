package lockstep

import (
	"cmp"
	"context"
	"net/netip"
	"os"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/lan"
	"github.com/tickbase/tickbase/lockstep/internal/roster"
)

// announce tells the local network of a hosted session for as long as this peer hosts it.
func (s *Session) announce() {
	ctx, stop := context.WithCancel(s.running)
	s.ways.stopListing = stop
	var listening netip.AddrPort
	if s.opts.Conn != nil {
		listening, _ = netip.ParseAddrPort(s.opts.Conn.LocalAddr().String())
	}
	if !listening.IsValid() {
		s.tell(event.Notice{Message: "the session cannot be announced on the local network: the host listens on no UDP address"})
		return
	}
	machine, _ := os.Hostname()
	name := cmp.Or(s.opts.Name, machine, "host")
	charter := s.node.Replica().State.Succession.Charter
	open := charter.Open || charter.OpenToLAN || !s.ways.guest && (s.opts.Open || s.opts.OpenToLAN)
	describe := func() lan.Session {
		return lan.Session{Game: s.Game().Name, Name: name, Open: open, Players: roster.Players(s.Status().Peers)}
	}
	failed := func(err error) {
		s.fromNetwork(func(time.Time) { s.emit(event.Notice{Message: err.Error()}) })
	}
	s.workers.Go(func() { lan.Announce(ctx, listening, describe, failed) })
}

func (s *Session) stopAnnouncing() {
	if w := &s.ways; w.stopListing != nil {
		w.stopListing()
		w.stopListing = nil
	}
}
