// Check tests Tickbase games and recordings for determinism.
package main

import "github.com/tickbase/tickbase/cmd/internal/builtin"

func main() { builtin.App.Check() }
