// Package gamemenu is the sheet within a session or a replay. The menu from which those are started is in package screens.
package gamemenu

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/bars"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

// Menu is what can be done with a session besides playing it: copying the invite, saving, handing over and leaving.
// Each has a button on its sheet.
type Menu struct {
	Scene   *scene.Scene
	News    *news.Feed
	Clock   *bars.Clock
	Workers *sync.WaitGroup
	// Saves is the folder to save in.
	Saves  string
	saving atomic.Bool
	// saveFailed lasts until the window has seen it.
	saveFailed   atomic.Bool
	changingHost atomic.Bool

	IsOpen bool
	form   form.Form
	Keys   input.FormKeyboard
	// asking is the exit that the sheet wants confirmed.
	asking Exit
	// Taken is the exit that the user has decided on.
	Taken Exit
	// EndsForAll is set with an exit on which a host is not to hand over.
	EndsForAll *atomic.Bool
	// picking is set while the sheet asks who is to host.
	picking bool
}

// Open puts the focus on the way back to the game.
func (m *Menu) Open() {
	m.IsOpen = true
	m.form = form.Form{}
	m.form.Focus(backID)
}

// Close also drops any question that it was asking.
func (m *Menu) Close() { m.IsOpen, m.picking, m.asking = false, false, NoExit }

// CopyInvite opens the sheet, which shows the invite, if it cannot be copied.
func (m *Menu) CopyInvite() {
	if !m.Scene.HasInvite() {
		return
	}
	if err := m.Keys.Clipboard.Copy(m.Scene.Live.Invite); err != nil {
		m.News.Post("The invite was not copied: "+err.Error(), widgets.Danger)
		if !m.IsOpen {
			m.Open()
		}
		return
	}
	if ways := m.Scene.Status.Ways; len(ways) > 0 && !slices.ContainsFunc(ways, func(way event.Way) bool { return way.Works }) {
		m.News.Post("The invite is copied, but friends on other networks may not get in: the menu says why", widgets.Warning)
		return
	}
	m.News.Post("The invite is copied", widgets.Good)
}

// Save goes on in the background, also if the window is closed meanwhile.
func (m *Menu) Save() {
	session := m.Scene.Live.Session
	if session == nil || !m.saving.CompareAndSwap(false, true) {
		return
	}
	m.Workers.Go(func() {
		defer m.saving.Store(false)
		tick, err := menu.SaveSession(context.Background(), session, m.Saves, time.Now())
		switch {
		case err != nil:
			m.saveFailed.Store(true)
			m.News.Post("Not saved: "+err.Error(), widgets.Danger)
		case m.Scene.Origin == nil:
			m.News.Post("Saved at tick "+format.Int(tick)+", in "+m.Saves, widgets.Good)
		default:
			m.News.Post("Saved at tick "+format.Int(tick), widgets.Good)
		}
	})
}

// IsSaving reports whether a save is under way.
func (m *Menu) IsSaving() bool { return m.saving.Load() }
