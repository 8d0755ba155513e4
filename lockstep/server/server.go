package server

import (
	"github.com/tickbase/tickbase/lockstep/internal/command"
	"github.com/tickbase/tickbase/world"
)

// Game builds a game anew on each call, so that the checker can tell when state is kept outside the world.
type Game = func() world.Game

// App is a program's set of games. Call one of its methods from main;
// it reads the command line and ends the process.
type App struct {
	// Games are built in, by their names. The first is the default.
	Games []Game
}

// Main is these commands in one program, whose first argument is host, check or relay.
// With no argument, or flags alone, it is the host.
func (a App) Main() { command.RunNamed(a.Games, command.Host(), command.Check(), command.Relay()) }

// Host is the host command.
func (a App) Host() { command.Run(a.Games, command.Host()) }

// Check is the check command.
func (a App) Check() { command.Run(a.Games, command.Check()) }

// Relay is the relay command. It serves any game.
func (a App) Relay() { command.Run(a.Games, command.Relay()) }
