package screens

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
)

// saveList is read in the background, since that opens each file.
type saveList struct {
	// coming is nil unless it is being read.
	coming chan listing
	cancel context.CancelFunc
	listing
	chosen int
}

type listing struct {
	saves []menu.Save
	err   error
}

// onChosen makes what a button does. By the time of a key, the list that was painted may have gone.
func (l *saveList) onChosen(do func(path string)) func() {
	return func() {
		if l.chosen < len(l.saves) {
			do(l.saves[l.chosen].Path)
		}
	}
}

// listSaves reads the list anew.
func (m *Menu) listSaves() {
	if m.saves.cancel != nil {
		m.saves.cancel()
	}
	ctx, cancel := context.WithCancel(m.ctx)
	coming := make(chan listing, 1)
	m.saves = saveList{coming: coming, cancel: cancel}
	m.workers.Go(func() {
		saves, err := menu.ListSaves(ctx, m.setup.Saves)
		coming <- listing{saves: saves, err: err}
	})
}

func (m *Menu) savesContent(now time.Time) content {
	list := &m.saves
	select {
	case list.listing = <-list.coming:
		list.coming, list.chosen = nil, 0
		if list.err != nil {
			m.Tell(Failure("The saves cannot be listed", list.err))
		}
	default:
	}
	watch := form.Button{ID: "watch", Label: "Watch"}
	load := form.Button{ID: startID, Label: "Load", Primary: true}
	if len(list.saves) > 0 {
		load.Press = list.onChosen(func(path string) { m.start(menu.Plan{Load: path}) })
		watch.Press = list.onChosen(m.actions.Watch)
	}
	return content{
		title: "Saves and replays", note: m.whoMayJoin(), buttons: []form.Button{watch, load},
		body: func(ui *widgets.UI, column *canvas.Box) { m.paintSaves(ui, column, now) },
	}
}

// whoMayJoin sums up the choices of the other page, which a loaded game goes by too.
func (m *Menu) whoMayJoin() string {
	text := "As set under Host: " + audienceWords[m.chosen.Audience].label
	if m.chosen.Audience != menu.OnlyMe && m.chosen.MapPort {
		text += ", asking the router"
	}
	if m.chosen.Audience != menu.OnlyMe && m.chosen.UseRelay {
		text += ", with the relay"
	}
	return text + "."
}

func (m *Menu) paintSaves(ui *widgets.UI, column *canvas.Box, now time.Time) {
	list := &m.saves
	switch {
	case list.coming != nil:
		note(ui, column, "Reading the saves…")
		return
	case len(list.saves) == 0:
		note(ui, column, "None yet. A game that you host saves by itself, and F5 saves any game as it stands.")
		return
	}
	boxes := stack(column, len(list.saves), tileHeight)
	m.form.Choice(form.Choice{ID: "save", Boxes: boxes, Chosen: list.chosen, Upright: true, Choose: func(i int) { list.chosen = i }})
	for i, box := range boxes {
		if ui.Shows(box) {
			paintSave(ui, box.Inset(widgets.Margin, 0), list.saves[i], now)
		}
	}
	column.CutTop(widgets.Gap)
	if len(list.saves) == menu.MaxListedSaves {
		note(ui, column, fmt.Sprintf("These are the newest %d.", menu.MaxListedSaves))
	}
	note(ui, column, "A save holds one moment, and an autosave the play that led to it. They are kept in "+m.setup.Saves)
}

func paintSave(ui *widgets.UI, row canvas.Box, save menu.Save, now time.Time) {
	kind, tone := "Save", widgets.Good
	name, detail := save.Game, when(save.At, now)+" · tick "+format.Int(save.Tick)
	if save.Automatic {
		kind, tone = "Autosave", widgets.Muted
	}
	if save.Err != nil {
		kind, tone = "Cannot be read", widgets.Danger
		name, detail = filepath.Base(save.Path), when(save.At, now)
	}
	ui.WriteRight(&row, kind, widgets.SmallText, tone)
	row.CutRight(widgets.Margin)
	label(ui, row, name, detail)
}

func when(at, now time.Time) string {
	if at.Format(time.DateOnly) == now.Format(time.DateOnly) {
		return "Today, " + at.Format(time.TimeOnly)
	}
	return at.Format("2 Jan 2006, 15:04")
}
