package clock_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func newClock(t rapid.TB, hz int, speed float64) *clock.Clock {
	c, err := clock.New(hz)
	if err == nil {
		err = c.SetSpeed(speed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func run(c *clock.Clock, elapsed time.Duration) (ticks int) {
	for c.Advance(elapsed); c.Next(); {
		ticks++
	}
	return ticks
}

func TestTicksDoNotDependOnSlicing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hz, milli := rapid.Int64Range(1, clock.MaxHz).Draw(t, "hz"), rapid.Int64Range(100, 64000).Draw(t, "speed")
		c := newClock(t, int(hz), float64(milli)/1000)
		var total int64
		for _, slice := range rapid.SliceOf(rapid.Int64Range(0, 63e12/(hz*milli))).Draw(t, "slices") {
			total += slice
			run(c, time.Duration(slice))
			if a := c.Alpha(); a < 0 || a >= 1 {
				t.Fatalf("alpha %v", a)
			}
		}
		want := new(big.Int).Mul(big.NewInt(total), big.NewInt(hz*milli))
		want.Div(want, big.NewInt(1e12))
		if c.Tick() != want.Int64() {
			t.Fatalf("ran %d ticks, want %v", c.Tick(), want)
		}
	})
}

func TestAYearShowsNoDrift(t *testing.T) {
	const year, slice = 365 * 24 * time.Hour, 999_999_937 * time.Nanosecond
	c := newClock(t, 7, 1)
	for left := year; left > 0; left -= 9 * slice {
		run(c, min(left, 9*slice))
	}
	if c.Tick() != 7*int64(year.Seconds()) || c.Time() != year.Seconds() || c.Alpha() != 0 {
		t.Fatalf("tick %d, time %v, alpha %v", c.Tick(), c.Time(), c.Alpha())
	}
}

func TestAClockJumpSkipsNoTickAndBringsNoBurst(t *testing.T) {
	for _, jump := range []time.Duration{time.Hour, math.MaxInt64} {
		c := newClock(t, 1000, 64)
		if got := run(c, jump); got != clock.MaxOwed || c.Tick() != clock.MaxOwed {
			t.Fatalf("a jump of %v ran %d ticks, to tick %d", jump, got, c.Tick())
		}
		if got := run(c, -jump) + run(c, 0); got != 0 {
			t.Fatalf("%d ticks of backlog", got)
		}
	}
}

func TestSlowingDownForgetsTheBacklog(t *testing.T) {
	c := newClock(t, 60, 64)
	c.Advance(time.Second)
	testkit.Must(t, c.SetSpeed(1))
	if got := run(c, 0); got != 1 {
		t.Fatalf("%d ticks ran at once", got)
	}
}

func TestPauseStepResume(t *testing.T) {
	c := newClock(t, 10, 1)
	c.Advance(time.Second)
	c.Next()
	c.Pause()
	if _, running := c.UntilNext(); running || run(c, time.Second) != 0 || !c.Paused() {
		t.Fatal("ran while paused")
	}
	testkit.Must(t, errors.Join(c.Step(2), c.Step(3)))
	if first, rest := run(c, 0), run(c, time.Minute); first != 1 || rest != 4 || !c.Paused() {
		t.Fatalf("steps ran %d at once and %d later", first, rest)
	}
	c.Resume()
	if wait, _ := c.UntilNext(); run(c, wait-1) != 0 || run(c, 1) != 1 || c.Tick() != 7 {
		t.Fatalf("the tick after a wait of %v is %d", wait, c.Tick())
	}
}

func TestPeriodIsHowLongAClockWaitsForATick(t *testing.T) {
	testkit.Equal(t, "period", clock.Period(50, 2), 10*time.Millisecond)
	rapid.Check(t, func(t *rapid.T) {
		hz := rapid.IntRange(1, clock.MaxHz).Draw(t, "hz")
		speed := float64(rapid.IntRange(100, 64000).Draw(t, "speed")) / 1000
		wait, _ := newClock(t, hz, speed).UntilNext()
		if period := clock.Period(hz, speed); (wait - period).Abs() > time.Nanosecond {
			t.Fatalf("a period of %v, but a wait of %v", period, wait)
		}
	})
}

func TestBadValuesAreErrors(t *testing.T) {
	c := newClock(t, 60, 2)
	var errs []error
	for _, n := range []int{0, -1, clock.MaxInterval + 1} {
		_, rate := clock.New(n)
		_, interval := clock.Spread(n)
		errs = append(errs, rate, interval, c.Step(int64(n)))
	}
	for _, speed := range []float64{0, -1, 0.09, 64.1, math.NaN(), math.Inf(1)} {
		errs = append(errs, c.SetSpeed(speed))
	}
	for i, err := range errs {
		if !errors.Is(err, clock.ErrRange) {
			t.Errorf("case %d: %v", i, err)
		}
	}
	if c.Speed() != 2 {
		t.Errorf("speed changed to %v", c.Speed())
	}
}

func TestEachEntityGetsOneTurnInNRuns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		every, n := rapid.IntRange(1, 40).Draw(t, "every"), rapid.IntRange(1, 40).Draw(t, "n")
		id, start := rapid.Int64().Draw(t, "id"), rapid.Int64Range(0, 1e12).Draw(t, "start")
		schedules, _ := clock.Spread(every, every, every)
		for _, s := range schedules {
			runs, turns := 0, 0
			for tick := start; tick < start+int64(every*n); tick++ {
				if turn, _ := s.Turn(tick, n); s.Due(tick) {
					runs++
					if turn.Has(id) {
						turns++
					}
				}
			}
			if runs != n || turns != 1 {
				t.Fatalf("%d turns in %d runs", turns, runs)
			}
		}
	})
}

func ExampleSpread() {
	schedules, _ := clock.Spread(10, 1, 10)
	fmt.Println(schedules[0].Due(20), schedules[2].Due(20), schedules[2].Due(21), schedules[2].Dt(20))
	// Output: true false true 0.5
}

func ExampleClock() {
	c, _ := clock.New(10)
	for c.Advance(250 * time.Millisecond); c.Next(); {
		fmt.Println("tick", c.Tick())
	}
	fmt.Println("alpha", c.Alpha())
	// Output:
	// tick 1
	// tick 2
	// alpha 0.5
}
