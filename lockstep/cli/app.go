package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// Game builds a game anew on each call, so that the checker can tell when state is kept outside the world.
type Game = func() world.Game

// App is a program's set of games. Call one of its methods from main, on the
// main goroutine; it reads the command line and ends the process.
type App struct {
	// Games are built in, by their names. The first is the default.
	Games []Game
	// Window configures the client's window.
	Window window.Options

	// program is set when the command's name is the first argument.
	program string
}

const mainHelp = `Usage: %[1]s [COMMAND] [flags]

Commands:
  client    Play in a window: join an invite, or host. This is the default.
  host      Host a session, with no window.
  check     Check the game or a recording.

Run "%[1]s COMMAND --help" for a command's flags and examples.
`

// Main is all three commands in one program, whose first argument is host,
// client or check. With no argument, or flags alone, it is the client.
func (a App) Main() {
	commands := map[string]func(App){"host": App.Host, "client": App.Client, "check": App.Check}
	program, first := filepath.Base(os.Args[0]), append(os.Args, "")[1]
	if commands[first] != nil {
		a.program = program
		commands[first](a)
	}
	if first == "--help" || first == "-h" || first == "help" {
		fmt.Printf(mainHelp, program)
		os.Exit(0)
	}
	a.Client()
}

// The exit statuses besides 0.
const (
	exitNotDeterministic = 1
	exitUsage            = 2
	exitNetwork          = 3
)

// errReported is a failed check, whose report has been printed.
var errReported = errors.New("the check failed")

type commonFlags struct {
	JSON    bool             `help:"Print one JSON event a line on standard output."`
	Version kong.VersionFlag `help:"Print the version."`
}

// run parses the command line into flags, does the work and exits.
func (a App) run(name, help string, flags any, common *commonFlags, work func(*kong.Context, *printer) error) {
	// Tickbase sends too little for the size of the UDP buffers to matter.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	args := os.Args[1:]
	if a.program != "" {
		name, args = a.program+" "+name, args[1:]
	}
	var names []string
	for _, game := range a.games() {
		names = append(names, game.Name)
	}
	parser := kong.Must(flags, kong.Name(name), kong.Description(help), kong.Vars{"version": version(), "games": strings.Join(names, ", ")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}))
	command, err := parser.Parse(args)
	out := newPrinter(name, common.JSON)
	if err != nil {
		err = usageError(err, name)
	} else {
		err = work(command, out)
	}
	out.finish(err)
	os.Exit(exitStatus(err))
}

func usageError(err error, command string) error {
	_, stray, _ := strings.Cut(err.Error(), "unexpected argument ")
	if file := strings.Split(stray, ",")[0]; isGameFile(file) {
		return misplacedGame(command, file)
	}
	return fmt.Errorf("%w (see %s --help)", err, command)
}

func isGameFile(arg string) bool { return strings.EqualFold(filepath.Ext(arg), ".sql") }

func misplacedGame(command, file string) error {
	how := "--game"
	if strings.HasSuffix(command, "check") {
		how = "run"
	}
	return fmt.Errorf("%s is out of place: write %s %s %[1]s", file, command, how)
}

func exitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported), errors.Is(err, lockstep.ErrDesync):
		return exitNotDeterministic
	case errors.Is(err, lockstep.ErrRefused), errors.Is(err, lockstep.ErrUnreachable), errors.Is(err, lockstep.ErrHostLost):
		return exitNetwork
	}
	return exitUsage
}

func version() string {
	release := "devel"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/tickbase/tickbase" && strings.HasPrefix(module.Version, "v") && module.Replace == nil {
				release = module.Version
			}
		}
	}
	return fmt.Sprintf("tickbase %s (protocol %d, recording format %d, SQLite %s)", release, proto.Version, stored.Version, world.SQLiteVersion())
}

func (a App) games() []world.Game {
	games := make([]world.Game, len(a.Games))
	for i, build := range a.Games {
		games[i] = build()
	}
	return games
}

// find takes a built-in name or the path of a .sql file. No name means the default game.
func (a App) find(name string) (Game, error) {
	var names []string
	for i, game := range a.games() {
		if name == "" || game.Name == name {
			return a.Games[i], nil
		}
		names = append(names, game.Name)
	}
	game, err := gamefile.Load(name)
	if errors.Is(err, os.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		err = fmt.Errorf("no game named %q: name a .sql file, or one of: %s", name, strings.Join(names, ", "))
	}
	return func() world.Game { return game }, err
}

// named is the game of a --game flag, or the zero Game without one.
func (a App) named(name string) (world.Game, error) {
	if name == "" {
		return world.Game{}, nil
	}
	build, err := a.find(name)
	if err != nil {
		return world.Game{}, err
	}
	return build(), nil
}
