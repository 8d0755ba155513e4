package cli

import (
	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/lockstep/server"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/world"
)

// Game builds a game anew on each call, so that the checker can tell when state is kept outside the world.
type Game = func() world.Game

// App is a program's set of games. Call one of its methods from main, on the main goroutine;
// it reads the command line and ends the process.
type App struct {
	// Games are built in, by their names. The first is the default.
	Games []Game
	// Window configures the client's window.
	Window window.Options
	// Menu makes the program open the menu when it has no argument at all, as after a double click.
	// Without it, only --menu does.
	Menu bool
}

// Main is all the commands in one program, whose first argument is host,
// client, check or relay. With no argument, or flags alone, it is the client; but see Menu.
func (a App) Main() {
	command.RunNamed(a.Games, clientCommand(a), command.Host(), command.Check(), command.Relay())
}

// Host is the host command.
func (a App) Host() { server.App{Games: a.Games}.Host() }

// Client is the client command.
func (a App) Client() { command.Run(a.Games, clientCommand(a)) }

// Check is the check command.
func (a App) Check() { server.App{Games: a.Games}.Check() }
