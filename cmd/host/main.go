// Host runs a Tickbase session for others to join.
package main

import (
	"github.com/tickbase/tickbase/cmd/internal/builtin"
	"github.com/tickbase/tickbase/lockstep/server"
)

func main() { server.App{Games: builtin.Games()}.Host() }
