package command

import (
	"context"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command/shell"
	"github.com/tickbase/tickbase/world"
)

const checkHelp = `Check a game or a recording. GAME is a .sql file, or one of: ${games}.

Examples:

  check run ants.sql                                   is it deterministic?
  check test ants.sql                                  do its own tests pass?
  check net ants.sql --peers 8 --rtt 250ms --loss 20   does it hold over a bad link?
  check load INVITE --peers 200                        does that host bear so many players?
  check bench ants.sql                                 where does a tick's time go?
  check replay night.tick                              does it reproduce on this machine?
  check diff desync-812-k3j9aa.tick                    what differed in that desync?
  check sql night.tick 'SELECT * FROM player'          ask a recording

` + ExitStatusHelp

// checking is what every subcommand of check is given.
type checking struct {
	*Invocation
	ctx      context.Context
	limits   world.Limits
	progress progressBar
}

// subcommand is a struct of flags that can do its work.
type subcommand interface{ run(*checking) error }

// Check is the check command.
func Check() Command {
	var flags struct {
		Run    runCommand    `cmd:"" help:"Prove a game deterministic, or name the tick, system and cell."`
		Test   testCommand   `cmd:"" help:"Run the tests in a game's file."`
		Net    netCommand    `cmd:"" help:"Play a game over a simulated bad link."`
		Load   loadCommand   `cmd:"" help:"Join a running host with many bots."`
		Bench  benchCommand  `cmd:"" help:"Show each system's share of a tick."`
		Replay replayCommand `cmd:"" help:"Run a recording and check every hash."`
		Diff   diffCommand   `cmd:"" help:"Find where two recordings part, or compare the worlds of a desync dump."`
		SQL    sqlCommand    `cmd:"" help:"Query a recording."`
		Export exportCommand `cmd:"" help:"Write a recording's world as a plain SQLite file."`
		CommonFlags
		limitFlags
	}
	usage := Usage{Name: "check", Summary: "Check the game or a recording.", Help: checkHelp, BeforeGame: "run"}
	return Command{Usage: usage, Flags: &flags, Work: func(in *Invocation) error {
		shell.ShowConsole()
		limits, err := flags.limits()
		if err != nil {
			return err
		}
		c := &checking{Invocation: in, ctx: context.Background(), limits: limits}
		defer c.progress.clear()
		selected := in.parsed.Selected().Target.Addr().Interface().(subcommand)
		return selected.run(c)
	}}
}

func (c *checking) print(line event.Print) {
	c.progress.clear()
	c.Out.Emit(line)
}

// conclude prints a result, and turns a failed check into its exit status.
func (c *checking) conclude(result event.Event, ok bool, err error) error {
	c.progress.clear()
	if err != nil {
		return err
	}
	c.Out.Emit(result)
	if !ok {
		return errCheckFailed
	}
	return nil
}
