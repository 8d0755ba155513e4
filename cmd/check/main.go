// Check tests Tickbase games and recordings for determinism.
package main

import (
	"github.com/tickbase/tickbase/cmd/internal/builtin"
	"github.com/tickbase/tickbase/lockstep/server"
)

func main() { server.App{Games: builtin.Games()}.Check() }
