package main

import (
	"testing"

	"github.com/tickbase/tickbase/lockstep/check"
	"github.com/tickbase/tickbase/world"
)

func TestTheGameIsDeterministic(t *testing.T) {
	check.Test(t, newGame, check.Options{})
}

func TestRunningToTheCoinCollectsIt(t *testing.T) {
	w, err := world.New(t.Context(), newGame(), world.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	inputs := []world.Input{{Kind: world.Join, Player: 1, Data: "ada"}, {Player: 1, Action: "go", X: 900, Y: 200}}
	for range 120 {
		if err := w.Step(t.Context(), inputs...); err != nil {
			t.Fatal(err)
		}
		inputs = nil
	}
	var coins []int
	err = w.View(t.Context(), func(v *world.View) (err error) {
		coins, err = world.Select[int](v, "SELECT coins FROM Runner")
		return err
	})
	if err != nil || len(coins) != 1 || coins[0] != 1 {
		t.Fatalf("coins: %v, %v", coins, err)
	}
}
