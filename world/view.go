package world

import (
	"context"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

// View is a read-only look at a world between two ticks, for drawing, bots and
// queries. It is valid, on one goroutine, until the function that got it returns.
type View struct {
	Tick int64
	// Time is the simulated time in seconds.
	Time float64

	// A session fills in the rest.

	// Alpha is the way to the next tick, in [0, 1).
	Alpha  float64
	Paused bool
	Speed  float64
	// Player is this peer's player, or 0 without a seat.
	Player             int
	PointerX, PointerY float64
	// ScreenX and ScreenY are the pointer too, in the units of shapes that ignore pan and zoom.
	ScreenX, ScreenY float64
	// ViewX, ViewY, ViewW and ViewH are the part of the world that shows, from its top left.
	// Unless a window says otherwise, that is [Game.FirstView].
	ViewX, ViewY, ViewW, ViewH float64
	// Pending counts this peer's inputs that are not yet applied.
	Pending int

	scope
	stream sqlite.Stream
}

// View lets a function read the world, within the limits of a query. Its database local is as a new peer's.
func (w *World) View(ctx context.Context, read func(*View) error) error {
	return w.own.View(ctx, w, read)
}

func (w *World) bounded(ctx context.Context, v *View, read func(*View) error) error {
	defer v.expire()
	return w.store.Bounded(ctx, w.limits.query(), func() error { return read(v) })
}

// newView makes one that cannot see local.
func (w *World) newView() *View {
	v := &View{Tick: w.tick, Time: clock.Seconds(w.tick, w.game.Hz), Speed: 1, ViewW: float64(w.game.Width), ViewH: float64(w.game.Height)}
	v.scope = scope{w: w, readOnly: true, named: v.param}
	v.stream = w.enter(queryName, w.tick, 1)
	return v
}

func (v *View) param(name string, _ *sqlite.Values) (sqlite.Cell, bool) {
	switch name {
	case ":player":
		return sqlite.IntCell(int64(v.Player)), true
	case ":pending":
		return sqlite.IntCell(int64(v.Pending)), true
	case ":pointer_x":
		return sqlite.FloatCell(v.PointerX), true
	case ":pointer_y":
		return sqlite.FloatCell(v.PointerY), true
	case ":screen_x":
		return sqlite.FloatCell(v.ScreenX), true
	case ":screen_y":
		return sqlite.FloatCell(v.ScreenY), true
	case ":paused":
		return sqlite.BoolCell(v.Paused), true
	case ":speed":
		return sqlite.FloatCell(v.Speed), true
	case ":view_x":
		return sqlite.FloatCell(v.ViewX), true
	case ":view_y":
		return sqlite.FloatCell(v.ViewY), true
	case ":view_w":
		return sqlite.FloatCell(v.ViewW), true
	case ":view_h":
		return sqlite.FloatCell(v.ViewH), true
	}
	return sqlite.Cell{}, false
}

// Rand is as [Ctx.Rand]. It uses up nothing that systems draw on.
func (v *View) Rand(keys ...any) float64 { return rand(v.stream, keys) }

// Rows is the result of a query whose columns are not known in advance.
type Rows struct {
	Columns []string
	// Values holds nil, int64, float64, string and []byte.
	Values [][]any
}

// Query runs read-only SQL and returns the rows of its last statement.
// Where the columns are known, [Select] is simpler and faster.
func (v *View) Query(sql string, args ...any) (Rows, error) {
	var result Rows
	err := v.query(sql, args, &v.w.rows, func(st *store.Statement) error {
		result = Rows{Columns: append([]string(nil), st.Columns...), Values: v.w.rows.Values()}
		return nil
	})
	return result, err
}
