package replica

import (
	"errors"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// Inputs lists the inputs of the next tick. The list is valid until the replica is next used.
func (r *Replica) Inputs() []world.Input {
	r.inputs = AppendInputs(r.inputs[:0], r.State.Waiting)
	return r.inputs
}

// AppendInputs lists those that wait and are not postponed.
func AppendInputs(inputs []world.Input, waiting []proto.Waiting) []world.Input {
	for _, w := range waiting {
		if !w.Postponed {
			inputs = append(inputs, Input(w.Player, w.Input))
		}
	}
	return inputs
}

// Input turns a logged input into a world's.
func Input(player int, in proto.Input) world.Input {
	return world.Input{
		Kind: world.InputKind(in.Kind), Player: player, Action: in.Action,
		X: in.X, Y: in.Y, NoX: in.NoX, NoY: in.NoY, Data: in.Data, Blob: in.Blob,
	}
}

// Command wraps an input for the host, as every peer will decode it.
func Command(in world.Input) proto.Command {
	if in.NoX {
		in.X = 0
	}
	if in.NoY {
		in.Y = 0
	}
	return proto.Command{Input: proto.Input{
		Kind: proto.InputKind(in.Kind), Action: in.Action,
		X: in.X, Y: in.Y, NoX: in.NoX, NoY: in.NoY, Data: in.Data, Blob: in.Blob,
	}}
}

var controlKinds = map[string]proto.Control{"pause": proto.Pause, "resume": proto.Resume, "step": proto.Step, "speed": proto.Speed}

// Control wraps a change to the clock that a game has asked for, and that its world has checked.
func Control(c world.Control) proto.Command {
	command := proto.Command{Control: controlKinds[c.Command]}
	switch command.Control {
	case proto.Step:
		command.Ticks = int64(c.Value)
	case proto.Speed:
		command.Speed = c.Value
	}
	return command
}

// CheckInput says why a player cannot send an input.
func CheckInput(in world.Input) error {
	if in.Kind > world.Point {
		return errors.New("only a session makes joins and leaves")
	}
	return in.Validate()
}

// CommandBytes is at least a command's encoded size.
func CommandBytes(c proto.Command) int { return 24 + len(c.Input.Action) + len(c.Input.Data) }

// IsRelease reports whether a command lets go of a key. Every limit leaves those more room, so that a flood leaves no key down.
func IsRelease(c proto.Command) bool {
	return c.Control == proto.NoControl && c.Input.Kind == proto.InputRelease
}

// IsAct tells what a player has sent from its joins and leaves.
func IsAct(w proto.Waiting) bool { return w.Input.Kind <= proto.InputPoint }
