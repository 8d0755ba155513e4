package bars

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
)

// controlPatience is how long a control is assumed to be on its way before it counts as turned down.
const controlPatience = time.Second

// PresetSpeeds have a button and a key each.
var PresetSpeeds = [...]float64{1, 4, 16, 64}

// Controlled is the clock of a session or of a replay.
type Controlled interface {
	Pause() error
	Resume() error
	Step(ticks int64) error
	SetSpeed(speed float64) error
}

// Clock pauses, steps and sets the speed.
type Clock struct {
	Source Controlled
	News   *news.Feed
	now    time.Time
	// Ask is called in place of running the clock while noMajority is set: that takes more than a stray key.
	Ask        func()
	noMajority bool

	// Asked is the clock as this window last asked for it, until the status agrees or askedUntil has come.
	// The status follows a round trip later, and a second press within that time must build on the first.
	Asked      ClockSetting
	askedUntil time.Time
}

// ClockSetting is what the controls set.
type ClockSetting struct {
	Paused bool
	Speed  float64
}

// Observe takes each frame's status.
func (c *Clock) Observe(status event.Status, now time.Time) {
	c.now = now
	c.noMajority = status.NoMajority
	actual := ClockSetting{Paused: status.Paused, Speed: status.Speed}
	if c.Asked == actual || !now.Before(c.askedUntil) {
		c.Asked = actual
		c.askedUntil = time.Time{}
	}
}

// expect takes the setting that a control leads to, and the error from sending that control.
func (c *Clock) expect(setting ClockSetting, err error) {
	if err != nil {
		c.News.Report(err)
		return
	}
	c.Asked = setting
	c.askedUntil = c.now.Add(controlPatience)
}

// TogglePause pauses or resumes.
func (c *Clock) TogglePause() {
	if c.noMajority {
		c.Ask()
		return
	}
	send := c.Source.Pause
	if c.Asked.Paused {
		send = c.Source.Resume
	}
	c.expect(ClockSetting{Paused: !c.Asked.Paused, Speed: c.Asked.Speed}, send())
}

func (c *Clock) stepBy(ticks int64) {
	if c.noMajority {
		c.Ask()
		return
	}
	c.expect(ClockSetting{Paused: true, Speed: c.Asked.Speed}, c.Source.Step(ticks))
}

// SetSpeed takes the nearest speed that a clock has.
func (c *Clock) SetSpeed(speed float64) {
	speed = canvas.Clamp(speed, clock.MinSpeed, clock.MaxSpeed)
	c.expect(ClockSetting{Paused: c.Asked.Paused, Speed: speed}, c.Source.SetSpeed(speed))
}

// Step runs one tick, and pauses.
func (c *Clock) Step() { c.stepBy(1) }

// StepBack is for a replay.
func (c *Clock) StepBack() { c.stepBy(-1) }

// HalveSpeed goes by the speed that was last asked for.
func (c *Clock) HalveSpeed() { c.SetSpeed(c.Asked.Speed / 2) }

// DoubleSpeed does too.
func (c *Clock) DoubleSpeed() { c.SetSpeed(c.Asked.Speed * 2) }
