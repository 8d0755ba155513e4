// Relay joins Tickbase hosts and players who cannot reach each other.
package main

import "github.com/tickbase/tickbase/lockstep/server"

func main() { server.App{}.Relay() }
