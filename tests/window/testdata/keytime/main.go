// Keytime is a client for sumo. For each arrow that is pressed in a bout, it prints how many frames pass until its wrestler turns.
package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/cli"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/world"
)

// The layers of sumo's drawing.
const body, head, name = 3, 4, 5

// facing is how far the head is below the body's middle; NaN outside a bout.
func facing(shapes []world.Shape) float64 {
	own := slices.IndexFunc(shapes, func(s world.Shape) bool { return s.Layer == name && s.Text == "you" })
	if own < 0 || slices.ContainsFunc(shapes, func(s world.Shape) bool { return s.Text == "Ready" }) {
		return math.NaN()
	}
	y := func(layer int) float64 {
		return shapes[slices.IndexFunc(shapes, func(s world.Shape) bool { return s.Layer == layer && s.ID == shapes[own].ID })].Y
	}
	return y(head) - y(body)
}

// stopwatch counts from the frame in which the window saw a key go down.
type stopwatch struct {
	// refresh stands in for a display of about 60 Hz, since Xvfb makes no window wait.
	refresh   <-chan time.Time
	wasDown   map[ebiten.Key]bool
	faced     float64
	pressedAt time.Time // zero unless it waits for a turn
	frames    int
}

func (w *stopwatch) draw(_ *ebiten.Image, frame *lockstep.Frame, _ ebiten.GeoM) {
	faces := facing(frame.Shapes)
	w.frames++
	for _, key := range []ebiten.Key{ebiten.KeyArrowUp, ebiten.KeyArrowDown} {
		if ebiten.IsKeyPressed(key) && !w.wasDown[key] {
			w.pressedAt, w.frames = time.Now(), 0
		}
		w.wasDown[key] = ebiten.IsKeyPressed(key)
	}
	moved := math.Abs(faces - w.faced)
	if moved > 1e-3 && w.frames > 0 && !w.pressedAt.IsZero() {
		fmt.Printf(`{"event":"turned","frames":%d,"ns":%d}`+"\n", w.frames, time.Since(w.pressedAt))
	}
	if !(moved <= 1e-3) {
		w.pressedAt = time.Time{}
	}
	w.faced = faces
	<-w.refresh
}

func main() {
	w := stopwatch{refresh: time.Tick(16700 * time.Microsecond), wasDown: map[ebiten.Key]bool{}}
	cli.App{Window: window.Options{Draw: w.draw, Over: func(world.Shape) bool { return true }}}.Client()
}
