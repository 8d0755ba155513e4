package proto

// How the types of succession.go cross the wire.

import (
	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/proto/internal/wire"
)

const maxPolicy = 2

func (s *Succession) code(c *wire.Coder, of *State) {
	s.Charter.code(c)
	s.Term.code(c)
	s.Host.code(c)
	wire.List(c, &s.Past, maxPastTerms, func(end *TermEnd, c *wire.Coder) {
		end.code(c)
		wire.Number(c, &end.Tick, maxCount)
	})
	s.Announced.code(c)
	wire.List(c, &s.Voters, MaxPeers, (*Voter).code)
	wire.List(c, &s.Successors, MaxSuccessors, (*Contact).code)
	wire.List(c, &s.Wishes, MaxPeers, func(w *Wish, c *wire.Coder) {
		w.code(c)
		c.Require(of.Seat(w.Player) != nil, "a wish has no player")
	})
}

func (t *Term) code(c *wire.Coder) {
	for _, n := range []*int64{&t.Number, &t.Fork.Depth, &t.Restarts} {
		wire.Number(c, n, maxCount)
	}
	c.Word(&t.Fork.Run)
	c.Word(&t.Run)
}

func (p *Position) code(c *wire.Coder) {
	p.Term.code(c)
	wire.Number(c, &p.Index, maxCount)
}

func (v *Voter) code(c *wire.Coder) {
	c.Fixed(v.Key[:])
	c.Word(&v.Run)
}

func (k *Contact) code(c *wire.Coder) {
	k.Voter.code(c)
	wire.Bytes(c, &k.Name, MaxNameBytes)
	k.Addresses.code(c)
}

func (e *Charter) code(c *wire.Coder) {
	c.Word(&e.Session)
	wire.List(c, &e.Passes, MaxPasses, func(pass *[32]byte, c *wire.Coder) { c.Fixed(pass[:]) })
	c.Flags(&e.Open, &e.OpenToLAN, &e.Listed, &e.PauseWhenEmpty, &e.Fair)
	wire.Number(c, &e.MaxPlayers, MaxPlayers)
	wire.Number(c, &e.Policy, maxPolicy)
	for _, n := range []*int64{&e.LastTick, &e.TickSteps, &e.WorldBytes} {
		wire.Number(c, n, maxCount)
	}
	wire.Number(c, &e.TickTime, maxCount)
	wire.List(c, &e.StandIns, MaxPeers, func(s *StandIn, c *wire.Coder) {
		c.Fixed(s.Key[:])
		c.Fixed(s.For[:])
		c.Flags(&s.Bot)
	})
}

func (e *Accession) code(c *wire.Coder) {
	e.Term.code(c)
	e.Host.code(c)
}

func (e *Announcement) code(c *wire.Coder) {
	wire.Number(c, &e.Tick, maxCount)
	wire.Bytes(c, &e.Name, MaxNameBytes)
	c.Word(&e.Run)
}

func (e *Enrolment) code(c *wire.Coder) {
	e.Voter.code(c)
	c.Flags(&e.Struck)
}

func (e *Lineup) code(c *wire.Coder) {
	e.Host.code(c)
	wire.List(c, &e.Successors, MaxSuccessors, (*Contact).code)
}

func (e *Wish) code(c *wire.Coder) {
	wire.Number(c, &e.Player, MaxSeats)
	c.Float(&e.Speed, false)
	c.Require(e.Speed == 0 || clock.CheckSpeed(e.Speed) == nil, "the speed is out of range")
	c.Flags(&e.Paused)
}
