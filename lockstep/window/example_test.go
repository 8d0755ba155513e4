package window_test

import (
	"context"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/world"
)

var dots = world.Game{
	Name:     "dots",
	Bindings: []world.Binding{{Key: "MouseLeft", Action: "dot"}},
	Setup:    "CREATE TABLE dot(x, y)",
	Systems:  []world.System{world.On("dot", "INSERT INTO dot VALUES (:x, :y)")},
	Draw:     []world.Drawing{world.DrawSQL("SELECT 'circle' AS shape, x, y, 8 AS r FROM dot")},
}

func hostDots(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
	return lockstep.Host(ctx, dots, lockstep.Options{Name: "ada", OnEvent: onEvent})
}

func ExamplePlay() {
	if err := window.Play(context.Background(), hostDots, window.Options{}); err != nil {
		log.Fatal(err)
	}
}

// A game can paint its shapes in its own way, here as squares.
func ExampleOptions() {
	draw := func(screen *ebiten.Image, frame *lockstep.Frame, camera ebiten.GeoM) {
		for _, s := range frame.Shapes {
			left, top := camera.Apply(s.X-s.R, s.Y-s.R)
			right, bottom := camera.Apply(s.X+s.R, s.Y+s.R)
			vector.FillRect(screen, float32(left), float32(top), float32(right-left), float32(bottom-top), s.Color, true)
		}
	}
	if err := window.Play(context.Background(), hostDots, window.Options{Draw: draw}); err != nil {
		log.Fatal(err)
	}
}
