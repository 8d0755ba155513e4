package present

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/predict"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

const (
	// maxDt keeps a camera from leaping after a stall, or after a window was minimised.
	maxDt = 250 * time.Millisecond
	// A part that breaks a limit is left out for a while, since on a host everyone's ticks wait for it.
	// The first rest is short, for a machine that only stalled, and each that follows at once is restGrowth times as long.
	firstRest, longestRest = time.Second, time.Hour
	restGrowth             = 30
)

// Frame is lockstep.Frame, which documents it.
type Frame struct {
	Tick          int64
	Time, Alpha   float64
	Paused        bool
	Speed         float64
	Shapes        []world.Shape
	View          world.Area
	Sounds, Loops []world.Sound
	Err           error
}

// Painter runs a peer's own part of a game between ticks, and copies its drawing and its sounds out, for live play and
// replay alike. The world's goroutine calls the methods that take a world, and any other the rest. Neither waits for the other's work.
type Painter struct {
	latest atomic.Pointer[picture]
	// wanted is set once the latest picture has been asked for, so that another is worth making.
	wanted  atomic.Bool
	cadence cadence
	eye     eye
	ear     ear

	// The world's goroutine alone uses the rest.
	local world.Local
	// looks is the count of the eye's that local has followed.
	looks     int
	edition   edition
	shown     scene
	framedAt  time.Time
	restTill  time.Time
	predictor predictor
	// answered is set if the UI has run since the last picture.
	answered         bool
	ui, frame, audio part
}

// part is the UI, the frame systems or the audio.
type part struct {
	// err is from its last run.
	err      error
	rest     time.Duration
	restTill time.Time
}

// run does the work, unless it has run away of late.
func (p *part) run(now time.Time, work func() error) {
	if now.Before(p.restTill) {
		return
	}
	p.err = work()
	if !errors.Is(p.err, world.ErrRunaway) {
		p.rest = 0
		return
	}
	p.rest = min(max(restGrowth*p.rest, firstRest), longestRest)
	p.restTill = time.Now().Add(p.rest)
}

// scene is what a picture depends on.
type scene struct {
	// A predicted picture has its tick, and no hash: what real ticks change in it can wait for the next.
	hash   uint64
	tick   int64
	game   edition
	local  int64
	sight  sight
	view   world.Area
	player int
	paused bool
	speed  float64
	fault  string
}

// edition tells a game from the one that a reload puts in its place.
type edition struct {
	source string
	// assets is the first of the list, which a reload replaces even if only a picture has changed.
	assets *asset.Asset
}

func editionOf(game world.Game) edition {
	if len(game.Assets) == 0 {
		return edition{source: game.Source}
	}
	return edition{source: game.Source, assets: &game.Assets[0]}
}

// Frame fills f, reusing its memory. It reports whether this call is the one that
// asks for the next picture; the caller should then wake the goroutine that paints.
func (p *Painter) Frame(f *Frame) (asked bool) {
	latest, now := p.latest.Load(), time.Now()
	p.cadence.frame(now)
	asked = !p.wanted.Swap(true)
	*f = Frame{Shapes: f.Shapes[:0], Sounds: f.Sounds[:0], Loops: f.Loops[:0]}
	if latest != nil {
		latest.fill(f, now)
	}
	f.View = p.eye.follow(latest)
	p.ear.take(f, now)
	return asked
}

// IsWanted reports whether [Painter.Paint] may have anything to do.
func (p *Painter) IsWanted() bool { return p.wanted.Load() }

// Painted is what came of a call of [Painter.Paint].
type Painted struct {
	// Rest is how long it must wait before it can make the picture that is wanted.
	Rest time.Duration
	// Took is the time of a picture that it has made.
	Took time.Duration
	// Effects are those of the frame systems, short of their sounds.
	Effects world.Effects
	// Err is that of a picture which it has just made.
	Err error
}

// Paint runs the frame systems if a picture is wanted, and makes one if it would be new.
func (p *Painter) Paint(ctx context.Context, w *world.World, viewer Viewer, now time.Time) (painted Painted) {
	if !p.wanted.Load() {
		return painted
	}
	hurries := p.answered && !p.latest.Load().isPredicted() // a predicted picture is too dear to make for each action
	if now.Before(p.restTill) && !hurries {
		return Painted{Rest: p.restTill.Sub(now)}
	}
	plan := p.predictor.planner.Plan(viewer.Outlook, viewer.RanAt, p.cadence.nextFrame(now))
	start := time.Now()
	seen := p.follow(w, viewer, now)
	p.frame.run(now, func() (err error) {
		painted.Effects, err = p.local.Frame(ctx, w, min(now.Sub(cmp.Or(p.framedAt, now)), maxDt).Seconds())
		p.framedAt = now
		p.ear.play(painted.Effects.Sounds)
		return err
	})
	fault := cmp.Or(p.frame.err, p.audio.err)
	if viewer.Replaying { // a session tells of it by an event
		fault = cmp.Or(fault, p.ui.err)
	}
	current := p.scene(w, viewer, seen, fault)
	if plan.Tick > w.Tick() {
		current.hash, current.tick = 0, plan.Tick
	}
	// Frame systems and predicted ticks go by the time, so each frame must ask anew.
	goesByTime := len(w.Game().Frame) > 0 || plan.IsOn() && !plan.Waits
	if current == p.shown && !goesByTime {
		p.answered = false
		return painted
	}
	next := p.latest.Load()
	if current != p.shown {
		next = p.redraw(ctx, w, viewer, plan, next)
		next.err = cmp.Or(fault, next.err)
		painted.Err = next.err
	}
	p.shown, p.answered = current, false
	painted.Took = time.Since(start)
	p.restTill = time.Now().Add(restAfter(painted.Took, viewer))
	p.wanted.Store(false)
	p.latest.Store(next)
	return painted
}

