package command

// The subcommands of check that read recordings.

import (
	"cmp"
	"fmt"

	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/command/printer"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/newfile"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/world"
)

type replayCommand struct {
	File string `arg:"" help:"A recording."`
	Game string `placeholder:"GAME" help:"Insist on this game, instead of the one that the recording names."`
}

func (f *replayCommand) run(c *checking) error {
	file, err := record.Open(f.File, c.limits)
	if err != nil {
		return err
	}
	defer file.Close()
	games, err := c.ReplayGames(f.Game)
	if err != nil {
		return err
	}
	insist := f.Game != ""
	game, err := file.Game(games, insist)
	if err != nil {
		return err
	}
	opts := checker.Options{Limits: c.limits, Print: c.print, Progress: c.progress.start("replaying")}
	report, err := checker.Replay(c.ctx, file, game, opts)
	if err == nil && report.OK {
		err = cmp.Or(file.CheckSnapshots(), file.CheckAssets())
	}
	return c.conclude(report, report.OK, err)
}

type diffCommand struct {
	File  string `arg:"" help:"A recording, or a desync dump."`
	Other string `arg:"" optional:"" help:"Another recording."`
}

func (f *diffCommand) run(c *checking) error {
	file, err := record.Open(f.File, c.limits)
	if err != nil {
		return err
	}
	defer file.Close()
	if f.Other == "" {
		report, err := checker.DiffDump(c.ctx, file, c.limits)
		return c.conclude(report, report.OK, err)
	}
	other, err := record.Open(f.Other, c.limits)
	if err != nil {
		return err
	}
	defer other.Close()
	report, err := checker.Diff(c.ctx, file, other, c.games.all(), c.limits)
	return c.conclude(report, report.OK, err)
}

// momentFlags pick one world of a recording.
type momentFlags struct {
	File string `arg:"" help:"A recording, a save or a desync dump."`
	Tick *int64 `placeholder:"N" xor:"moment" help:"The tick (default: the last)."`
	Peer bool   `xor:"moment" help:"In a desync dump, take the peer's world instead of the host's."`
}

func (f momentFlags) open(c *checking) (*world.World, error) {
	file, err := record.Open(f.File, c.limits)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !f.Peer {
		return checker.WorldAt(c.ctx, file, c.games.all(), valueOr(f.Tick, file.Last()))
	}
	dump, err := file.Desync()
	if err != nil {
		return nil, err
	}
	if dump == nil {
		return nil, fmt.Errorf("%s is not a desync dump: leave out --peer", f.File)
	}
	return diff.Open(c.ctx, dump.World, c.limits)
}

type sqlCommand struct {
	momentFlags
	Query string `arg:"" help:"Read-only SQL."`
}

func (f *sqlCommand) run(c *checking) error {
	w, err := f.open(c)
	if err != nil {
		return err
	}
	defer w.Close()
	var result printer.Rows
	err = w.View(c.ctx, func(v *world.View) (err error) {
		result, err = printer.Query(v, f.Query)
		return err
	})
	return c.conclude(result, true, err)
}

type exportCommand struct {
	momentFlags
	Out string `arg:"" help:"The new SQLite file."`
}

func (f *exportCommand) run(c *checking) error {
	w, err := f.open(c)
	if err != nil {
		return err
	}
	defer w.Close()
	err = newfile.Write(f.Out, w.Export)
	return c.conclude(printer.Saved{Tick: w.Tick(), File: f.Out}, true, err)
}
