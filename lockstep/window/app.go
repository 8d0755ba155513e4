package window

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/present"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
	"github.com/tickbase/tickbase/lockstep/internal/safetext"
	"github.com/tickbase/tickbase/world"
)

// source is what a window shows: a session or a recording. Only View waits.
type source interface {
	Game() world.Game
	Frame(*lockstep.Frame)
	Status() event.Status
	View(context.Context, func(*world.View) error) error
	Pause() error
	Resume() error
	Step(ticks int64) error
	SetSpeed(speed float64) error
}

type replaySource struct{ *replay.Replay }

func (r replaySource) Frame(f *lockstep.Frame) { r.Replay.Frame((*present.Frame)(f)) }

// app is all that a window knows and does, short of the screen itself: it takes input and fills a canvas.
type app struct {
	opts Options
	// One of visit and reel is set. source is nil until there is a world.
	visit   *visit
	reel    *replay.Replay
	source  source
	workers sync.WaitGroup

	now       time.Time
	stage     visitStage
	game      world.Game
	status    event.Status
	frame     lockstep.Frame
	news      news
	history   history
	inspector inspector

	bindings bindings
	wish     clockWish
	pointer  point
	drag     *drag
	repeat   keyRepeat
	ripples  []ripple

	window   box
	camera   camera
	canvas   canvas
	hotspots []hotspot

	showHelp, showStats bool
	panelScroll         float64
	// dismissed is the card that the user has put away.
	dismissed cardID
}

func newApp(opts Options) *app {
	return &app{opts: opts, canvas: canvas{scale: 1}, camera: camera{zoom: 1}, inspector: inspector{wake: make(chan struct{}, 1)}}
}

func (a *app) attach(ctx context.Context, s source) {
	a.source, a.game = s, s.Game()
	a.layOut()
	a.workers.Go(func() { a.inspector.run(ctx, s) })
}

// update makes one frame. Input comes first, since it was aimed at the frame before.
func (a *app) update(ctx context.Context, in *input, now time.Time) {
	a.now = now
	if a.visit != nil {
		if a.stage = a.visit.latest(); a.source == nil && a.stage.session != nil {
			a.attach(ctx, a.stage.session)
		}
	}
	if a.source != nil {
		a.status = a.source.Status()
		a.wish.settle(a.status, now)
		a.history.sample(a.status, a.invite() != "", now)
		if a.seated() && a.bindings.send == nil {
			a.bindings = newBindings(a.game.Bindings, a.send)
		}
	}
	a.handle(in)
	if a.source != nil {
		a.source.Frame(&a.frame)
	}
	a.paint()
}

// seated reports whether this window may send inputs.
func (a *app) seated() bool { return a.stage.session != nil && !a.stage.over && a.status.Player > 0 }

func (a *app) send(in world.Input) { a.report(a.stage.session.Send(in)) }

// report shows why something that the user asked for was not done.
func (a *app) report(err error) {
	if err != nil && !errors.Is(err, lockstep.ErrEnded) {
		a.news.post(sentence(err.Error()), danger)
	}
}

func (a *app) title() string {
	switch {
	case a.reel != nil:
		return safetext.Text(filepath.Base(a.reel.Path())) + " - Tickbase"
	case a.source == nil:
		return "Tickbase"
	}
	for _, peer := range a.status.Peers {
		if peer.Player > 0 && peer.Player == a.status.Player {
			return safetext.Text(a.game.Name+" - "+peer.Name) + " - Tickbase"
		}
	}
	return safetext.Text(a.game.Name) + " - Tickbase"
}

// regions are the parts of the window, none of which overlap.
type regions struct {
	top, bottom, panel, stage box
}

func (a *app) bottomHeight() float64 {
	if a.reel != nil {
		return bottomBarHeight + timelineHeight
	}
	return bottomBarHeight
}

func (a *app) layOut() regions {
	r := regions{stage: a.window}
	r.top, r.bottom = r.stage.cutTop(topBarHeight), r.stage.cutBottom(a.bottomHeight())
	if a.showStats || a.inspector.picked != nil {
		r.panel = r.stage.cutRight(panelWidth)
	}
	a.camera.fit(r.stage, point{float64(a.game.Width), float64(a.game.Height)})
	return r
}

func (a *app) paint() {
	c := &a.canvas
	c.reset(a.window)
	a.hotspots = a.hotspots[:0]
	if a.source == nil {
		c.fill(a.window, 0, backdrop)
		a.paintCard(a.window)
		return
	}
	r := a.layOut()
	a.paintStage(r.stage)
	a.paintPanel(r.panel)
	c.clipTo(r.stage)
	a.paintCard(r.stage)
	a.paintToasts(r.stage)
	c.clipTo(a.window)
	a.paintTopBar(r.top)
	a.paintBottomBar(r.bottom)
	if a.showHelp {
		a.paintHelp()
	}
}
