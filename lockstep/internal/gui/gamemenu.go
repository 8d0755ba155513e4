package gui

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

// gameMenu is what can be done with a session besides playing it: copying the invite, saving, handing over and leaving.
// Each has a button on its sheet.
type gameMenu struct {
	scene   *scene
	news    *news
	clock   *clockControls
	workers *sync.WaitGroup
	// saves is the folder to save in.
	saves  string
	saving atomic.Bool
	// saveFailed lasts until the window has seen it.
	saveFailed   atomic.Bool
	changingHost atomic.Bool

	isOpen bool
	form   form.Form
	keys   formKeyboard
	// asking is the exit that the sheet wants confirmed, and taken the one that the user has decided on.
	asking, taken exit
	// endsForAll is set with an exit on which a host is not to hand over.
	endsForAll *atomic.Bool
	// picking is set while the sheet asks who is to host.
	picking bool
}

// hasGameMenu is false in a replay that did not come from the menu.
func (s *scene) hasGameMenu() bool { return s.origin != nil || !s.isReplay() }

func (g *gameMenu) open() {
	g.isOpen = true
	g.form = form.Form{}
	g.form.Focus(backID)
}

func (g *gameMenu) close() { g.isOpen, g.picking, g.asking = false, false, noExit }

// copyInvite opens the sheet, which shows the invite, if it cannot be copied.
func (g *gameMenu) copyInvite() {
	if !g.scene.hasInvite() {
		return
	}
	if err := g.keys.clipboard.Copy(g.scene.live.invite); err != nil {
		g.news.post("The invite was not copied: "+err.Error(), widgets.Danger)
		if !g.isOpen {
			g.open()
		}
		return
	}
	if ways := g.scene.status.Ways; len(ways) > 0 && !slices.ContainsFunc(ways, func(way event.Way) bool { return way.Works }) {
		g.news.post("The invite is copied, but friends on other networks cannot join: the menu says why", widgets.Warning)
		return
	}
	g.news.post("The invite is copied", widgets.Good)
}

// save goes on in the background, also if the window is closed meanwhile.
func (g *gameMenu) save() {
	session := g.scene.live.session
	if session == nil || !g.saving.CompareAndSwap(false, true) {
		return
	}
	g.workers.Go(func() {
		defer g.saving.Store(false)
		tick, err := menu.SaveSession(context.Background(), session, g.saves, time.Now())
		switch {
		case err != nil:
			g.saveFailed.Store(true)
			g.news.post("Not saved: "+err.Error(), widgets.Danger)
		case g.scene.origin == nil:
			g.news.post("Saved at tick "+format.Int(tick)+", in "+g.saves, widgets.Good)
		default:
			g.news.post("Saved at tick "+format.Int(tick), widgets.Good)
		}
	})
}
