// Package screens is the menu's pages: host, join and saves. It starts nothing itself, and only asks its window to.
package screens

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/clipboard"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/menu"
	"github.com/tickbase/tickbase/proto"
)

// Actions are what the menu asks of its window.
type Actions struct {
	Start func(menu.Plan)
	// Watch takes a recording.
	Watch func(path string)
	Quit  func()
}

// page is one of the menu's tabs.
type page int

const (
	hostPage page = iota
	joinPage
	savesPage
)

// The controls that are named in more than one place.
const (
	tabsID   form.ID = "tabs"
	nameID   form.ID = "name"
	startID  form.ID = "start"
	inviteID form.ID = "invite"
	relayID  form.ID = "relay"
	secretID form.ID = "secret"
)

// Menu keeps what the user has chosen and typed, also while a session runs. Close it when done.
type Menu struct {
	setup     menu.Setup
	actions   Actions
	clipboard clipboard.Board

	form     form.Form
	page     page
	scroller form.Scroller
	message  Message

	// chosen is the settings, but for those that are typed in these lines.
	chosen                      menu.Settings
	name, relay, secret, invite form.Line

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	saves   saveList
	nearby  nearby
}

// New opens a menu on its first page.
func New(ctx context.Context, setup menu.Setup, board clipboard.Board, actions Actions) *Menu {
	m := &Menu{setup: setup, actions: actions, clipboard: board, chosen: setup.Settings}
	m.ctx, m.cancel = context.WithCancel(ctx)
	m.name.Set(m.chosen.Name)
	m.relay.Set(m.chosen.Relay)
	m.secret.Set(m.chosen.RelaySecret)
	if setup.Problem != nil {
		m.Tell(Failure("Your settings could not be read", setup.Problem))
	}
	if len(setup.Games) == 0 {
		m.page = joinPage
	}
	m.form.Focus(tabsID)
	return m
}

// Close ends the work that the menu does in the background.
func (m *Menu) Close() {
	m.cancel()
	m.workers.Wait()
}

// Settings are as the controls have them now.
func (m *Menu) Settings() menu.Settings {
	s := m.chosen
	s.Name = strings.TrimSpace(m.name.String())
	s.Relay = strings.TrimSpace(m.relay.String())
	s.RelaySecret = strings.TrimSpace(m.secret.String())
	return s
}

// Return is called when the menu shows again, after a session or a replay. The message may be empty.
func (m *Menu) Return(message Message) {
	m.Tell(message)
	if m.page == savesPage {
		m.listSaves()
		m.form.Focus(tabsID)
	}
}

// Tell shows a message at the top of the page, in place of any other.
func (m *Menu) Tell(message Message) {
	m.message = message
	m.scroller.ToTop()
}

// Handle takes a frame's keys.
func (m *Menu) Handle(keys form.Keys, now time.Time) {
	if keys.Has(ebiten.KeyEscape) {
		m.back()
		return
	}
	// An invite is pasted whole, wherever the focus is but in another field.
	inOtherField := slices.Contains([]form.ID{nameID, relayID, secretID}, m.form.Focused())
	if keys.Pasted != "" && !inOtherField {
		m.takeInvite(keys.Pasted)
		return
	}
	m.form.Handle(keys, now)
}

// back closes the message, or else goes to the tabs.
func (m *Menu) back() {
	if m.message.Title != "" {
		m.Tell(Message{})
	} else {
		m.form.Focus(tabsID)
	}
}

func (m *Menu) open(p page) {
	m.page = p
	m.Tell(Message{})
	m.nearby.stop()
	if p == savesPage {
		m.listSaves()
	}
}

// game is the one that is chosen. It is -1 in a program that has none.
func (m *Menu) game() int {
	chosen := slices.IndexFunc(m.setup.Games, func(g menu.Game) bool { return g.ID == m.chosen.Game })
	return min(max(chosen, 0), len(m.setup.Games)-1)
}

// start completes a plan with the settings, if those will do.
func (m *Menu) start(plan menu.Plan) {
	plan.Settings = m.Settings()
	if i := m.game(); i >= 0 {
		plan.Game = m.setup.Games[i].ID
		plan.Bots = max(0, min(plan.Bots, m.setup.Games[i].MaxBots))
	}
	if len(plan.Name) > proto.MaxNameBytes {
		m.refuse(nameID, "That name is too long", fmt.Errorf("it takes %d bytes, and the limit is %d", len(plan.Name), proto.MaxNameBytes))
		return
	}
	if plan.Name == "" {
		m.refuse(nameID, "You need a name", errors.New("type what the others should call you"))
		return
	}
	if missing, err := checkRelay(plan); err != nil {
		m.page = hostPage
		m.refuse(missing, "The relay is not filled in", err)
		return
	}
	m.nearby.stop()
	m.Tell(Message{})
	m.actions.Start(plan)
}

func checkRelay(plan menu.Plan) (missing form.ID, err error) {
	switch {
	case plan.Invite != "" || plan.Audience == menu.OnlyMe || !plan.UseRelay:
	case plan.Relay == "":
		return relayID, errors.New(`type its address, or turn off "Use a relay"`)
	case plan.RelaySecret == "":
		return secretID, errors.New("type its secret, which whoever runs the relay can give you")
	}
	return "", nil
}

// refuse says why nothing starts, and goes to the control that can mend it.
func (m *Menu) refuse(control form.ID, title string, err error) {
	m.Tell(Failure(title, err))
	m.form.Focus(control)
}
