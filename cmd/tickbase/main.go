// Tickbase is all the commands in one program: the menu, host, client, check, relay and new. With no argument it opens the menu.
package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/tickbase/tickbase/cmd/internal/builtin"
	"github.com/tickbase/tickbase/cmd/tickbase/internal/scaffold"
	"github.com/tickbase/tickbase/lockstep/cli"
)

const help = `Usage: tickbase [COMMAND] [flags]

With no argument, it opens the menu. So does --menu, which takes flags.

Commands:
  new       Make a folder with a small game and its tests.
  client    Play in a window: join an invite, or host. Flags alone mean this.
  host      Host a session, with no window.
  check     Check a game or a recording.
  relay     Join hosts and players who cannot reach each other.

Run "tickbase COMMAND --help" for a command's flags and examples.
`

const newHelp = `Make a folder with a small game and its tests, which runs at once.

Examples:

  tickbase new ants        a game in SQL
  tickbase new ants --go   a Go module, with rules in both`

// exitUsage is the exit status of every command for bad usage.
const exitUsage = 2

func main() {
	first := ""
	if len(os.Args) > 1 {
		first = os.Args[1]
	}
	switch first {
	case "help", "--help", "-h":
		fmt.Print(help)
	case "new":
		if err := makeGame(os.Args[2:]); err != nil {
			fmt.Fprintln(os.Stderr, "tickbase new:", err)
			os.Exit(exitUsage)
		}
	default:
		cli.App{Games: builtin.Games(), Menu: true}.Main()
	}
}

func makeGame(args []string) error {
	var flags struct {
		Name   string `arg:"" help:"The new folder. Its name is the game's."`
		Go     bool   `help:"Make a Go module."`
		Source string `placeholder:"DIR" help:"With --go, a clone of Tickbase to build on (default: this program's version)."`
	}
	parser := kong.Must(&flags, kong.Name("tickbase new"), kong.Description(newHelp), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if _, err := parser.Parse(args); err != nil {
		return fmt.Errorf("%w (see tickbase new --help)", err)
	}
	next, err := scaffold.Make(flags.Name, flags.Go, flags.Source)
	fmt.Print(next)
	return err
}
