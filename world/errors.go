package world

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/panics"
	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// The kinds of failure that errors.Is tells apart.
var (
	// ErrNotAllowed is SQL that could differ between peers, or that reaches outside the world.
	ErrNotAllowed = guard.ErrRefused
	// ErrLimit is work that broke one of the [Limits].
	ErrLimit = store.ErrLimit
	// ErrRunaway is the kind of [ErrLimit] for steps, time and memory.
	ErrRunaway = store.ErrRunaway
	// ErrFull is the kind of [ErrLimit] for the size of the world.
	ErrFull = store.ErrFull
	// ErrAssertion is an [Assertion] that does not hold.
	ErrAssertion = errors.New("it has failed")
	// ErrDamaged is a snapshot that cannot be restored.
	ErrDamaged = store.ErrDamaged
)

// Error is a fault in a game, with its place as far as that is known.
type Error struct {
	File string
	// Line counts within File or, without one, within the system's SQL.
	Line int
	// System is a system's name, or the directive of another section, such as @setup or "@migrate 2".
	System string
	// Tick is the tick that failed; 0 if none did.
	Tick int64
	Err  error

	// input is 1 more than the place of the input at fault; 0 if none is known to be.
	input int
}

// Input is the place, among the tick's inputs, of the one whose own work failed: its [On] system, or a
// trigger that it fired. A limit counts only if that input broke it alone. No input is known for any other failure.
func (e *Error) Input() (place int, known bool) { return e.input - 1, e.input > 0 }

func (e *Error) Error() string {
	var parts []string
	switch {
	case e.File != "" && e.Line > 0:
		parts = append(parts, fmt.Sprintf("%s:%d", e.File, e.Line))
	case e.File != "":
		parts = append(parts, e.File)
	}
	switch directive, _, _ := strings.Cut(e.System, " "); directive {
	case "":
	case setupName, drawName, botName, dataName, migrateName, assertName, testName, localName, uiName, frameName, audioName:
		parts = append(parts, e.System)
	default:
		parts = append(parts, fmt.Sprintf("system %q", e.System))
	}
	if e.File == "" && e.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", e.Line))
	}
	if e.Tick > 0 {
		parts = append(parts, fmt.Sprintf("tick %d", e.Tick))
	}
	return strings.Join(append(parts, e.Err.Error()), ": ")
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// blame places an error from SQL that the game declared.
func (w *World) blame(system string, err error) error {
	if err == nil {
		return nil
	}
	placed := &Error{File: w.game.File, System: system, Err: err}
	if at, ok := errors.AsType[*sqltext.LineError](err); ok {
		placed.File, placed.Line = w.game.Place(at.Line)
	}
	return placed
}

// callGo runs a game's Go code, and turns its error or panic into an Error.
func callGo(system string, call func() error) error {
	if err := panics.Catch(call); err != nil {
		return &Error{System: system, Err: err}
	}
	return nil
}
