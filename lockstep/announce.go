package lockstep

import (
	"cmp"
	"net/netip"
	"os"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/lan"
)

// announce tells the local network of a hosted session while it runs, if Options.LAN asks for that.
func (s *Session) announce() {
	if !s.opts.LAN {
		return
	}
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
	describe := func() lan.Session {
		session := lan.Session{Game: s.Game().Name, Name: name, Open: s.opts.Open || s.opts.OpenToLAN}
		for _, peer := range s.Status().Peers {
			if peer.Player != 0 {
				session.Players++
			}
		}
		return session
	}
	failed := func(err error) {
		s.fromNetwork(func(time.Time) { s.emit(event.Notice{Message: err.Error()}) })
	}
	s.workers.Go(func() { lan.Announce(s.running, listening, describe, failed) })
}
