package gui

import (
	"image/color"
	"slices"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/camera"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/drawing"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

const (
	maxRipples     = 32
	rippleLifetime = 450 * time.Millisecond
	rippleRadius   = 22
)

// stage is the part of the window that shows the game.
type stage struct {
	camera  camera.Camera
	ripples []ripple
	// opts say whether the game paints itself.
	opts Options
}

// ripple is a ring that answers a click at once, since the tick that applies it is a round trip away.
type ripple struct {
	at   canvas.Point
	born time.Time
}

func (st *stage) addRipple(at canvas.Point, now time.Time) {
	if len(st.ripples) == maxRipples {
		st.ripples = st.ripples[1:]
	}
	st.ripples = append(st.ripples, ripple{at: at, born: now})
}

// paint paints the game, and the empty strips beside it. The inspected shape may be nil.
func (st *stage) paint(ui *widgets.UI, region canvas.Box, s *scene.Scene, inspected *world.Shape) {
	c := &ui.Canvas
	c.ClipTo(region)
	area := c.Snap(st.camera.Area)
	fillBetween(c, region, area, widgets.Backdrop)
	c.ClipTo(area)
	c.Fill(area, 0, widgets.GameGround)
	v := st.view(c.Ruler, s)
	if !s.Art.Awaited {
		st.paintGame(c, s.Frame.Shapes, v)
	}
	if inspected != nil {
		st.paintSelection(c, s.Frame.Shapes, v, inspected)
	}
	st.paintRipples(c, widgets.PlayerColor(s.Status.Player), s.Now)
	if s.Status.Paused && s.Status.Awaited == 0 && !s.IsReplay() && !s.Live.Over && !s.Game.Hide.Bars {
		fillBetween(c, area, area.Inset(2, 2), canvas.Faded(widgets.Warning, 0.8))
	}
}

func (st *stage) paintGame(c *canvas.Canvas, shapes []world.Shape, v drawing.View) {
	if st.opts.Draw == nil {
		drawing.Paint(c, shapes, v, st.camera.Area, nil)
		return
	}
	if st.opts.Under != nil {
		drawing.Paint(c, shapes, v, st.camera.Area, st.opts.Under)
	}
	c.Custom()
	if st.opts.Over != nil {
		drawing.Paint(c, shapes, v, st.camera.Area, st.opts.Over)
	}
}

func (st *stage) view(ruler canvas.Ruler, s *scene.Scene) drawing.View {
	return drawing.View{World: st.camera.World(), Screen: st.camera.Screen(), Art: s.Art, Ruler: ruler}
}

// fillBetween fills the four strips of a box that lie around an inner one.
func fillBetween(c *canvas.Canvas, outer, inner canvas.Box, paint color.NRGBA) {
	c.Fill(outer.CutTop(inner.Y-outer.Y), 0, paint)
	c.Fill(outer.CutBottom(outer.Bottom()-inner.Bottom()), 0, paint)
	c.Fill(outer.CutLeft(inner.X-outer.X), 0, paint)
	c.Fill(outer.CutRight(outer.Right()-inner.Right()), 0, paint)
}

// paintSelection frames the inspected shape, wherever it has moved to since it was picked.
func (st *stage) paintSelection(c *canvas.Canvas, shapes []world.Shape, v drawing.View, inspected *world.Shape) {
	const gap = 5
	i := slices.IndexFunc(shapes, func(s world.Shape) bool {
		return panels.EntityOf(&s) == panels.EntityOf(inspected) && s.ID == inspected.ID && s.Layer == inspected.Layer && s.Kind == inspected.Kind
	})
	if i < 0 {
		return
	}
	if p, ok := v.Place(&shapes[i]); ok {
		frame := v.Bounds(&p).Inset(-gap, -gap)
		limit := st.camera.Area.Inset(-2*gap, -2*gap) // a shape may be enormous
		c.Border(limit.Overlap(frame), gap, 2, widgets.Bright)
	}
}

func (st *stage) paintRipples(c *canvas.Canvas, paint color.NRGBA, now time.Time) {
	st.ripples = slices.DeleteFunc(st.ripples, func(r ripple) bool { return now.Sub(r.born) >= rippleLifetime })
	for _, r := range st.ripples {
		lifeLeft := 1 - float64(now.Sub(r.born))/float64(rippleLifetime)
		c.Ring(r.at, rippleRadius*(1-0.7*lifeLeft*lifeLeft), 2, canvas.Faded(paint, lifeLeft))
	}
}
