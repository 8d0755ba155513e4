package stored

// Format 2 is released: no byte that it writes or accepts may change. So it shares no code with format 1 or the wire.
// Its bytes are those of format 1, with more kinds of entry, more seats, and more at the end of a state.

import (
	"math"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/internal/wire"
)

const (
	maxNameBytes2   = 128
	maxActionBytes2 = 128
	maxDataBytes2   = 64 << 10
	maxTextBytes2   = 2048
	maxSourceBytes2 = 8 << 20
	maxStateBytes2  = 512 << 20
	maxSeats2       = 1 << 20
	maxBans2        = 1 << 16
	maxPeers2       = 1280
	maxWaiting2     = 1 << 18
	maxRefusals2    = 1024
	maxCount2       = math.MaxInt64 >> 2
	minSpeed2       = 0.1
	maxSpeed2       = 64
)

// An entry starts with its kind.
const (
	tick2 uint8 = iota
	act2
	join2
	leave2
	setClock2
	refuse2
	withdraw2
	end2
	postpone2
	ban2
	move2
	reload2
	upgrade2
	charterKind2
	accessionKind2
	announcementKind2
	enrolmentKind2
	lineupKind2
	wishKind2
	lastKind2 = wishKind2
)

func entry2(c *wire.Coder, entry *proto.Entry) {
	if c.Reading() {
		*entry = readKind2(c)
	}
	kind := func(kind uint8) {
		if !c.Reading() {
			wire.Number(c, &kind, lastKind2)
		}
	}
	switch e := (*entry).(type) {
	case *proto.Tick:
		kind(tick2)
		c.Word(&e.Hash)
	case *proto.Act:
		kind(act2)
		wire.Number(c, &e.Player, maxSeats2)
		input2(c, &e.Input, proto.InputPoint)
	case *proto.Join:
		kind(join2)
		wire.Number(c, &e.Player, maxSeats2)
		wire.Bytes(c, &e.Name, maxNameBytes2)
		c.Fixed(e.Key[:])
		c.Word(&e.Run)
	case *proto.Leave:
		kind(leave2)
		wire.Number(c, &e.Player, maxSeats2)
		c.Flags(&e.Kicked)
		wire.Bytes(c, &e.Reason, maxTextBytes2)
	case *proto.SetClock:
		kind(setClock2)
		wire.Number(c, &e.Cause, proto.Majority)
		wire.Number(c, &e.Player, maxSeats2)
		wire.Bytes(c, &e.By, maxNameBytes2)
		clock2(c, &e.Clock)
	case *proto.Refuse:
		kind(refuse2)
		wire.Number(c, &e.Player, maxSeats2)
		wire.Number(c, &e.Count, maxCount2)
		wire.Bytes(c, &e.Reason, maxTextBytes2)
	case *proto.Withdraw:
		kind(withdraw2)
		wire.List(c, &e.Places, maxWaiting2, func(place *int, c *wire.Coder) { wire.Number(c, place, maxWaiting2) })
		wire.Bytes(c, &e.Reason, maxTextBytes2)
	case *proto.End:
		kind(end2)
	case *proto.Postpone:
		kind(postpone2)
		wire.Number(c, &e.Player, maxSeats2)
		wire.Number(c, &e.From, maxWaiting2)
	case *proto.Ban:
		kind(ban2)
		banFields2(e, c)
	case *proto.Move:
		kind(move2)
		wire.Number(c, &e.From, maxSeats2)
		wire.Number(c, &e.To, maxSeats2)
		wire.Bytes(c, &e.Name, maxNameBytes2)
		c.Fixed(e.Key[:])
		c.Word(&e.Run)
	case *proto.Reload:
		kind(reload2)
		wire.Bytes(c, &e.File, maxTextBytes2)
		wire.Bytes(c, &e.Source, maxSourceBytes2)
	case *proto.Upgrade:
		kind(upgrade2)
		c.Word(&e.Hash)
	case *proto.Charter:
		kind(charterKind2)
		charter2(c, e)
	case *proto.Accession:
		kind(accessionKind2)
		term2(c, &e.Term)
		contact2(&e.Host, c)
	case *proto.Announcement:
		kind(announcementKind2)
		announcement2(c, e)
	case *proto.Enrolment:
		kind(enrolmentKind2)
		voter2(&e.Voter, c)
		c.Flags(&e.Struck)
	case *proto.Lineup:
		kind(lineupKind2)
		addresses2(c, &e.Host)
		wire.List(c, &e.Successors, maxSuccessors2, contact2)
	case *proto.Wish:
		kind(wishKind2)
		wish2(e, c)
	default:
		panic("format 2 cannot hold this kind of entry") // rather than a recording with a hole in it
	}
}

