package present_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/predict"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/gamefile"
)

// These run at 60 Hz in real time, since work that follows a sleep is slower. The delay is that of a round trip of 150 ms, with its buffer.
const (
	tickPeriod = time.Second / 60
	delay      = 158 * time.Millisecond
	fullReach  = int64(delay/tickPeriod) + 1 // a picture is made for the next frame
)

// studio is one peer's world and painter.
type studio struct {
	b       *testing.B
	w       *world.World
	painter present.Painter
	frame   present.Frame
	nextAt  time.Time
}

func newStudio(b *testing.B, game world.Game) *studio {
	w, err := world.New(b.Context(), game, world.Options{})
	testkit.Must(b, err)
	w.History().Keep(256 << 20)
	for player := 1; player <= 4; player++ {
		testkit.Must(b, w.Step(b.Context(), world.Input{Kind: world.Join, Player: player, Data: fmt.Sprint("p", player)}))
	}
	return &studio{b: b, w: w}
}

// turn runs a tick and makes a picture, and returns the time of both.
func (s *studio) turn(predicts bool) time.Duration {
	time.Sleep(time.Until(s.nextAt))
	now := time.Now()
	s.nextAt = now.Add(tickPeriod)
	testkit.Must(s.b, s.w.Step(s.b.Context()))
	s.w.History().ForgetBefore(s.w.Tick() - 2*fullReach)
	viewer := present.Viewer{Speed: 1, Player: 1, RanAt: now, TickTook: time.Since(now)}
	if predicts {
		viewer.Outlook = predict.Outlook{Tick: s.w.Tick(), Period: tickPeriod, NextAt: s.nextAt, Delay: delay, Last: s.w.Tick() + 2*fullReach}
		viewer.Forecast = func() predict.Forecast { return predict.Forecast{Logged: make([][]world.Input, 1)} }
	}
	s.painter.Frame(&s.frame)
	testkit.Must(s.b, s.painter.Paint(s.b.Context(), s.w, viewer, now).Err)
	return time.Since(now)
}

func BenchmarkAFrameOfSumoWithPrediction(b *testing.B) {
	game, err := gamefile.Load("../../../examples/sumo/sumo.sql")
	testkit.Must(b, err)
	with, without := newStudio(b, game), newStudio(b, game)
	defer with.w.Close()
	defer without.w.Close()
	testkit.Compare(b, 1, "frame", func() time.Duration { return with.turn(true) }, func() time.Duration { return without.turn(false) })
	b.ReportMetric(float64(with.painter.Prediction(time.Now()).Reach), "ticks-of-reach")
}

// crowd moves every entity on every tick, and draws 200.
func crowd(table string, count int) world.Game {
	return world.Game{
		Name: "crowd",
		Setup: fmt.Sprintf(`%s; INSERT INTO entity(id) SELECT value FROM generate_series(1, %d);
			INSERT INTO Body SELECT id, rand(id, 1), rand(id, 2), rand(id, 3), rand(id, 4) FROM entity`, table, count),
		Systems: []world.System{world.SQL("move", "UPDATE Body SET x = x + vx * delta, y = y + vy * delta FROM time")},
		Draw:    []world.Drawing{world.DrawSQL("SELECT 'circle' AS shape, entity_id AS id, x, y FROM Body WHERE entity_id <= 200")},
	}
}

// keepsItsReach wants that of 95% of three seconds' pictures.
func keepsItsReach(b *testing.B, game world.Game) bool {
	const pictures = 180
	s := newStudio(b, game)
	defer s.w.Close()
	short := 0
	for i := 0; i < pictures && short <= pictures/20; i++ {
		s.turn(true)
		if s.painter.Prediction(time.Now()).Reach < fullReach {
			short++
		}
	}
	return short <= pictures/20
}

func BenchmarkTheLargestWorldWithItsFullReach(b *testing.B) {
	for _, kind := range []struct{ name, table string }{
		{name: "ordinary", table: "CREATE TABLE Body(entity_id INTEGER PRIMARY KEY, x REAL, y REAL, vx REAL, vy REAL)"},
		{name: "component", table: "CREATE VIRTUAL TABLE Body USING component(x REAL, y REAL, vx REAL, vy REAL)"},
	} {
		b.Run(kind.name, func(b *testing.B) {
			largest := 0
			for b.Loop() {
				largest = 0
				for count := 250; keepsItsReach(b, crowd(kind.table, count)); count *= 2 {
					largest = count
				}
				for step, last := largest/2, largest/8; step >= max(last, 1); step /= 2 {
					if keepsItsReach(b, crowd(kind.table, largest+step)) {
						largest += step
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(largest), "entities")
		})
	}
}
