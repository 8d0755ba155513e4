// Package cli is the host, client and check commands, for any game.
//
// A game's own command is its main function:
//
//	func main() { cli.App{Games: []cli.Game{mygame.Game}}.Host() }
//
// Each has the flags, console, events and exit statuses of the stock command,
// and runs .sql games too.
package cli