// readKind2 returns an empty entry of the kind that comes next.
func readKind2(c *wire.Coder) proto.Entry {
	var kind uint8
	wire.Number(c, &kind, lastKind2)
	switch kind {
	case tick2:
		return &proto.Tick{}
	case act2:
		return &proto.Act{}
	case join2:
		return &proto.Join{}
	case leave2:
		return &proto.Leave{}
	case setClock2:
		return &proto.SetClock{}
	case refuse2:
		return &proto.Refuse{}
	case withdraw2:
		return &proto.Withdraw{}
	case postpone2:
		return &proto.Postpone{}
	case ban2:
		return &proto.Ban{}
	case move2:
		return &proto.Move{}
	case reload2:
		return &proto.Reload{}
	case upgrade2:
		return &proto.Upgrade{}
	case charterKind2:
		return &proto.Charter{}
	case accessionKind2:
		return &proto.Accession{}
	case announcementKind2:
		return &proto.Announcement{}
	case enrolmentKind2:
		return &proto.Enrolment{}
	case lineupKind2:
		return &proto.Lineup{}
	case wishKind2:
		return &proto.Wish{}
	}
	return &proto.End{}
}

func input2(c *wire.Coder, in *proto.Input, highest proto.InputKind) {
	short := wire.FitsShort(in.X) && wire.FitsShort(in.Y)
	hasData := in.Data != ""
	wire.Number(c, &in.Kind, highest)
	c.Flags(&in.NoX, &in.NoY, &short, &hasData, &in.Blob)
	wire.Bytes(c, &in.Action, maxActionBytes2)
	if !in.NoX {
		c.Float(&in.X, short)
	}
	if !in.NoY {
		c.Float(&in.Y, short)
	}
	if hasData {
		wire.Bytes(c, &in.Data, maxDataBytes2)
	}
}

func clock2(c *wire.Coder, k *proto.Clock) {
	c.Float(&k.Speed, false)
	c.Require(k.Speed >= minSpeed2 && k.Speed <= maxSpeed2, "the speed is out of range")
	c.Flags(&k.Stops, &k.Empty, &k.NoMajority)
	wire.Number(c, &k.Until, maxCount2)
	wire.Bytes(c, &k.PausedBy, maxNameBytes2)
	wire.Number(c, &k.Awaited, maxPeers2)
	wire.Bytes(c, &k.Failure, maxTextBytes2)
}

func state2(c *wire.Coder, s *proto.State) {
	c.Word(&s.Epoch)
	wire.Number(c, &s.Index, maxCount2)
	wire.Number(c, &s.Tick, maxCount2)
	c.Word(&s.Hash)
	clock2(c, &s.Clock)
	wire.List(c, &s.Seats, maxSeats2, seat2)
	wire.List(c, &s.Waiting, maxWaiting2, func(w *proto.Waiting, c *wire.Coder) {
		wire.Number(c, &w.Player, maxSeats2)
		c.Require(s.Seat(w.Player) != nil, "an input has no player")
		c.Word(&w.Run)
		wire.Number(c, &w.Sequence, maxCount2)
		input2(c, &w.Input, proto.InputLeave)
	})
	for place := range s.Waiting {
		c.Flags(&s.Waiting[place].Postponed)
	}
	wire.List(c, &s.Bans, maxBans2, banFields2)
	wire.Number(c, &s.Reloads, maxCount2)
	succession2(c, s)
}

func banFields2(b *proto.Ban, c *wire.Coder) {
	c.Fixed(b.Key[:])
	wire.Bytes(c, &b.Name, maxNameBytes2)
	c.Flags(&b.Lifted)
}

func seat2(s *proto.Seat, c *wire.Coder) {
	wire.Bytes(c, &s.Name, maxNameBytes2)
	c.Fixed(s.Key[:])
	c.Word(&s.Run)
	c.Flags(&s.Connected, &s.Kicked)
	wire.Number(c, &s.Mark, maxCount2)
	wire.List(c, &s.Refusals, maxRefusals2, func(span *proto.Span, c *wire.Coder) {
		wire.Number(c, &span.First, maxCount2)
		wire.Number(c, &span.Last, maxCount2)
	})
}
