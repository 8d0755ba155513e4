// Package command is the host, check and relay commands, and what the client shares with them:
// the command line, the flags, the exit statuses, and a peer with its console and bots.
//
// It must not import package gui, so that a dedicated server links no Ebitengine.
package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/tickbase/tickbase/lockstep/internal/command/printer"
	"github.com/tickbase/tickbase/lockstep/internal/command/shell"
)

// Usage describes a command to people.
type Usage struct {
	Name string
	// Summary is its line in the help of a program that has several commands, and Help is its own help.
	Summary, Help string
	// BeforeGame is the flag or subcommand that must come before the name of a game.
	BeforeGame string
}

// CommonFlags are those of every command.
type CommonFlags struct {
	JSON    bool             `help:"Print one JSON event a line on standard output."`
	Version kong.VersionFlag `help:"Print the version."`
}

func (f CommonFlags) wantsJSON() bool { return f.JSON }

// Flags points to a struct for kong to fill, which embeds CommonFlags.
type Flags interface{ wantsJSON() bool }

// Command is host, client, check or relay.
type Command struct {
	Usage
	Flags Flags
	// Work is called once Flags is filled.
	Work func(*Invocation) error
}

// Invocation is what a command has to work with.
type Invocation struct {
	Out *printer.Printer

	games catalog
	// name is the command as it was typed, as in "host" or "mygame host".
	name       string
	beforeGame string
	parsed     *kong.Context
	// series is nil in a command that runs one session.
	series *series
}

// Run is the whole of a program that has one command. It ends the process.
func Run(games []Game, command Command) {
	os.Exit(command.run(games, command.Name, os.Args[1:]))
}

// RunNamed is the whole of a program whose first argument names one of its
// commands. Without such a name it runs the first. It ends the process.
func RunNamed(games []Game, commands ...Command) {
	program := filepath.Base(os.Args[0])
	if len(os.Args) > 1 {
		first := os.Args[1]
		for _, command := range commands {
			if command.Name == first {
				os.Exit(command.run(games, program+" "+first, os.Args[2:]))
			}
		}
		if first == "--help" || first == "-h" || first == "help" {
			printCommands(program, commands)
			os.Exit(0)
		}
	}
	Run(games, commands[0])
}

func printCommands(program string, commands []Command) {
	fmt.Printf("Usage: %s [COMMAND] [flags]\n\nCommands:\n", program)
	for i, command := range commands {
		summary := command.Summary
		if i == 0 {
			summary += " This is the default."
		}
		fmt.Printf("  %-10s%s\n", command.Name, summary)
	}
	fmt.Printf("\nRun \"%s COMMAND --help\" for a command's flags and examples.\n", program)
}

// run parses the arguments, does the work, and returns the exit status.
func (c Command) run(games catalog, name string, args []string) int {
	shell.KeepRunning()
	if os.Getenv("GOGC") == "" {
		paceGarbage(mostGarbagePercent)
	}
	// Only a host of hundreds needs large UDP buffers, and the manual says so.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	variables := kong.Vars{"version": version(), "games": games.names()}
	layout := kong.HelpOptions{Compact: true, WrapUpperBound: 110}
	parser := kong.Must(c.Flags, kong.Name(name), kong.Description(c.Help), variables, kong.ConfigureHelp(layout))
	parsed, err := parser.Parse(args)
	in := &Invocation{Out: printer.New(name, c.Flags.wantsJSON()), games: games, name: name, beforeGame: c.BeforeGame, parsed: parsed}
	if err != nil {
		err = in.usageError(err)
	} else {
		err = adviseOnFolder(adviseOnLimits(c.Work(in)))
	}
	if errors.Is(err, errCheckFailed) {
		in.Out.Finish(nil)
	} else {
		in.Out.Finish(err)
	}
	in.Out.Flush()
	return exitStatus(err)
}

// GivenIn names the first flag of a group that was given a value other than zero, as in --fair. It is empty if there is none.
func (in *Invocation) GivenIn(group string) string {
	for _, flag := range in.parsed.Flags() {
		if flag.Group != nil && flag.Group.Key == group && !flag.Target.IsZero() {
			return "--" + flag.Name
		}
	}
	return ""
}
