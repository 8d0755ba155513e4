package gui

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/display"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

const patience = 20 * time.Second

func TestMain(m *testing.M) { testkit.Main(m) }

// diaryGame writes down its inputs, and shows one entity and one button.
var diaryGame = world.Game{
	Name: "diary", Hz: 200,
	Bindings: []world.Binding{{Key: "MouseLeft", Action: "mark"}, {Key: "Space", Action: "jump"}},
	Setup: `CREATE TABLE diary(action, x, y, data);
		CREATE TABLE "Odd ""name"(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, age);
		CREATE TABLE unrelated(other_entity_id);
		INSERT INTO entity(id, name) VALUES (7, 'ball'); INSERT INTO "Odd ""name" VALUES (7, 0); INSERT INTO unrelated VALUES (7)`,
	Systems: []world.System{
		world.SQL("write", "INSERT INTO diary SELECT action, x, y, data FROM input ORDER BY id"),
		world.SQL("age", `UPDATE "Odd ""name" SET age = age + 1`),
	},
	Draw: []world.Drawing{world.DrawSQL(`SELECT 'circle' AS shape, 7 AS id, 300 AS x, 300 AS y, 10 AS r;
		SELECT 'rect' AS shape, 0 AS x, 0 AS y, 100 AS w, 50 AS h, 1 AS screen, 'buy' AS action, 'hat' AS data`)},
}

// rig runs an app without a screen, in a window that shows a unit as a point.
type rig struct {
	*app
	t   *testing.T
	ctx context.Context
	in  input.State
}

func newRig(t *testing.T, recording *replay.Replay) *rig {
	r := &rig{app: newApp(Options{}, recording), t: t, ctx: t.Context()}
	r.in.Layout = input.USLayout
	r.window = canvas.Box{W: display.FirstAreaWidth, H: bars.TopHeight + display.FirstAreaHeight + bars.ClockRowHeight}
	r.speaker.play = noDevice
	t.Cleanup(r.workers.Wait)
	return r
}

func sessionRig(t *testing.T, start Start) *rig {
	r := newRig(t, nil)
	r.startSession(r.ctx, start)
	return r
}

func hostRig(t *testing.T, game world.Game, opts lockstep.Options) *rig {
	r := sessionRig(t, func(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
		opts.Name = "ada"
		opts.OnEvent = onEvent
		return lockstep.Host(ctx, game, opts)
	})
	r.until("the first picture", func() bool { return len(r.scene.Frame.Shapes) > 0 })
	return r
}

// tap makes a frame in which keys went down and up again.
func (r *rig) tap(keys ...ebiten.Key) {
	r.in.Pressed = keys
	r.update(r.ctx, &r.in, time.Now())
	r.in.Pressed = nil
	r.in.Wheel = 0
}

func (r *rig) clickAt(key ebiten.Key, x, y float64) {
	r.in.Pointer = canvas.Pt(x, y+bars.TopHeight)
	r.tap(key)
}

// until makes frames until something is true.
func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	refresh := time.NewTicker(2 * time.Millisecond)
	defer refresh.Stop()
	for deadline := time.Now().Add(patience); ; <-refresh.C {
		r.tap()
		if done() {
			return
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting for %s; the window shows %q", what, r.shownText())
		}
	}
}

func (r *rig) shownText() string {
	var texts []string
	for _, l := range r.ui.Labels {
		texts = append(texts, l.Text)
	}
	return strings.Join(texts, "|")
}

func (r *rig) untilShown(texts ...string) {
	r.t.Helper()
	for _, text := range texts {
		r.until(text, func() bool { return strings.Contains(r.shownText(), text) })
	}
}

// diary returns the inputs so far, once all that were sent have run.
func (r *rig) diary() string {
	r.t.Helper()
	return fmt.Sprint(r.diaryRows())
}

func (r *rig) diaryRows() [][]any {
	r.t.Helper()
	var rows world.Rows
	r.until("the inputs to run", func() (ran bool) {
		testkit.Must(r.t, r.source.View(r.ctx, func(v *world.View) (err error) {
			ran = v.Pending == 0
			rows, err = v.Query("SELECT action, round(x), round(y), data FROM diary")
			return err
		}))
		return ran
	})
	return rows.Values
}

// actions is the diary without its places. Any data follows a colon.
func (r *rig) actions() string {
	r.t.Helper()
	var actions []string
	for _, row := range r.diaryRows() {
		actions = append(actions, strings.TrimSuffix(fmt.Sprint(row[0], ":", row[3]), ":<nil>"))
	}
	return strings.Join(actions, " ")
}

// diaryRig hosts the diary with other bindings.
func diaryRig(t *testing.T, bindings ...world.Binding) *rig {
	game := diaryGame
	game.Bindings = bindings
	return hostRig(t, game, lockstep.Options{})
}

func parse(t *testing.T, source string) world.Game {
	game, err := gamefile.Parse("g.sql", []byte(source))
	testkit.Must(t, err)
	return game
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
