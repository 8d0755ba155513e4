// Host runs a Tickbase session for others to join.
package main

import "github.com/tickbase/tickbase/cmd/internal/builtin"

func main() { builtin.App.Host() }
