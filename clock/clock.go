package clock

import (
	"errors"
	"fmt"
	"math"
	"time"
)

// The limits of a clock.
const (
	MaxHz    = 1000
	MinSpeed = 0.1
	MaxSpeed = 64
	// MaxOwed is the most ticks that a clock owes at once. It forgets the rest,
	// so an overloaded game slows down and a suspended one wakes without a burst.
	MaxOwed = 64
	// MaxStep is the most ticks that one call to Step may ask for.
	MaxStep = 1_000_000_000
)

// ErrRange is wrapped by every error about a rate, speed or step count.
var ErrRange = errors.New("out of range")

const (
	speedScale = 1000
	// unitsPerTick counts nanoseconds × hz × thousandths of speed, so that
	// every rate is a whole number and no remainder is ever lost.
	unitsPerTick = int64(time.Second) * speedScale
	// never is the last tick of a clock with no pause ahead.
	never = math.MaxInt64
)

// Clock counts fixed-length ticks. It is not safe for concurrent use.
type Clock struct {
	hz    int64
	speed int64 // in thousandths
	tick  int64
	until int64 // the last tick to run
	owed  int
	units int64 // progress toward the next owed tick
}

// New returns a clock of hz ticks a second, running at 1x from tick 0.
func New(hz int) (*Clock, error) {
	if hz < 1 || hz > MaxHz {
		return nil, fmt.Errorf("rate %d is %w: use 1 to %d ticks a second", hz, ErrRange, MaxHz)
	}
	return &Clock{hz: int64(hz), speed: speedScale, until: never}, nil
}

// CheckSpeed returns the error that [Clock.SetSpeed] would.
func CheckSpeed(speed float64) error {
	if speed >= MinSpeed && speed <= MaxSpeed {
		return nil
	}
	return fmt.Errorf("speed %v is %w: use %v to %v", speed, ErrRange, MinSpeed, MaxSpeed)
}

// CheckStep returns the error that [Clock.Step] would.
func CheckStep(ticks int64) error {
	if ticks >= 1 && ticks <= MaxStep {
		return nil
	}
	return fmt.Errorf("step %d is %w: use 1 to %d ticks", ticks, ErrRange, MaxStep)
}

// Seconds is the simulated time that ticks take at hz.
func Seconds(ticks int64, hz int) float64 { return float64(ticks) / float64(hz) }

// Period is the real time between two ticks, at hz and a speed.
func Period(hz int, speed float64) time.Duration {
	return time.Duration(float64(time.Second) / (float64(hz) * speed))
}

// Advance lets real time pass and returns how many ticks are now owed.
// Take them with [Clock.Next]. Time that runs backward counts as none.
func (c *Clock) Advance(elapsed time.Duration) int {
	if c.Paused() || elapsed <= 0 {
		return c.owed
	}
	rate := c.hz * c.speed
	enough := (MaxOwed+1)*unitsPerTick/rate + 1 // more would be forgotten, and could overflow
	c.units += min(int64(elapsed), enough) * rate
	c.owed = int(min(int64(c.owed)+c.units/unitsPerTick, MaxOwed, c.until-c.tick))
	c.units %= unitsPerTick
	return c.owed
}

// Next takes one owed tick, and reports whether there was one.
func (c *Clock) Next() bool {
	if c.owed == 0 {
		return false
	}
	c.owed--
	c.tick++
	return true
}

// UntilNext is the real time until a tick is owed. It is false while paused.
func (c *Clock) UntilNext() (time.Duration, bool) {
	if c.owed > 0 || c.Paused() {
		return 0, !c.Paused()
	}
	rate := c.hz * c.speed
	return time.Duration((unitsPerTick - c.units + rate - 1) / rate), true
}

// Pause stops the clock at the current tick.
func (c *Clock) Pause() {
	c.until = c.tick
	c.owed = 0
}

// Resume lets the clock run without end.
func (c *Clock) Resume() { c.until = never }

// Step runs that many more ticks at the current speed and then pauses. Steps
// add up. From a pause, the first tick is owed at once.
func (c *Clock) Step(ticks int64) error {
	if err := CheckStep(ticks); err != nil {
		return err
	}
	if c.Paused() {
		c.owed, c.units = 1, 0
	}
	if c.until == never {
		c.until = c.tick
	}
	c.until += ticks
	c.owed = int(min(int64(c.owed), c.until-c.tick))
	return nil
}

// SetSpeed sets how many simulated seconds pass in a real one, to the nearest
// thousandth. A backlog from the old speed is forgotten.
func (c *Clock) SetSpeed(speed float64) error {
	if err := CheckSpeed(speed); err != nil {
		return err
	}
	c.speed = int64(math.Round(speed * speedScale))
	c.owed = min(c.owed, 1)
	return nil
}

// PauseAt moves the clock to a tick and pauses it there.
func (c *Clock) PauseAt(tick int64) {
	c.tick, c.units = tick, 0
	c.Pause()
}

// Tick is the number of the last tick taken.
func (c *Clock) Tick() int64 { return c.tick }

// Until is the last tick that will run. It is false while no pause is ahead.
func (c *Clock) Until() (int64, bool) { return c.until, c.until != never }

// Time is the simulated time in seconds. It is computed, so it cannot drift.
func (c *Clock) Time() float64 { return Seconds(c.tick, int(c.hz)) }

// Alpha is the way from the last tick to the next, in [0, 1).
func (c *Clock) Alpha() float64 { return float64(c.units) / float64(unitsPerTick) }

// Speed is the speed last set.
func (c *Clock) Speed() float64 { return float64(c.speed) / speedScale }

// Paused reports whether the clock has reached a pause or the end of a step.
func (c *Clock) Paused() bool { return c.tick >= c.until }
