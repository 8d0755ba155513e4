package lockstep_test

import (
	"context"
	"fmt"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

func Example() {
	game := world.Game{
		Name: "feast", Setup: "CREATE TABLE crumb(player, x, y)",
		Systems: []world.System{world.On("feed", "INSERT INTO crumb VALUES (:player, :x, :y)")},
	}
	ctx := context.Background()
	host, err := lockstep.Host(ctx, game, lockstep.Options{Listen: "127.0.0.1:0", Paused: true})
	if err != nil {
		panic(err)
	}
	defer host.Close()

	applied := make(chan event.Applied, 1)
	ada, err := lockstep.Join(ctx, game, host.Invite(), lockstep.Options{Name: "ada", OnEvent: func(e event.Event) {
		if e, ok := e.(event.Applied); ok {
			applied <- e
		}
	}})
	if err != nil {
		panic(err)
	}
	defer ada.Close()

	_ = ada.Send(world.Input{Action: "feed", X: 40, Y: 90})
	_ = ada.Step(1)
	fmt.Println("applied on tick", (<-applied).Tick)
	_ = host.View(ctx, func(v *world.View) error {
		rows, err := v.Query("SELECT * FROM crumb")
		fmt.Println(rows.Values)
		return err
	})
	// Output:
	// applied on tick 1
	// [[2 40 90]]
}
