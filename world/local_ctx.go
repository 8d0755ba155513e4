package world

import (
	"cmp"
	"slices"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// LocalCtx is what a frame system or a UI in Go can do. It reads the world as a [View] does, and can change only its own peer:
// the rest it asks for. If the function fails, nothing that it did or asked for happens. It is valid until that returns.
type LocalCtx struct {
	*View
	// Dt is the real time since the last frame, in seconds. It is 0 in a UI.
	Dt float64
	// Input is the one that a UI answers.
	Input Input

	effects Effects
}

func newLocalCtx(v *View, section localSection) *LocalCtx {
	c := &LocalCtx{View: v, Dt: section.dt}
	v.writesLocal, v.named = true, c.frameParam
	if section.input != nil {
		c.Input, v.named = *section.input, c.uiParam
	}
	return c
}

func (c *LocalCtx) frameParam(name string, args *sqlite.Values) (sqlite.Cell, bool) {
	if name == ":dt" {
		return sqlite.FloatCell(c.Dt), true
	}
	return c.param(name, args)
}

func (c *LocalCtx) uiParam(name string, args *sqlite.Values) (sqlite.Cell, bool) {
	if cell, found := c.param(name, args); found {
		return cell, true
	}
	return c.Input.param(name, args)
}

func (c *LocalCtx) perform(section localSection) error {
	if section.run == nil {
		return c.w.blame(section.name, c.Exec(section.sql))
	}
	return callGo(section.name, func() error {
		err := section.run(c)
		return cmp.Or(c.w.store.Stopped(), err, c.fatal)
	})
}

// Exec runs SQL that reads the world and writes the database local. Parameters are as for [Ctx.Exec].
func (c *LocalCtx) Exec(sql string, args ...any) error { return c.query(sql, args, nil, nil) }

// Down reports whether a key that is bound to the action is down on this peer.
func (c *LocalCtx) Down(action string) bool {
	return slices.ContainsFunc(c.local.down, func(h hold) bool { return h.action == action })
}

// Camera is where the view is.
func (c *LocalCtx) Camera() Camera { return c.local.sight.camera(c.w.game) }

// SetCamera moves the view, as far as the game's map allows. A Zoom of 0 leaves the zoom as it is.
func (c *LocalCtx) SetCamera(to Camera) error {
	if err := c.Exec("UPDATE local.camera SET x = ?, y = ?, zoom = ?", to.X, to.Y, cmp.Or(to.Zoom, c.Camera().Zoom)); err != nil {
		return err
	}
	err := c.local.readCamera()
	c.local.sight.show(c.View)
	return err
}

// Send gives an input to the host, and never to the game's UI. A peer without a seat sends nothing.
func (c *LocalCtx) Send(in Input) { c.effects.Inputs = append(c.effects.Inputs, in) }

// Play starts a sound at once.
func (c *LocalCtx) Play(sound Sound) { c.effects.Sounds = append(c.effects.Sounds, sound) }

// Pause stops the clock, of a session or a replay.
func (c *LocalCtx) Pause() { c.control(Control{Command: "pause"}) }

// Resume lifts a pause.
func (c *LocalCtx) Resume() { c.control(Control{Command: "resume"}) }

// Step runs that many more ticks, and then pauses.
func (c *LocalCtx) Step(ticks int64) { c.control(Control{Command: "step", Value: float64(ticks)}) }

// SetSpeed asks for a speed from 0.1 to 64.
func (c *LocalCtx) SetSpeed(speed float64) { c.control(Control{Command: "speed", Value: speed}) }

func (c *LocalCtx) control(change Control) { c.effects.Controls = append(c.effects.Controls, change) }
