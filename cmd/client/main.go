// Client joins a Tickbase session, hosts one in a window, or shows a recording.
package main

import (
	"github.com/tickbase/tickbase/cmd/internal/builtin"
	"github.com/tickbase/tickbase/lockstep/cli"
)

func main() { cli.App{Games: builtin.Games()}.Client() }
