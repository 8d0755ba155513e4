package window

import (
	"slices"
	"time"
)

const (
	maxRipples     = 32
	rippleLifetime = 450 * time.Millisecond
	rippleRadius   = 22
)

// ripple answers a click at once, since the tick that applies it is a round trip away.
type ripple struct {
	at   point
	born time.Time
}

func (a *app) acknowledge(at point) {
	a.ripples = append(a.ripples[max(len(a.ripples)+1-maxRipples, 0):], ripple{at, a.now})
}

// paintStage paints the game, and the empty strips beside it.
func (a *app) paintStage(stage box) {
	c := &a.canvas
	c.clipTo(stage)
	area := c.snap(a.camera.area)
	for _, strip := range strips(stage, area) {
		c.fill(strip, 0, backdrop)
	}
	c.clipTo(area)
	c.fill(area, 0, gameGround)
	if a.opts.Draw != nil {
		c.extend(ownBatch, 0)
	} else {
		c.shapes(a.frame.Shapes, &a.camera)
	}
	a.paintSelection()
	a.paintRipples()
	if a.status.Paused && a.status.Awaited == 0 && a.reel == nil && !a.stage.over {
		for _, side := range strips(area, area.inset(2, 2)) {
			c.fill(side, 0, faded(warning, 0.8))
		}
	}
}

// strips are the four parts of a box around an inner one. Painting them spares the pixels between.
func strips(outer, inner box) [4]box {
	top, bottom := outer.cutTop(inner.y-outer.y), outer.cutBottom(outer.bottom()-inner.bottom())
	left, right := outer.cutLeft(inner.x-outer.x), outer.cutRight(outer.right()-inner.right())
	return [4]box{top, bottom, left, right}
}

func (a *app) paintSelection() {
	picked := a.inspector.picked
	if picked == nil {
		return
	}
	const gap = 5
	for i := range a.frame.Shapes {
		if s := &a.frame.Shapes[i]; s.ID == picked.ID && s.Layer == picked.Layer && s.Kind == picked.Kind {
			if p, ok := a.camera.place(s, a.camera.world()); ok {
				b := a.camera.area.inset(-2*gap, -2*gap).overlap(a.canvas.bounds(s, p).inset(-gap, -gap))
				a.canvas.border(b, gap, 2, bright)
			}
			return
		}
	}
}

func (a *app) paintRipples() {
	a.ripples = slices.DeleteFunc(a.ripples, func(r ripple) bool { return a.now.Sub(r.born) >= rippleLifetime })
	for _, r := range a.ripples {
		left := 1 - float64(a.now.Sub(r.born))/float64(rippleLifetime)
		a.canvas.ring(r.at, rippleRadius*(1-0.7*left*left), 2, faded(playerColor(a.status.Player), left))
	}
}
