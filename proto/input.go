package proto

import (
	"github.com/tickbase/tickbase/proto/internal/wire"
)

// InputKind has the values of world.InputKind.
type InputKind uint8

// The kinds of input. Only [State.Apply] makes the last two.
const (
	InputTap InputKind = iota
	InputPress
	InputRelease
	InputPoint
	InputJoin
	InputLeave
)

// Input is a world.Input without its player.
type Input struct {
	Kind     InputKind
	Action   string
	X, Y     float64
	NoX, NoY bool
	Data     string
	Blob     bool
}

func (in *Input) code(c *wire.Coder, highest InputKind) {
	short := wire.FitsShort(in.X) && wire.FitsShort(in.Y)
	hasData := in.Data != ""
	wire.Number(c, &in.Kind, highest)
	c.Flags(&in.NoX, &in.NoY, &short, &hasData, &in.Blob)
	wire.Bytes(c, &in.Action, MaxActionBytes)
	if !in.NoX {
		c.Float(&in.X, short)
	}
	if !in.NoY {
		c.Float(&in.Y, short)
	}
	if hasData {
		wire.Bytes(c, &in.Data, MaxDataBytes)
	}
}

// Control is a change to the clock.
type Control uint8

// The controls. Only a host logs the last three.
const (
	NoControl Control = iota
	Pause
	Resume
	Step
	Speed
	// Fault is the pause after a tick that failed even without inputs.
	Fault
	// Lobby changes the number of players awaited.
	Lobby
	// Majority changes Clock.NoMajority.
	Majority
)

// Command is what a player asks of the host: a control, or else an input.
type Command struct {
	Control Control
	Ticks   int64   // of a Step
	Speed   float64 // of a Speed
	Input   Input
	// Overrides marks a Resume whose sender saw that the host has no majority, and goes on anyway.
	Overrides bool
}

func (m *Command) code(c *wire.Coder) {
	wire.Number(c, &m.Control, Speed)
	switch m.Control {
	case NoControl:
		m.Input.code(c, InputPoint)
	case Resume:
		c.Flags(&m.Overrides)
	case Step:
		wire.Number(c, &m.Ticks, maxCount)
	case Speed:
		c.Float(&m.Speed, false)
	}
}
