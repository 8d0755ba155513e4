package present_test

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/predict"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
)

const period = 100 * time.Millisecond

// easel paints a game of ten ticks a second, in virtual time.
type easel struct {
	*testing.T
	w       *world.World
	painter present.Painter
	viewer  present.Viewer
	drawn   int
}

func withEasel(t *testing.T, draw func(*world.View) ([]world.Shape, error), test func(*easel)) {
	synctest.Test(t, func(t *testing.T) {
		e := &easel{T: t, viewer: present.Viewer{Speed: 1}}
		counted := world.DrawGo(func(v *world.View) ([]world.Shape, error) {
			e.drawn++
			return draw(v)
		})
		var err error
		e.w, err = world.New(t.Context(), world.Game{Name: "g", Hz: 10, Draw: []world.Drawing{counted}}, world.Options{})
		testkit.Must(t, err)
		defer e.w.Close()
		test(e)
	})
}

func (e *easel) tick(count int) {
	for range count {
		testkit.Must(e, e.w.Step(e.Context()))
	}
	e.viewer.RanAt = time.Now()
}

func (e *easel) paint() (time.Duration, error) {
	painted := e.painter.Paint(e.Context(), e.w, e.viewer, time.Now())
	return painted.Rest, painted.Err
}

// xs asks for a frame, and lists where its shapes are.
func (e *easel) xs() string {
	var frame present.Frame
	e.painter.Frame(&frame)
	var xs []float64
	for _, s := range frame.Shapes {
		xs = append(xs, s.X)
	}
	return fmt.Sprint(xs)
}

func (e *easel) show() {
	e.xs()
	_, err := e.paint()
	testkit.Must(e, err)
}

func TestShapesWithAnIDMoveBetweenTicksInAnyOrder(t *testing.T) {
	draw := func(v *world.View) ([]world.Shape, error) {
		x := float64(10 * v.Tick)
		if v.Tick%2 == 0 {
			return []world.Shape{{ID: 1, X: x}, {ID: 2, X: 100 + x}, {X: 200 + x}}, nil
		}
		return []world.Shape{{ID: 2, X: 100 + x}, {ID: 1, X: x}, {X: 200 + x}}, nil
	}
	withEasel(t, draw, func(e *easel) {
		e.show()
		e.tick(1)
		e.show()
		time.Sleep(period / 2)
		testkit.Equal(e, "halfway", e.xs(), "[105 5 210]")
		time.Sleep(period)
		testkit.Equal(e, "after the tick's time", e.xs(), "[110 10 210]")
		e.tick(3)
		e.show()
		testkit.Equal(e, "after a jump", e.xs(), "[40 140 240]")
	})
}

func TestAGameIsDrawnOnlyWhenAskedAndChanged(t *testing.T) {
	draw := func(v *world.View) ([]world.Shape, error) { return []world.Shape{{X: v.PointerX}}, nil }
	withEasel(t, draw, func(e *easel) {
		_, _ = e.paint()
		testkit.Equal(e, "drawings before anyone asks", e.drawn, 0)
		e.show()
		e.show()
		testkit.Equal(e, "drawings of one scene", e.drawn, 1)
		e.painter.Point(present.Point{X: 7})
		e.show()
		testkit.Equal(e, "after the pointer has moved", e.xs(), "[7]")
	})
}

func TestASlowDrawingRestsAndLongerInALiveFastForward(t *testing.T) {
	const took = 30 * time.Millisecond
	draw := func(*world.View) ([]world.Shape, error) {
		time.Sleep(took)
		return nil, nil
	}
	for viewer, want := range map[*present.Viewer]time.Duration{
		{Speed: 1}:                   took,
		{Speed: 64}:                  4 * took,
		{Speed: 64, Replaying: true}: took,
	} {
		withEasel(t, draw, func(e *easel) {
			e.viewer = *viewer
			e.show()
			e.tick(1)
			e.xs()
			rest, _ := e.paint()
			testkit.Equal(e, "the rest", rest, want)
			testkit.Equal(e, "drawings while resting", e.drawn, 1)
			time.Sleep(rest)
			e.show()
			testkit.Equal(e, "drawings after it", e.drawn, 2)
		})
	}
}

func TestAFailedDrawingReachesBothSides(t *testing.T) {
	withEasel(t, func(*world.View) ([]world.Shape, error) { return nil, errors.New("no ink") }, func(e *easel) {
		var frame present.Frame
		testkit.Equal(e, "the first call asks", e.painter.Frame(&frame), true)
		testkit.Equal(e, "the second call asks", e.painter.Frame(&frame), false)
		_, err := e.paint()
		testkit.ErrorHas(e, err, "no ink")
		e.painter.Frame(&frame)
		testkit.ErrorHas(e, frame.Err, "no ink")
	})
}

func TestOnlyALiveDrawingSeesAlpha(t *testing.T) {
	draw := func(v *world.View) ([]world.Shape, error) { return []world.Shape{{X: v.Alpha}}, nil }
	for replaying, want := range map[bool]string{false: "[0.25]", true: "[0]"} {
		withEasel(t, draw, func(e *easel) {
			e.viewer.Replaying = replaying
			e.tick(1)
			time.Sleep(period / 4)
			e.show()
			testkit.Equal(e, "alpha", e.xs(), want)
		})
	}
}

func TestAPeerThatStopsAskingForFramesTellsOfNoPrediction(t *testing.T) {
	withEasel(t, func(*world.View) ([]world.Shape, error) { return nil, nil }, func(e *easel) {
		e.tick(1)
		e.viewer.Outlook = predict.Outlook{Tick: 1, Period: period, NextAt: time.Now().Add(period), Delay: 3 * period, Last: 10}
		e.viewer.Forecast = func() predict.Forecast { return predict.Forecast{Logged: make([][]world.Input, 1)} }
		e.xs()
		_, err := e.paint()
		testkit.Must(e, err)
		for range 30 { // the picture stands, but it is still shown
			time.Sleep(period)
			e.xs()
		}
		testkit.Equal(e, "the reach", e.painter.Prediction(time.Now()).Reach, 3)
		time.Sleep(2 * time.Second)
		testkit.Equal(e, "without frames", e.painter.Prediction(time.Now()), event.Prediction{})
	})
}
