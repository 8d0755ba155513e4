package panels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

const (
	inspectEvery = 200 * time.Millisecond
	// restFactor keeps a slow look-up from taking more than a tenth of the simulation's time.
	restFactor           = 9
	inspectorTitleHeight = 40
)

// inspector reads one entity's rows on a goroutine of its own, since a query waits for the tick.
type inspector struct {
	// picked belongs to the window's goroutine. The other fields are shared with run.
	picked *world.Shape

	entity atomic.Int64 // 0 for none
	found  atomic.Pointer[inspection]
	wake   chan struct{}
}

// inspection is the result of reading an entity once.
type inspection struct {
	entity int64
	lines  []entityLine
	err    error
}

func newInspector() *inspector { return &inspector{wake: make(chan struct{}, 1)} }

// EntityOf is what the inspector shows for a shape, or 0 for nothing.
func EntityOf(shape *world.Shape) int64 {
	if shape.NoEntity {
		return 0
	}
	return cmp.Or(shape.Entity, shape.ID)
}

// pick takes nil to stop inspecting.
func (in *inspector) pick(shape *world.Shape) {
	in.picked = shape
	if shape == nil {
		in.entity.Store(0)
		return
	}
	in.entity.Store(EntityOf(shape))
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

// latest is nil until the picked entity has been read.
func (in *inspector) latest() *inspection {
	if found := in.found.Load(); found != nil && found.entity == in.entity.Load() {
		return found
	}
	return nil
}

func (in *inspector) run(ctx context.Context, view View, errEnded error) {
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-in.wake:
		case <-again:
		}
		found := &inspection{entity: in.entity.Load()}
		if found.entity == 0 {
			continue
		}
		var took time.Duration
		found.err = view(ctx, func(v *world.View) (err error) {
			start := time.Now()
			found.lines, err = readEntity(v, found.entity)
			took = time.Since(start)
			return err
		})
		if !errors.Is(found.err, errEnded) || in.latest() == nil { // the last rows outlive the session
			in.found.Store(found)
		}
		again = time.After(max(inspectEvery, restFactor*took))
	}
}

func (in *inspector) paint(rows *column) {
	in.paintTitle(rows)
	found := in.latest()
	switch {
	case found == nil:
		return
	case found.err != nil:
		rows.note(format.Sentence(found.err.Error()), widgets.Danger)
	case len(found.lines) == 0:
		rows.note("No rows: the entity is gone, or the shape's id is not an entity's.", widgets.Muted)
	}
	for _, line := range found.lines {
		if line.heading {
			rows.band(line.name, line.value)
		} else {
			rows.pair(line.name, line.value)
		}
	}
}

func (in *inspector) paintTitle(rows *column) {
	const dotRadius = 6
	rows.skip(widgets.Gap)
	row, _ := rows.next(inspectorTitleHeight)
	if row.Y >= rows.view.Y { // a hotspot is not clipped, and would take clicks outside the panel
		rows.ui.CloseButton(&row, func() { in.pick(nil) })
	}
	dot := row.CutLeft(3 * dotRadius)
	rows.ui.Circle(canvas.Pt(dot.X+dotRadius, dot.Centre().Y), dotRadius, in.picked.Color)
	title := "Shape" // its id was made from a text, which gives a negative number
	if entity := EntityOf(in.picked); entity > 0 {
		title = fmt.Sprintf("Entity %d", entity)
	}
	rows.ui.Write(&row, title, widgets.NameText, widgets.Bright)
}
