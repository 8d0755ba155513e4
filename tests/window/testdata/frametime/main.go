// Frametime shows 10,000 sprites, 10,000 circles and nothing, in turns. It prints the nanoseconds that a frame of each takes.
package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"log"
	"testing/fstest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/window"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

const (
	framesPerTurn, turns = 10, 15
	// warmUp is the frames of a turn that are not timed, since the GPU is still busy with the last.
	warmUp = 3

	drawing = `SELECT shape, value * 7 % 1280 AS x, value * 11 % 719 AS y, 8 AS r, 16 AS w, 16 AS h,
			iif(value % 3, 'a', 'b') AS image, value % 2 * value AS angle
		FROM generate_series(1, 10000), (SELECT 'sprite' AS shape UNION SELECT 'circle')`
)

var kinds = [...]world.ShapeKind{world.Sprite, world.Circle, world.Text}

func host(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 32, 32))); err != nil {
		return nil, err
	}
	game := world.Game{
		Name: "frametime", Draw: []world.Drawing{world.DrawSQL(drawing)},
		Assets: []asset.Asset{asset.Image("a", "a.png"), asset.Sheet("b", "a.png", 16, 16)},
		Files:  fstest.MapFS{"a.png": {Data: file.Bytes()}},
	}
	return lockstep.Host(ctx, game, lockstep.Options{Paused: true, OnEvent: onEvent})
}

func main() {
	ctx, finish := context.WithCancel(context.Background())
	defer finish()
	var frames int
	var last time.Time
	var spent [len(kinds)]time.Duration
	turn := func() int { return frames / framesPerTurn % len(kinds) }
	count := func(_ *ebiten.Image, frame *lockstep.Frame, _ ebiten.GeoM) {
		if len(frame.Shapes) == 0 {
			return
		}
		if frames%framesPerTurn >= warmUp {
			spent[turn()] += time.Since(last)
		}
		last = time.Now()
		frames++
		if frames == turns*framesPerTurn {
			finish()
		}
	}
	ebiten.SetVsyncEnabled(false)
	hasTurn := func(s world.Shape) bool { return s.Kind == kinds[turn()] }
	if err := window.Play(ctx, host, window.Options{Draw: count, Under: hasTurn}); err != nil {
		log.Print(err)
		return
	}
	const timed = time.Duration(turns / len(kinds) * (framesPerTurn - warmUp))
	fmt.Println(int64(spent[0]/timed), int64(spent[1]/timed), int64(spent[2]/timed))
}
