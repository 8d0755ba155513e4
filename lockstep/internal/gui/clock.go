package gui

import (
	"time"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
)

// controlPatience is how long a control is assumed to be on its way before it counts as turned down.
const controlPatience = time.Second

var presetSpeeds = [...]float64{1, 4, 16, 64}

// clockControls pauses, steps and sets the speed.
type clockControls struct {
	source source
	news   *news
	now    time.Time
	// ask is called in place of running the clock while noMajority is set: that takes more than a stray key.
	ask        func()
	noMajority bool

	// asked is the clock as this window last asked for it, until the status agrees or askedUntil has come.
	// The status follows a round trip later, and a second press within that time must build on the first.
	asked      clockSetting
	askedUntil time.Time
}

type clockSetting struct {
	paused bool
	speed  float64
}

func (c *clockControls) observe(status event.Status, now time.Time) {
	c.now = now
	c.noMajority = status.NoMajority
	actual := clockSetting{paused: status.Paused, speed: status.Speed}
	if c.asked == actual || !now.Before(c.askedUntil) {
		c.asked = actual
		c.askedUntil = time.Time{}
	}
}

// expect takes the setting that a control leads to, and the error from sending that control.
func (c *clockControls) expect(setting clockSetting, err error) {
	if err != nil {
		c.news.report(err)
		return
	}
	c.asked = setting
	c.askedUntil = c.now.Add(controlPatience)
}

func (c *clockControls) togglePause() {
	if c.noMajority {
		c.ask()
		return
	}
	send := c.source.Pause
	if c.asked.paused {
		send = c.source.Resume
	}
	c.expect(clockSetting{paused: !c.asked.paused, speed: c.asked.speed}, send())
}

func (c *clockControls) stepBy(ticks int64) {
	if c.noMajority {
		c.ask()
		return
	}
	c.expect(clockSetting{paused: true, speed: c.asked.speed}, c.source.Step(ticks))
}

func (c *clockControls) setSpeed(speed float64) {
	speed = canvas.Clamp(speed, clock.MinSpeed, clock.MaxSpeed)
	c.expect(clockSetting{paused: c.asked.paused, speed: speed}, c.source.SetSpeed(speed))
}

func (c *clockControls) step()        { c.stepBy(1) }
func (c *clockControls) stepBack()    { c.stepBy(-1) }
func (c *clockControls) halveSpeed()  { c.setSpeed(c.asked.speed / 2) }
func (c *clockControls) doubleSpeed() { c.setSpeed(c.asked.speed * 2) }
