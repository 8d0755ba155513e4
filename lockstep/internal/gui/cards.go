package gui

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	maxCardDiffs   = 4
	desyncLifetime = 20 * time.Second
)

// card says what keeps the game from simply running.
type card struct {
	widgets.Card
	// cause is nil for a card that cannot be dismissed. Otherwise it is one of the
	// types below, an *event.Desync or a *present.NotReloaded; a card with another cause is a new card.
	cause       any
	showsInvite bool
	dilemma     *dilemma
}

// The causes of cards. A failure reaches the window as a message, which tells one from the next.
type (
	tickFailed   struct{ message string }
	localFailed  struct{ message string }
	sessionEnded struct{}
)

// cards shows the current card, until the user dismisses it.
type cards struct {
	// dismissed is the cause of the current card, if that was dismissed.
	dismissed any
}

func (cs *cards) canDismiss(c *card) bool {
	return c != nil && c.cause != nil && c.cause != cs.dismissed
}

func (cs *cards) dismiss(c *card) { cs.dismissed = c.cause }

// paint takes nil if there is no card.
func (cs *cards) paint(ui *widgets.UI, area canvas.Box, c *card) {
	if c != nil && c.cause != nil && c.cause == cs.dismissed {
		return
	}
	cs.dismissed = nil // so that the same cause is shown if it comes again
	if c == nil {
		return
	}
	if cs.canDismiss(c) {
		c.Close = func() { cs.dismiss(c) }
	}
	ui.Card(area, &c.Card)
}

// currentCard is the most urgent one. It is nil while all is well.
func currentCard(s *scene, heard headlines) *card {
	status := &s.status
	switch {
	case !s.hasWorld():
		c := startCard(s, heard)
		c.Placement = widgets.Alone
		return &card{Card: c}
	case s.live.over:
		return &card{Card: withSave(endCard(s), s, heard.savedIn), cause: sessionEnded{}}
	case s.isReplay() && status.Failure != "":
		return &card{cause: tickFailed{status.Failure}, Card: widgets.Card{
			Title: "The recording stops here", Tone: widgets.Danger,
			Code: []string{status.Failure},
			Hint: "The timeline still reaches its other ticks.",
		}}
	case s.dilemma() != nil:
		return s.dilemma().card()
	case status.Phase == event.Reconnecting:
		return &card{Card: widgets.Card{Title: "Reconnecting", Tone: widgets.Warning, Busy: true, Body: outlook(status)}}
	case status.Phase == event.Repairing:
		return &card{Card: widgets.Card{
			Title: "Repairing a desync", Tone: widgets.Warning, Busy: true, Progress: loaded(heard.loading),
			Body: "Your world no longer matches the host's, so a fresh copy is on its way.",
		}}
	case status.Phase == event.Syncing && !s.isReplay():
		return &card{Card: widgets.Card{
			Title: "Catching up", Tone: widgets.Accent, Busy: true, Progress: loaded(heard.loading),
			Body: "Loading " + beingLoaded(heard.loading) + ".",
		}}
	case s.art.awaited:
		return &card{Card: widgets.Card{Title: "Loading the pictures", Tone: widgets.Accent, Busy: true}}
	case heard.notReloaded != nil:
		return &card{cause: heard.notReloaded, Card: widgets.Card{
			Title: "Not reloaded", Tone: widgets.Danger, Placement: widgets.InCorner,
			Code: []string{heard.notReloaded.Cause},
			Hint: "The game goes on as it was.",
		}}
	case status.Failure != "":
		return &card{cause: tickFailed{status.Failure}, Card: widgets.Card{
			Title: "The game has a fault", Tone: widgets.Danger,
			Body: "The session is paused at tick " + format.Int(status.Tick) + ".",
			Code: []string{status.Failure},
			Hint: "Resume or step to try the next tick. The host can reload a mended game.",
		}}
	case status.Awaited > 0:
		return &card{Card: waitingCard(s), showsInvite: s.hasInvite()}
	case s.frame.Err != nil:
		message := s.frame.Err.Error()
		return &card{cause: localFailed{message}, Card: widgets.Card{
			Title: "A local part of the game failed", Tone: widgets.Danger, Placement: widgets.InCorner,
			Code: []string{message},
			Hint: "It runs for this window alone. The game goes on.",
		}}
	case heard.desync != nil && s.now.Sub(heard.desyncAt) < desyncLifetime:
		return &card{Card: desyncCard(heard.desync), cause: heard.desync}
	}
	return nil
}

