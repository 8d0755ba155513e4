package world

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// The limits of inputs.
const (
	MaxDataBytes = 64 << 10
	// MaxHeld is the most actions that one player holds at once.
	MaxHeld = 128
)

// InputKind says what an input does.
type InputKind uint8

// The kinds of input. A session makes Join and Leave itself.
const (
	// Tap is a row in the input table.
	Tap InputKind = iota
	// Press is a row in the input table, and holds the action.
	Press
	// Release ends a hold.
	Release
	// Point moves the player's row in the pointer table.
	Point
	// Join connects the player, whose name is in Data.
	Join
	// Leave disconnects the player.
	Leave
)

// Input is something that a player did.
type Input struct {
	Kind InputKind
	// Player counts from 1. A session fills it in.
	Player int
	Action string
	// X and Y are world coordinates. They must be finite.
	X, Y float64
	// NoX and NoY make them NULL in SQL.
	NoX, NoY bool
	// Data is text in SQL, or NULL if empty. With Blob it is a blob.
	Data string
	Blob bool
}

// Validate says why an input cannot be applied.
func (in Input) Validate() error {
	switch {
	case in.Kind > Leave:
		return fmt.Errorf("unknown kind of input %d", in.Kind)
	case math.IsNaN(in.X-in.X) || math.IsNaN(in.Y-in.Y): // infinity minus itself is NaN too
		return errors.New("x and y must be finite numbers")
	case len(in.Data) > MaxDataBytes:
		return fmt.Errorf("%w: %d bytes of data, where %d are allowed", ErrLimit, len(in.Data), MaxDataBytes)
	case in.isKey() || in.Action != "":
		return checkName("the action", in.Action)
	}
	return nil
}

func (in Input) isRow() bool { return in.Kind == Tap || in.Kind == Press }

func (in Input) isKey() bool { return in.Kind <= Release }

func coordinate(x float64, null bool) sqlite.Cell {
	if null {
		return sqlite.Cell{Kind: sqlite.Null}
	}
	return sqlite.FloatCell(x)
}

// param gives the value of a named parameter, for the built-in statements and for On systems.
func (in *Input) param(name string, args *sqlite.Values) (sqlite.Cell, bool) {
	switch name {
	case ":player":
		return sqlite.IntCell(int64(in.Player)), true
	case ":action":
		return args.Intern(sqlite.Text, in.Action), true
	case ":x":
		return coordinate(in.X, in.NoX), true
	case ":y":
		return coordinate(in.Y, in.NoY), true
	case ":data":
		if in.Blob {
			return args.Intern(sqlite.Blob, in.Data), true
		}
		if in.Data == "" && in.Kind != Join {
			return sqlite.Cell{Kind: sqlite.Null}, true
		}
		return args.Intern(sqlite.Text, in.Data), true
	}
	return sqlite.Cell{}, false
}

const (
	addInput   = "INSERT INTO input(player_id, action, x, y, data) VALUES (:player, :action, :x, :y, :data);"
	letGo      = "DELETE FROM held WHERE player_id = :player AND action = :action;"
	letGoOfAll = "DELETE FROM held WHERE player_id = :player;"
)

var inputSQL = [...]string{
	Tap:     addInput,
	Press:   addInput + "INSERT OR IGNORE INTO held VALUES (:player, :action); SELECT count(*) FROM held WHERE player_id = :player",
	Release: letGo,
	Point:   "REPLACE INTO pointer VALUES (:player, :x, :y)",
	Join:    letGoOfAll + "INSERT INTO player VALUES (:player, :data, 1) ON CONFLICT DO UPDATE SET name = :data, connected = 1",
	Leave:   letGoOfAll + "DELETE FROM pointer WHERE player_id = :player; UPDATE player SET connected = 0 WHERE id = :player",
}

// applyInputs fills the built-in tables. It returns the places of the releases of actions
// that were pressed in this same tick, which stay held until its systems have run.
func (w *World) applyInputs(run *tickRun) (late []int, err error) {
	if len(run.inputs) == 0 {
		return nil, nil
	}
	w.enterSystem(inputName, run.tick, 1, nil)
	type hold struct {
		player int
		action string
	}
	down := map[hold]bool{} // for each action pressed in this tick: is it still down?
	for place, in := range run.inputs {
		key := hold{player: in.Player, action: in.Action}
		if _, pressed := down[key]; in.Kind == Release && pressed {
			down[key] = false
			continue
		}
		if err := w.applyInputAt(run, place); err != nil {
			return nil, err
		}
		if in.Kind == Press && !run.without(place) {
			down[key] = true
		}
	}
	for place, in := range run.inputs {
		stillDown, pressed := down[hold{player: in.Player, action: in.Action}]
		if in.Kind == Release && pressed && !stillDown {
			late = append(late, place)
		}
	}
	return late, nil
}

func (w *World) applyInputAt(run *tickRun, place int) error {
	return w.forInput(run, place, nil, func() error { return w.applyInput(run.inputs[place]) })
}

func (w *World) applyInput(in Input) error {
	if err := in.Validate(); err != nil {
		return err
	}
	if in.Kind == Point && !w.game.Pointer {
		return nil
	}
	own := scope{w: w, named: in.param}
	if err := own.run(w.store.CachedOwn(inputSQL[in.Kind]), nil, &w.rows, nil); err != nil {
		return err
	}
	if in.Kind == Press && w.rows.Row(0)[0].Int() > MaxHeld {
		return fmt.Errorf("player %d holds more than %d actions", in.Player, MaxHeld)
	}
	return nil
}
