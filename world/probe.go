package world

import (
	"fmt"
	"slices"
	"time"
)

// Probe lets a determinism check watch a world's ticks and vary how they run.
// The zero Probe does neither.
type Probe struct {
	// Workers, if not 0, replaces the number of cores in parallel loops and column operations.
	Workers int
	// RowByRow turns column operations off, so that SQL and loops take components one row at a time.
	RowByRow bool
	// Reversed picks the systems whose queries give their rows last to first, where no ORDER BY says otherwise.
	// Queries between ticks keep the order of the last system.
	Reversed func(system string) bool
	// AfterSystem is called in mid-tick. It may use only [World.Hash] and
	// [World.TableHashes], which show what that system has left.
	AfterSystem func(system string)
	// AfterInputs is called in the same way before the first system, once the built-in tables are filled.
	AfterInputs func()
}

func (w *World) followProbe() { w.store.Workers, w.store.RowByRow = w.Probe.Workers, w.Probe.RowByRow }

func (w *World) probeBefore(system string) error {
	reversed := w.Probe.Reversed != nil && w.Probe.Reversed(system)
	if reversed == w.rowsReversed {
		return nil
	}
	w.rowsReversed = reversed
	_, err := w.store.Trusted(fmt.Sprint("PRAGMA reverse_unordered_selects = ", reversed))
	return err
}

func (w *World) probeInputs() error {
	if w.Probe.AfterInputs == nil {
		return nil
	}
	if err := w.store.Rehash(); err != nil {
		return err
	}
	w.Probe.AfterInputs()
	return nil
}

func (w *World) probeAfter(system string) error {
	if w.Probe.AfterSystem == nil {
		return nil
	}
	if err := w.store.Rehash(); err != nil {
		return err
	}
	w.Probe.AfterSystem(system)
	return nil
}

// Costs are running totals of where a world's time has gone.
type Costs struct {
	// Systems is in the order of the game's systems.
	Systems []time.Duration
	Hashing time.Duration
}

// Costs returns the totals so far.
func (w *World) Costs() Costs {
	return Costs{Systems: slices.Clone(w.systemCosts), Hashing: w.store.Hashing}
}

// ColumnUse says how a system updates component tables.
type ColumnUse struct {
	// Updates is false if it is not known to update any, and Ran until it has tried to on columns.
	Updates, Ran bool
	// WhyNot is empty if all those updates run as column operations, and else says why each other does not.
	WhyNot string
}

// ColumnUse tells of each of the game's systems, in order, by the ticks so far and by its SQL.
func (w *World) ColumnUse() []ColumnUse {
	uses := make([]ColumnUse, len(w.systems))
	for i, s := range w.systems {
		for _, st := range s.script.Statements {
			s.use.Foresee(st)
		}
		uses[i] = ColumnUse{Updates: s.use.Updates, Ran: s.use.Ran, WhyNot: s.use.WhyNot(w.game.where)}
	}
	return uses
}