// Settle takes back a predicted picture, for a world that will go no further.
func (p *Painter) Settle(ctx context.Context, w *world.World, viewer Viewer) {
	if last := p.latest.Load(); last != nil && last.isPredicted() {
		p.latest.Store(p.redraw(ctx, w, viewer, predict.Plan{}, last))
	}
}

// redraw makes the picture after the last, which is nil at first.
func (p *Painter) redraw(ctx context.Context, w *world.World, viewer Viewer, plan predict.Plan, last *picture) *picture {
	next := p.drawPlanned(ctx, w, viewer, plan, last)
	if last != nil && (next.isPredicted() || last.isPredicted() || last.gaps != nil) {
		now := time.Now()
		p.predictor.noteError(next.ease(last, float64(w.Game().Width), now), now)
	}
	return next
}

func (p *Painter) scene(w *world.World, viewer Viewer, seen sight, fault error) scene {
	seen.view = world.Area{} // the window follows the pictures, so its view is no news
	s := scene{
		hash: w.Hash(), game: p.edition, local: p.local.Changes(), sight: seen, view: p.local.Shows(w),
		player: viewer.Player, paused: viewer.Paused, speed: viewer.Speed,
	}
	if fault != nil {
		s.fault = fault.Error()
	}
	return s
}

// restAfter gives drawing at most half of the goroutine's time, and a fifth
// in a live fast-forward, where a slow peer holds everyone back.
func restAfter(took time.Duration, viewer Viewer) time.Duration {
	if viewer.Speed > 1 && !viewer.Paused && !viewer.Replaying {
		return 4 * took
	}
	return took
}

// Gesture is an input, with the view that it was aimed at.
type Gesture struct {
	world.Input
	aimedIn world.Area
}

// Aim is for the goroutine that an input comes from.
func (p *Painter) Aim(in world.Input) Gesture { return Gesture{Input: in, aimedIn: p.eye.read().view} }

// Give is as [world.Local.Give]. What the UI does shows in the very next picture.
func (p *Painter) Give(ctx context.Context, w *world.World, viewer Viewer, g Gesture, now time.Time) (effects world.Effects, err error) {
	if g.Kind >= world.Release || !w.Game().IsUI(g.Action) { // no SQL runs
		return p.local.Give(ctx, w, g.Input)
	}
	p.follow(w, viewer, now)
	if !g.NoX && !g.NoY {
		p.local.Point(g.X, g.Y, cmp.Or(g.aimedIn, p.local.Shows(w)))
	}
	p.ui.run(now, func() (err error) {
		effects, err = p.local.Give(ctx, w, g.Input)
		p.ear.play(effects.Sounds)
		return err
	})
	if p.latest.Load() != nil { // else nobody draws
		p.answered = true
		p.wanted.Store(true)
	}
	return effects, p.ui.err
}

// View lets a function read the world, knowing what this peer knows.
func (p *Painter) View(ctx context.Context, w *world.World, viewer Viewer, now time.Time, read func(*world.View) error) error {
	p.follow(w, viewer, now)
	return p.local.View(ctx, w, viewer.telling(read))
}

// follow tells local what has become of its peer.
func (p *Painter) follow(w *world.World, viewer Viewer, now time.Time) sight {
	if current := editionOf(w.Game()); current != p.edition {
		p.edition = current
		p.ui, p.frame, p.audio = part{}, part{}, part{} // their faults may be mended
	}
	l := &p.local
	l.Player, l.Paused, l.Speed = viewer.Player, viewer.Paused, viewer.Speed
	if !viewer.Replaying {
		l.Alpha = viewer.beat(w).alpha(now)
	}
	if viewer.AppendPending != nil {
		l.Pending = viewer.AppendPending(l.Pending[:0])
	}
	seen := p.eye.read()
	if seen.looks != p.looks {
		p.looks = seen.looks
		l.LookAt(seen.view)
	}
	if seen.pointed {
		l.Point(seen.pointer.X, seen.pointer.Y, cmp.Or(seen.pointedIn, w.Game().FirstView()))
	}
	return seen
}
