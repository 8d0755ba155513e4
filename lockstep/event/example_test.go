package event_test

import (
	"fmt"

	"github.com/tickbase/tickbase/lockstep/event"
)

func Example() {
	onEvent := func(e event.Event) {
		switch e := e.(type) {
		case event.Joined:
			fmt.Printf("%q has seat %d\n", e.Name, e.Player)
		case event.Paused:
			fmt.Println("paused at", e.Tick, e.Hash)
		}
	}
	onEvent(event.Joined{Name: "ada", Player: 1})
	onEvent(event.Paused{Tick: 60, Hash: 0xbeef})
	// Output:
	// "ada" has seat 1
	// paused at 60 000000000000beef
}
