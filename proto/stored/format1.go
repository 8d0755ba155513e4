package stored

// Format 1 is released: no byte that this file writes or accepts may change.
// That is why it has its own order of fields and its own limits, although the wire's are alike.

import (
	"math"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/internal/wire"
)

const (
	maxNameBytes1   = 128
	maxActionBytes1 = 128
	maxDataBytes1   = 64 << 10
	maxTextBytes1   = 2048
	maxStateBytes1  = 96 << 20
	maxSeats1       = 16384
	maxPeers1       = 1024
	maxWaiting1     = 1 << 18
	maxRefusals1    = 32
	maxCount1       = math.MaxInt64 >> 2
	minSpeed1       = 0.1
	maxSpeed1       = 64
)

// An entry starts with its kind.
const (
	tick1 uint8 = iota
	act1
	join1
	leave1
	setClock1
	refuse1
	withdraw1
	end1
)

func entry1(c *wire.Coder, entry *proto.Entry) {
	if c.Reading() {
		*entry = readKind1(c)
	}
	kind := func(kind uint8) {
		if !c.Reading() {
			wire.Number(c, &kind, end1)
		}
	}
	switch e := (*entry).(type) {
	case *proto.Tick:
		kind(tick1)
		c.Word(&e.Hash)
	case *proto.Act:
		kind(act1)
		wire.Number(c, &e.Player, maxSeats1)
		input1(c, &e.Input, proto.InputPoint)
	case *proto.Join:
		kind(join1)
		wire.Number(c, &e.Player, maxSeats1)
		wire.Bytes(c, &e.Name, maxNameBytes1)
		c.Fixed(e.Key[:])
		c.Word(&e.Run)
	case *proto.Leave:
		kind(leave1)
		wire.Number(c, &e.Player, maxSeats1)
		c.Flags(&e.Kicked)
		wire.Bytes(c, &e.Reason, maxTextBytes1)
	case *proto.SetClock:
		kind(setClock1)
		wire.Number(c, &e.Cause, proto.Lobby)
		wire.Number(c, &e.Player, maxSeats1)
		wire.Bytes(c, &e.By, maxNameBytes1)
		clock1(c, &e.Clock)
	case *proto.Refuse:
		kind(refuse1)
		wire.Number(c, &e.Player, maxSeats1)
		wire.Number(c, &e.Count, maxCount1)
		wire.Bytes(c, &e.Reason, maxTextBytes1)
	case *proto.Withdraw:
		kind(withdraw1)
		wire.List(c, &e.Places, maxWaiting1, func(place *int, c *wire.Coder) { wire.Number(c, place, maxWaiting1) })
		wire.Bytes(c, &e.Reason, maxTextBytes1)
	case *proto.End:
		kind(end1)
	default:
		panic("format 1 cannot hold this kind of entry") // rather than a recording with a hole in it
	}
}

// readKind1 returns an empty entry of the kind that comes next.
func readKind1(c *wire.Coder) proto.Entry {
	var kind uint8
	wire.Number(c, &kind, end1)
	switch kind {
	case tick1:
		return &proto.Tick{}
	case act1:
		return &proto.Act{}
	case join1:
		return &proto.Join{}
	case leave1:
		return &proto.Leave{}
	case setClock1:
		return &proto.SetClock{}
	case refuse1:
		return &proto.Refuse{}
	case withdraw1:
		return &proto.Withdraw{}
	}
	return &proto.End{}
}

func input1(c *wire.Coder, in *proto.Input, highest proto.InputKind) {
	short := wire.FitsShort(in.X) && wire.FitsShort(in.Y)
	hasData := in.Data != ""
	wire.Number(c, &in.Kind, highest)
	c.Flags(&in.NoX, &in.NoY, &short, &hasData, &in.Blob)
	wire.Bytes(c, &in.Action, maxActionBytes1)
	if !in.NoX {
		c.Float(&in.X, short)
	}
	if !in.NoY {
		c.Float(&in.Y, short)
	}
	if hasData {
		wire.Bytes(c, &in.Data, maxDataBytes1)
	}
}

func clock1(c *wire.Coder, k *proto.Clock) {
	c.Float(&k.Speed, false)
	c.Require(k.Speed >= minSpeed1 && k.Speed <= maxSpeed1, "the speed is out of range")
	c.Flags(&k.Stops)
	wire.Number(c, &k.Until, maxCount1)
	wire.Bytes(c, &k.PausedBy, maxNameBytes1)
	wire.Number(c, &k.Awaited, maxPeers1)
	wire.Bytes(c, &k.Failure, maxTextBytes1)
}

func state1(c *wire.Coder, s *proto.State) {
	c.Word(&s.Epoch)
	wire.Number(c, &s.Index, maxCount1)
	wire.Number(c, &s.Tick, maxCount1)
	c.Word(&s.Hash)
	clock1(c, &s.Clock)
	wire.List(c, &s.Seats, maxSeats1, seat1)
	wire.List(c, &s.Waiting, maxWaiting1, func(w *proto.Waiting, c *wire.Coder) {
		wire.Number(c, &w.Player, maxSeats1)
		c.Require(s.Seat(w.Player) != nil, "an input has no player")
		c.Word(&w.Run)
		wire.Number(c, &w.Sequence, maxCount1)
		input1(c, &w.Input, proto.InputLeave)
	})
}

func seat1(s *proto.Seat, c *wire.Coder) {
	wire.Bytes(c, &s.Name, maxNameBytes1)
	c.Fixed(s.Key[:])
	c.Word(&s.Run)
	c.Flags(&s.Connected, &s.Kicked)
	wire.Number(c, &s.Mark, maxCount1)
	wire.List(c, &s.Refusals, maxRefusals1, func(span *proto.Span, c *wire.Coder) {
		wire.Number(c, &span.First, maxCount1)
		wire.Number(c, &span.Last, maxCount1)
	})
}
