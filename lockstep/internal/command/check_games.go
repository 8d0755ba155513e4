package command

// The subcommands of check that play a game.

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/netcheck"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

const maxCheckPlayers = 256

type gameFlags struct {
	Game  string `arg:"" help:"A .sql file, or one of: ${games}."`
	Ticks *int64 `placeholder:"N" help:"Run this many ticks (default: ten seconds of play)."`
	Seed  uint64 `placeholder:"N" default:"1" help:"Seed the game and its players (default 1)."`
}

// prepare finds the game and checks the flags. Each subcommand has its own flag for the number of players.
func (f gameFlags) prepare(c *checking, playersFlag string, players *int) (Game, checker.Options, error) {
	game, err := c.findGame(f.Game)
	opts := checker.Options{Ticks: valueOr(f.Ticks, 0), Seed: f.Seed, Limits: c.limits, Print: c.print, Progress: c.progress.start("checking")}
	if players != nil {
		opts.Players = cmp.Or(*players, explicitZero)
	}
	return game, opts, cmp.Or(Within("--ticks", f.Ticks, 1, 1e15), Within(playersFlag, players, 0, maxCheckPlayers), err)
}

type playerFlags struct {
	Players *int `placeholder:"N" help:"Play with this many bots (default 2)."`
}

type runCommand struct {
	gameFlags
	playerFlags
}

func (f *runCommand) run(c *checking) error {
	game, opts, err := f.prepare(c, "--players", f.Players)
	if err != nil {
		return err
	}
	process := checker.Process{Args: os.Args[1:]}
	if role, err := process.Serve(c.ctx, game); role != checker.Checking {
		return err // this is one of the fresh processes that another check started
	}
	report, err := checker.Run(c.ctx, game, process, opts)
	return c.conclude(report, report.OK, err)
}

type testCommand struct {
	Game string `arg:"" help:"A .sql file, or one of: ${games}."`
	Run  string `placeholder:"PATTERN" help:"Run only the tests whose names match this regular expression."`
}

func (f *testCommand) run(c *checking) error {
	pattern, err := regexp.Compile(f.Run)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	build, err := c.findGame(f.Game)
	if err != nil {
		return err
	}
	game := build()
	c.warnOf(game)
	tests := slices.DeleteFunc(slices.Clone(game.Tests), func(test world.Test) bool { return !pattern.MatchString(test.Name) })
	switch {
	case len(game.Tests) == 0:
		return fmt.Errorf(`%s has no tests: start one with a line "-- @test NAME"`, f.Game)
	case len(tests) == 0:
		return fmt.Errorf("none of the %d tests of %s matches --run %q", len(game.Tests), f.Game, f.Run)
	}
	failed := 0
	for _, test := range tests {
		tested, err := checker.Test(c.ctx, game, test, checker.Options{Limits: c.limits, Print: c.print})
		if err != nil {
			return err
		}
		c.Out.Emit(tested)
		if !tested.OK {
			failed++
		}
	}
	return c.conclude(event.Notice{Message: fmt.Sprintf("%d of %d tests passed", len(tests)-failed, len(tests))}, failed == 0, nil)
}

type benchCommand struct {
	gameFlags
	playerFlags
}

func (f *benchCommand) run(c *checking) error {
	game, opts, err := f.prepare(c, "--players", f.Players)
	if err != nil {
		return err
	}
	timings, err := checker.Bench(c.ctx, game(), opts)
	return c.conclude(timings, true, err)
}

type netCommand struct {
	gameFlags
	Peers int           `placeholder:"N" default:"4" help:"The number of clients (default 4)."`
	RTT   time.Duration `placeholder:"D" default:"100ms" help:"The round trip (default 100ms)."`
	Loss  float64       `placeholder:"PERCENT" default:"5" help:"The packets lost in each direction (default 5)."`
	Speed float64       `placeholder:"X" default:"1" help:"The speed to ask for (default 1)."`
}

func (f *netCommand) run(c *checking) error {
	game, opts, err := f.prepare(c, "--peers", &f.Peers)
	err = cmp.Or(
		Within("--peers", &f.Peers, 1, maxCheckPlayers),
		Within("--rtt", &f.RTT, 0, 2*time.Second),
		Within("--loss", &f.Loss, 0, 99),
		clock.CheckSpeed(f.Speed),
		err,
	)
	if err != nil {
		return err
	}
	report, err := netcheck.Net(c.ctx, game, netsim.Quality{RoundTrip: f.RTT, Loss: f.Loss / 100}, f.Speed, opts)
	return c.conclude(report, report.OK, err)
}
