// Starter is the smallest Go game worth copying: each player's dot runs to
// where that player clicks, and collects coins. It is its own host, client and
// check command, as in "starter host" and "starter check run starter".
package main

import "github.com/tickbase/tickbase/lockstep/cli"

func main() { cli.App{Games: []cli.Game{newGame}}.Main() }
