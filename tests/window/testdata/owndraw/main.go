// Owndraw is a client that paints every shape as a green square, and has the window paint those of the screen on top.
package main

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/cli"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/world"
)

func draw(screen *ebiten.Image, frame *lockstep.Frame, camera ebiten.GeoM) {
	screen.Fill(color.NRGBA{B: 0x80, A: 0xff})
	for _, s := range frame.Shapes {
		x, y := camera.Apply(s.X, s.Y)
		vector.FillRect(screen, float32(x)-5, float32(y)-5, 10, 10, color.NRGBA{G: 0xff, A: 0xff}, false)
	}
}

func onScreen(s world.Shape) bool { return s.Screen }

func main() { cli.App{Window: window.Options{Draw: draw, Over: onScreen}}.Client() }
