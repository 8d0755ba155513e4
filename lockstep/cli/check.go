package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

const checkHelp = `Check a game or a recording. GAME is a .sql file, or one of: ${games}.

Examples:

  check run ants.sql                                   is it deterministic?
  check net ants.sql --peers 8 --rtt 250ms --loss 20   does it hold over a bad link?
  check bench ants.sql                                 where does a tick's time go?
  check replay night.tick                              does it reproduce on this machine?
  check diff desync-812-k3j9aa.tick                    what differed in that desync?
  check sql night.tick 'SELECT * FROM player'          ask a recording

Exit status: 0 fine; 1 not deterministic; 2 bad usage, game or file; 3 refused, unreachable, or the host was lost.`

// checking is what every subcommand of check is given.
type checking struct {
	App
	ctx    context.Context
	out    *printer
	limits world.Limits
	bar    *progressbar.ProgressBar
}

// Check is the check command.
func (a App) Check() {
	var flags struct {
		Run    runCommand    `cmd:"" help:"Prove a game deterministic, or name the tick, system and cell."`
		Net    netCommand    `cmd:"" help:"Play a game over a simulated bad link."`
		Bench  benchCommand  `cmd:"" help:"Show each system's share of a tick."`
		Replay replayCommand `cmd:"" help:"Run a recording and check every hash."`
		Diff   diffCommand   `cmd:"" help:"Find where two recordings part, or compare the worlds of a desync dump."`
		SQL    sqlCommand    `cmd:"" help:"Query a recording."`
		Export exportCommand `cmd:"" help:"Write a recording's world as a plain SQLite file."`
		commonFlags
		limitFlags
	}
	a.run("check", checkHelp, &flags, &flags.commonFlags, func(command *kong.Context, out *printer) error {
		limits, err := flags.limits()
		if err != nil {
			return err
		}
		c := &checking{App: a, ctx: context.Background(), out: out, limits: limits}
		defer c.clearProgress()
		return command.Selected().Target.Addr().Interface().(interface{ run(*checking) error }).run(c)
	})
}

// progress draws a bar on a terminal, once the work has proved to be long.
func (c *checking) progress(what string) func(done, total int64) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	const after, every = 300 * time.Millisecond, 50 * time.Millisecond
	next := time.Now().Add(after)
	return func(done, total int64) {
		if time.Now().Before(next) || total <= 0 {
			return
		}
		if next = time.Now().Add(every); c.bar == nil {
			c.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(what), progressbar.OptionClearOnFinish())
		}
		_ = c.bar.Set64(min(done, total))
	}
}

func (c *checking) clearProgress() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// conclude prints a result, and turns a failed check into its exit status.
func (c *checking) conclude(result event.Event, ok bool, err error) error {
	if c.clearProgress(); err != nil {
		return err
	}
	if c.out.emit(result); !ok {
		return errReported
	}
	return nil
}

type gameFlags struct {
	Game  string `arg:"" help:"A .sql file, or one of: ${games}."`
	Ticks *int64 `placeholder:"N" help:"Run this many ticks (default: ten seconds of play)."`
	Seed  uint64 `placeholder:"N" default:"1" help:"Seed the game and its players."`
}

func (f gameFlags) prepare(c *checking, flag string, players *int) (Game, checker.Options, error) {
	const maxPlayers = 256
	game, err := c.find(f.Game)
	opts := checker.Options{Ticks: valueOr(f.Ticks, 0), Seed: f.Seed, Limits: c.limits, Progress: c.progress("checking")}
	if players != nil {
		opts.Players = cmp.Or(*players, -1)
	}
	return game, opts, cmp.Or(within("--ticks", f.Ticks, 1, 1e15), within(flag, players, 0, maxPlayers), err)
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
		return err
	}
	report, err := checker.Run(c.ctx, game, process, opts)
	return c.conclude(report, report.OK, err)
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
	Speed float64       `placeholder:"X" default:"1" help:"The speed to ask for."`
}

func (f *netCommand) run(c *checking) error {
	game, opts, err := f.prepare(c, "--peers", &f.Peers)
	if err = cmp.Or(within("--peers", &f.Peers, 1, 256), within("--rtt", &f.RTT, 0, 2*time.Second), within("--loss", &f.Loss, 0, 99), clock.CheckSpeed(f.Speed), err); err != nil {
		return err
	}
	report, err := checker.Net(c.ctx, game, netsim.Quality{RoundTrip: f.RTT, Loss: f.Loss / 100}, f.Speed, opts)
	return c.conclude(report, report.OK, err)
}
