package present

// Drawing a tick that has not run yet.

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/predict"
	"github.com/tickbase/tickbase/world"
)

const (
	// giveUpAfter stops a prediction whose ticks have become dear all at once.
	giveUpAfter = 50 * time.Millisecond
	// maxTwiceDrawn is the longest drawing that is worth doing twice for a picture.
	maxTwiceDrawn = 3 * time.Millisecond
	// errorShowsFor keeps the largest correction in the status, long enough for a plot to catch it.
	errorShowsFor = 250 * time.Millisecond
)

// predictor is a painter's part in prediction.
type predictor struct {
	planner predict.Planner
	// drawing is what one drawing has taken of late.
	drawing time.Duration
	status  event.Prediction
	erredAt time.Time
}

// Prediction tells of the latest pictures, while they are shown. It is for the world's goroutine.
func (p *Painter) Prediction(now time.Time) event.Prediction {
	if p.cadence.hasStopped(now) {
		return event.Prediction{}
	}
	status := p.predictor.status
	if now.Sub(p.predictor.erredAt) > errorShowsFor {
		status.Error = 0
	}
	return status
}

func (pr *predictor) noteError(distance float64, now time.Time) {
	if distance >= pr.status.Error || now.Sub(pr.erredAt) > errorShowsFor {
		pr.status.Error, pr.erredAt = distance, now
	}
}

// noteDrawing follows a cheaper drawing at once, and a dearer one slowly, since that may have been a stall.
func (pr *predictor) noteDrawing(took time.Duration) {
	pr.drawing = min(took, pr.drawing+maxTwiceDrawn/8)
}

// drawPlanned draws as far ahead as it can. Whatever fails there may never happen, so it goes untold.
func (p *Painter) drawPlanned(ctx context.Context, w *world.World, viewer Viewer, plan predict.Plan, last *picture) *picture {
	pr := &p.predictor
	outcome := predict.Outcome{RealTick: viewer.TickTook}
	var next *picture
	if plan.Tick > w.Tick() {
		start := time.Now()
		next, outcome.Dearest = p.drawAhead(ctx, w, viewer, plan, last)
		outcome.Took = time.Since(start)
	}
	if next == nil {
		next = p.draw(ctx, w, viewer, last)
	}
	pr.noteDrawing(next.drawing)
	outcome.Reach, outcome.Failed = next.tick-w.Tick(), next.tick < plan.Tick
	outcome.Drawing = next.drawing + next.redrawing
	if plan.IsOn() {
		pr.planner.Learn(viewer.Outlook, outcome, time.Now())
	}
	if plan.IsOn() && !outcome.Failed {
		next.beat.ranAt = plan.Began
		if last != nil && last.tick == next.tick {
			next.beat = last.beat // even if the speed has changed
		}
	}
	pr.status.Reach, pr.status.Shortened = outcome.Reach, plan.Shortened || outcome.Failed
	return next
}

// drawAhead gives no picture if that fails, and the time of its dearest tick. It draws twice: the picture, and first the earlier tick
// that this moves from, as now predicted. So what differs between those is motion, and what differs from the last picture a correction.
func (p *Painter) drawAhead(
	ctx context.Context, w *world.World, viewer Viewer, plan predict.Plan, last *picture,
) (_ *picture, dearest time.Duration) {
	next := p.newPicture(w, viewer, last)
	ticks, slippedTo := p.predictor.planner.Inputs(viewer.Forecast())
	next.slippedTo = slippedTo
	from := plan.Tick - 1
	if last != nil && last.isPredicted() {
		from = min(from, last.tick)
	}
	var before *picture
	start := time.Now()
	err := p.local.Predict(ctx, w, func(ahead *world.Prediction) {
		view := func(read func(*world.View) error) error { return ahead.View(ctx, viewer.telling(read)) }
		for _, inputs := range ticks {
			if ahead.Tick() == from && p.predictor.drawing <= maxTwiceDrawn {
				before = p.newPicture(w, viewer, last)
				before.draw(view)
			}
			began := time.Now()
			if began.Sub(start) > giveUpAfter || ahead.Step(ctx, inputs...) != nil {
				break
			}
			dearest = max(dearest, time.Since(began))
			viewer.apply(inputs)
		}
		next.draw(view)
	})
	if err != nil || next.err != nil || !next.isPredicted() {
		return nil, dearest
	}
	next.follow(last)
	if before != nil {
		next.moveFrom(before)
	}
	return next, dearest
}

// moveFrom takes the shapes that were redrawn for a picture, unless those have failed, or its prediction got no further.
func (p *picture) moveFrom(before *picture) {
	p.redrawing = before.drawing
	if before.err == nil && before.tick < p.tick {
		p.before, p.beforeTick, p.redrawn = before.shapes, before.tick, true
	}
}
