package stored

// The part of format 2 that says who hosts, and who may host next.

import (
	"math"
	"net/netip"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/internal/wire"
)

const (
	maxPasses2     = 64
	maxPastTerms2  = 64
	maxSuccessors2 = 8
	maxAddresses2  = 8
	maxPolicy2     = 2
)

func succession2(c *wire.Coder, state *proto.State) {
	s := &state.Succession
	charter2(c, &s.Charter)
	term2(c, &s.Term)
	contact2(&s.Host, c)
	wire.List(c, &s.Past, maxPastTerms2, func(end *proto.TermEnd, c *wire.Coder) {
		term2(c, &end.Term)
		wire.Number(c, &end.Index, maxCount2)
		wire.Number(c, &end.Tick, maxCount2)
	})
	announcement2(c, &s.Announced)
	wire.List(c, &s.Voters, maxPeers2, voter2)
	wire.List(c, &s.Successors, maxSuccessors2, contact2)
	wire.List(c, &s.Wishes, maxPeers2, func(w *proto.Wish, c *wire.Coder) {
		wish2(w, c)
		c.Require(state.Seat(w.Player) != nil, "a wish has no player")
	})
}

func charter2(c *wire.Coder, e *proto.Charter) {
	c.Word(&e.Session)
	wire.List(c, &e.Passes, maxPasses2, func(pass *[32]byte, c *wire.Coder) { c.Fixed(pass[:]) })
	c.Flags(&e.Open, &e.OpenToLAN, &e.Listed, &e.PauseWhenEmpty, &e.Fair)
	wire.Number(c, &e.MaxPlayers, maxPeers2)
	wire.Number(c, &e.Policy, maxPolicy2)
	for _, n := range []*int64{&e.LastTick, &e.TickSteps, &e.WorldBytes} {
		wire.Number(c, n, maxCount2)
	}
	wire.Number(c, &e.TickTime, maxCount2)
	wire.List(c, &e.StandIns, maxPeers2, func(s *proto.StandIn, c *wire.Coder) {
		c.Fixed(s.Key[:])
		c.Fixed(s.For[:])
		c.Flags(&s.Bot)
	})
}

func term2(c *wire.Coder, t *proto.Term) {
	for _, n := range []*int64{&t.Number, &t.Fork.Depth, &t.Restarts} {
		wire.Number(c, n, maxCount2)
	}
	c.Word(&t.Fork.Run)
	c.Word(&t.Run)
}

func voter2(v *proto.Voter, c *wire.Coder) {
	c.Fixed(v.Key[:])
	c.Word(&v.Run)
}

func contact2(k *proto.Contact, c *wire.Coder) {
	voter2(&k.Voter, c)
	wire.Bytes(c, &k.Name, maxNameBytes2)
	addresses2(c, &k.Addresses)
}

func addresses2(c *wire.Coder, a *proto.Addresses) {
	wire.List(c, &a.Direct, maxAddresses2, func(addr *netip.AddrPort, c *wire.Coder) {
		ip, port := addr.Addr().As16(), addr.Port()
		c.Fixed(ip[:])
		wire.Number(c, &port, math.MaxUint16)
		if c.Reading() {
			*addr = netip.AddrPortFrom(netip.AddrFrom16(ip).Unmap(), port)
		}
	})
	wire.Number(c, &a.Relayed, math.MaxUint16)
}

func announcement2(c *wire.Coder, e *proto.Announcement) {
	wire.Number(c, &e.Tick, maxCount2)
	wire.Bytes(c, &e.Name, maxNameBytes2)
	c.Word(&e.Run)
}

func wish2(e *proto.Wish, c *wire.Coder) {
	wire.Number(c, &e.Player, maxSeats2)
	c.Float(&e.Speed, false)
	c.Require(e.Speed == 0 || e.Speed >= minSpeed2 && e.Speed <= maxSpeed2, "the speed is out of range")
	c.Flags(&e.Paused)
}
