// Ownloop drives a session from its own Ebitengine loop, without package window.
//
//	go run ./examples/ownloop           host, and print an invite
//	go run ./examples/ownloop INVITE    join
//
// Each player's dot runs to where that player last clicked. Space pauses.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/world"
)

const width, height = 640, 360

// Ten ticks a second are enough, because frames are interpolated.
var game = world.Game{
	Name: "ownloop", Hz: 10,
	Setup: "CREATE TABLE dot(player_id INTEGER PRIMARY KEY, x, y, goal_x, goal_y)",
	Systems: []world.System{
		world.On("go", "UPDATE dot SET goal_x = coalesce(:x, x), goal_y = coalesce(:y, y) WHERE player_id = :player"),
		world.SQL("seat", "INSERT OR IGNORE INTO dot SELECT id, 0.0, 0.0, 60.0 * id, 180.0 FROM player"),
		world.SQL("run", "UPDATE dot SET x = x + (goal_x - x) * 0.4, y = y + (goal_y - y) * 0.4"),
	},
	Draw: []world.Drawing{world.DrawSQL(`
		SELECT 'circle' AS shape, player_id AS id, x, y, 14 AS r, iif(player_id = :player, '#ffb000', '#3ec1ff') AS color FROM dot`)},
}

// loop is the Ebitengine game. The session ticks by itself, so Update only sends and Draw only reads.
type loop struct {
	session *lockstep.Session
	frame   lockstep.Frame
}

func (l *loop) Update() error {
	select {
	case <-l.session.Done():
		return ebiten.Termination
	default:
	}
	switch pressedSpace := inpututil.IsKeyJustPressed(ebiten.KeySpace); {
	case inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft):
		x, y := ebiten.CursorPositionF()
		return l.session.Send(world.Input{Action: "go", X: x, Y: y})
	case pressedSpace && l.frame.Paused:
		return l.session.Resume()
	case pressedSpace:
		return l.session.Pause()
	}
	return nil
}

func (l *loop) Draw(screen *ebiten.Image) {
	l.session.Frame(&l.frame)
	screen.Fill(color.Gray{Y: 0x18})
	for _, dot := range l.frame.Shapes {
		vector.FillCircle(screen, float32(dot.X), float32(dot.Y), float32(dot.R), dot.Color, true)
	}
	ebitenutil.DebugPrint(screen, fmt.Sprintf("tick %d: click to run, Space to pause", l.frame.Tick))
}

func (*loop) Layout(int, int) (int, int) { return width, height }

func start(ctx context.Context, invite, listen string) (*lockstep.Session, error) {
	if invite != "" {
		return lockstep.Join(ctx, game, invite, lockstep.Options{Name: "guest"})
	}
	session, err := lockstep.Host(ctx, game, lockstep.Options{Name: "host", Listen: listen})
	if err == nil {
		fmt.Println(session.Invite())
	}
	return session, err
}

func main() {
	listen := flag.String("listen", ":7777", "the address to host on")
	flag.Parse()
	log.SetFlags(0)
	session, err := start(context.Background(), flag.Arg(0), *listen)
	if err != nil {
		log.Fatal(err)
	}
	ebiten.SetWindowTitle("ownloop")
	ebiten.SetWindowSize(width, height)
	if err := errors.Join(ebiten.RunGame(&loop{session: session}), session.Close()); err != nil {
		log.Fatal(err)
	}
}
