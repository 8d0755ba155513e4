// Glowworms is a program as an author wrote it against the second release: component tables, assets, a player's own
// state, a version and tests, all from Go.
package main

import "github.com/tickbase/tickbase/lockstep/server"

func main() { server.App{Games: []server.Game{newGame}}.Main() }