// startCard is for a session that has not begun, or never will.
func startCard(s *scene, heard headlines) widgets.Card {
	switch {
	case s.live.over:
		return endCard(s)
	case heard.loading.Total > 0:
		return widgets.Card{Title: "Loading " + beingLoaded(heard.loading), Tone: widgets.Accent, Busy: true, Progress: loaded(heard.loading)}
	case heard.resuming.Last > 0:
		return widgets.Card{Title: "Resuming", Tone: widgets.Accent, Busy: true, Progress: replayed(heard.resuming)}
	case s.origin != nil && s.origin.plan.Invite == "":
		return widgets.Card{Title: "Starting", Tone: widgets.Accent, Busy: true}
	}
	return widgets.Card{Title: "Connecting", Tone: widgets.Accent, Busy: true, Body: "The game starts as soon as the host answers."}
}

// outlook tells a client that has lost its link what comes next.
func outlook(status *event.Status) string {
	if status.Succession {
		return "The link to the host is down. If the host is gone, the players choose another. Your seat and your inputs are kept."
	}
	return "The link to the host is down. Your seat is kept. Your inputs are sent once it is back, unless the host has restarted."
}

func beingLoaded(e event.Loading) string {
	if e.Assets {
		return "pictures and sounds"
	}
	return "the world"
}

func loaded(e event.Loading) widgets.Progress {
	return widgets.Progress{Done: e.Bytes, Total: e.Total, Caption: format.Bytes(e.Bytes) + " of " + format.Bytes(e.Total)}
}

func replayed(e event.Resuming) widgets.Progress {
	caption := "tick " + format.Int(e.Tick) + " of " + format.Int(e.Last)
	return widgets.Progress{Done: e.Tick - e.First, Total: e.Last - e.First, Caption: caption}
}

// withSave adds where the game is saved, if it is.
func withSave(c widgets.Card, s *scene, dir string) widgets.Card {
	if dir != "" {
		c.Code = append(c.Code, s.howToGoOn(dir))
	}
	return c
}

func waitingCard(s *scene) widgets.Card {
	present := 0
	for _, peer := range s.status.Peers {
		if peer.Player > 0 && !peer.Loading {
			present++
		}
	}
	verb := "are"
	if present == 1 {
		verb = "is"
	}
	c := widgets.Card{Title: "Waiting for players", Tone: widgets.Accent, Busy: true}
	c.Body = fmt.Sprintf("%d of %d %s here.", present, s.status.Awaited, verb)
	if s.hasInvite() {
		c.Body += " Others join with this invite:"
		c.Code = []string{s.live.invite}
		c.Hint = "Whoever has the invite can get in."
	}
	return c
}

func desyncCard(d *event.Desync) widgets.Card {
	c := widgets.Card{
		Title: "Desync at tick " + format.Int(d.Tick), Tone: widgets.Warning, Placement: widgets.InCorner,
		Body: "The world of " + d.Name + " differed from the host's, which replaces it.",
	}
	if d.Note != "" {
		c.Body += " " + format.Sentence(d.Note) + "."
	}
	shown := d.Diffs[:min(len(d.Diffs), maxCardDiffs)]
	for _, found := range shown {
		c.Code = append(c.Code, diff.Describe(found, "the host", d.Name))
	}
	if more := len(d.Diffs) - len(shown) + d.More; more > 0 {
		c.Code = append(c.Code, fmt.Sprintf("and %d more", more))
	} else if len(shown) == 0 && len(d.Tables) > 0 {
		c.Code = []string{"in " + strings.Join(d.Tables, ", ")}
	}
	if d.File != "" {
		c.Hint = "Both worlds are in " + d.File
	}
	return c
}

func endCard(s *scene) widgets.Card {
	hint := "Close the window to leave."
	if s.origin != nil {
		hint = "The game's menu can save it, and leads back."
	}
	if err := s.live.err; err != nil {
		return widgets.Card{Title: failureTitle(err, s.hasWorld()), Tone: widgets.Danger, Code: []string{err.Error()}, Hint: hint}
	}
	return widgets.Card{
		Title: "The session has ended", Tone: widgets.Accent,
		Body: "It ran to tick " + format.Int(s.status.Tick) + ", or " + format.GameTime(s.status.Time) + " of game time.",
		Code: []string{"hash " + s.status.Hash.String()},
		Hint: hint,
	}
}

func failureTitle(err error, started bool) string {
	switch {
	case errors.Is(err, lockstep.ErrOtherRules):
		return "The host plays another game"
	case errors.Is(err, lockstep.ErrDesync):
		return "Out of step too often"
	case errors.Is(err, lockstep.ErrRefused):
		return "Refused by the host"
	case errors.Is(err, lockstep.ErrUnreachable):
		return "The host does not answer"
	case errors.Is(err, lockstep.ErrHostLost):
		return "The host is gone"
	case !started:
		return "The session cannot start"
	}
	return "The session failed"
}
