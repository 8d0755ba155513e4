package screens

import (
	"context"
	"errors"
	"regexp"
	"sync/atomic"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
)

// inviteStart finds an invite within a message from a friend.
var inviteStart = regexp.MustCompile(`(?i)tickbase://`)

// nearby is a search of the local network. The zero value is none.
type nearby struct {
	cancel context.CancelFunc
	// latest belongs to one search, so that a late word from an earlier one goes nowhere.
	latest *atomic.Pointer[sighting]
}

// sighting is how a search stands.
type sighting struct {
	sessions []event.Found
	err      error
}

func (n *nearby) isOn() bool { return n.cancel != nil }

func (n *nearby) stop() {
	if n.isOn() {
		n.cancel()
	}
	*n = nearby{}
}

// look is the only way that the menu comes to use the local network before a session does.
func (m *Menu) look() {
	ctx, cancel := context.WithCancel(m.ctx)
	latest := &atomic.Pointer[sighting]{}
	latest.Store(&sighting{})
	m.nearby = nearby{cancel: cancel, latest: latest}
	m.workers.Go(func() {
		err := m.setup.Launcher.Browse(ctx, func(sessions []event.Found) { latest.Store(&sighting{sessions: sessions}) })
		if err != nil && ctx.Err() == nil {
			latest.Store(&sighting{err: err})
		}
	})
}

func (m *Menu) joinContent() content {
	if m.nearby.isOn() {
		if err := m.nearby.latest.Load().err; err != nil {
			m.nearby.stop()
			m.Tell(Failure("This network cannot be searched", err))
		}
	}
	join := form.Button{ID: startID, Label: "Join", Primary: true, Press: m.join}
	return content{title: "Join a game", body: m.paintJoining, note: "The same name gets your seat back.", buttons: []form.Button{join}}
}

// takeInvite puts pasted text in the field, from where the invite starts.
func (m *Menu) takeInvite(text string) {
	found := inviteStart.FindStringIndex(text)
	if found == nil && m.page != joinPage {
		return
	}
	if found != nil {
		text = text[found[0]:]
	}
	if m.page != joinPage {
		m.open(joinPage)
	}
	m.Tell(Message{})
	m.invite.Set(text)
	m.form.Focus(inviteID)
}

func (m *Menu) join() {
	invite := m.invite.String()
	if invite == "" {
		m.refuse(inviteID, "You need an invite", errors.New("ask the host to copy theirs and send it, and paste it here"))
	} else if _, err := transport.ParseInvite(invite); err != nil {
		m.refuse(inviteID, "That invite will not do", err)
	} else {
		m.start(menu.Plan{Invite: invite})
	}
}

func (m *Menu) paintJoining(ui *widgets.UI, column *canvas.Box) {
	caption(ui, column, "WITH AN INVITE")
	m.paintPastable(column, form.Field{ID: inviteID, Line: &m.invite, Hint: "tickbase://…"}, m.takeInvite)
	column.CutTop(form.Gap)

	caption(ui, column, "ON THIS NETWORK")
	row := column.CutTop(form.Height)
	column.CutTop(form.Gap)
	look := form.Button{ID: "look", Label: "Look on this network", Press: m.look}
	box := row.CutLeft(look.Width(ui.Ruler))
	if !m.nearby.isOn() {
		m.form.Button(box, look)
		return
	}
	look.Label, look.Press = "Stop looking", m.nearby.stop
	m.form.Button(box, look)
	sessions := m.nearby.latest.Load().sessions
	if len(sessions) == 0 {
		note(ui, column, `No game so far. One shows here if its host has chosen "This network".`)
	}
	for i, box := range stack(column, len(sessions), tileHeight) {
		m.paintFound(ui, box, sessions[i])
	}
}

func (m *Menu) paintFound(ui *widgets.UI, box canvas.Box, found event.Found) {
	m.form.Button(box, form.Button{ID: form.ID("found " + found.Addr), Press: func() {
		if found.Open {
			m.start(menu.Plan{Invite: found.Addr})
		} else {
			m.refuse(inviteID, "That game needs an invite", errors.New("ask its host for one, and paste it here"))
		}
	}})
	row := box.Inset(widgets.Margin, 0)
	if found.Open {
		ui.WriteRight(&row, "Join ›", widgets.StrongText, widgets.Accent)
	} else {
		ui.WriteRight(&row, "Needs an invite", widgets.SmallText, widgets.Warning)
	}
	row.CutRight(widgets.Margin)
	label(ui, row, found.Game+" · "+found.Name, format.Count(int64(found.Players), "player")+" · "+found.Addr)
}
