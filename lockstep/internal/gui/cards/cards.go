// Package cards says what keeps a game from simply running: a wait, a lost link, a fault or the end.
package cards

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/roster"
)

const (
	maxDiffs       = 4
	desyncLifetime = 20 * time.Second
)

// Card says what keeps the game from simply running.
type Card struct {
	widgets.Card
	// cause is nil for a card that cannot be dismissed. Otherwise it is one of the
	// types below, an *event.Desync or a *present.NotReloaded; a card with another cause is a new card.
	cause       any
	ShowsInvite bool
	Dilemma     *scene.Dilemma
}

// Says reports whether a card, which may be nil, has these very words. A fault comes as an event too, and is to show only once.
func (c *Card) Says(text string) bool { return c != nil && slices.Contains(c.Code, text) }

// The causes of cards. A failure reaches the window as a message, which tells one from the next.
type (
	tickFailed   struct{ message string }
	localFailed  struct{ message string }
	sessionEnded struct{}
)

// Deck shows the current card, until the user dismisses it.
type Deck struct {
	// dismissed is the cause of the current card, if that was dismissed.
	dismissed any
}

// CanDismiss is false for nil, for a card that must stay, and for one that is dismissed already.
func (d *Deck) CanDismiss(c *Card) bool {
	return c != nil && c.cause != nil && c.cause != d.dismissed
}

// Dismiss hides a card for as long as its cause lasts.
func (d *Deck) Dismiss(c *Card) { d.dismissed = c.cause }

// Paint takes nil if there is no card.
func (d *Deck) Paint(ui *widgets.UI, area canvas.Box, c *Card) {
	if c != nil && c.cause != nil && c.cause == d.dismissed {
		return
	}
	d.dismissed = nil // so that the same cause is shown if it comes again
	if c == nil {
		return
	}
	if d.CanDismiss(c) {
		c.Close = func() { d.Dismiss(c) }
	}
	ui.Card(area, &c.Card)
}

// Current is the most urgent one. It is nil while all is well.
func Current(s *scene.Scene, heard news.Headlines) *Card {
	status := &s.Status
	switch {
	case !s.HasWorld():
		c := startCard(s, heard)
		c.Placement = widgets.Alone
		return &Card{Card: c}
	case s.Live.Over:
		return &Card{Card: withSave(endCard(s), s, heard.SavedIn), cause: sessionEnded{}}
	case s.IsReplay() && status.Failure != "":
		return &Card{cause: tickFailed{status.Failure}, Card: widgets.Card{
			Title: "The recording stops here", Tone: widgets.Danger,
			Code: []string{status.Failure},
			Hint: "The timeline still reaches its other ticks.",
		}}
	case s.Dilemma() != nil:
		return dilemmaCard(s.Dilemma())
	case status.Phase == event.Reconnecting:
		return &Card{Card: widgets.Card{Title: "Reconnecting", Tone: widgets.Warning, Busy: true, Body: outlook(status)}}
	case status.Phase == event.Repairing:
		return &Card{Card: widgets.Card{
			Title: "Repairing a desync", Tone: widgets.Warning, Busy: true, Progress: loaded(heard.Loading),
			Body: "Your world no longer matches the host's, so a fresh copy is on its way.",
		}}
	case status.Phase == event.Syncing && !s.IsReplay():
		return &Card{Card: widgets.Card{
			Title: "Catching up", Tone: widgets.Accent, Busy: true, Progress: loaded(heard.Loading),
			Body: "Loading " + beingLoaded(heard.Loading) + ".",
		}}
	case s.Art.Awaited:
		return &Card{Card: widgets.Card{Title: "Loading the pictures", Tone: widgets.Accent, Busy: true}}
	case heard.NotReloaded != nil:
		return &Card{cause: heard.NotReloaded, Card: widgets.Card{
			Title: "Not reloaded", Tone: widgets.Danger, Placement: widgets.InCorner,
			Code: []string{heard.NotReloaded.Cause},
			Hint: "The game goes on as it was.",
		}}
	case status.Failure != "":
		return &Card{cause: tickFailed{status.Failure}, Card: widgets.Card{
			Title: "The game has a fault", Tone: widgets.Danger,
			Body: "The session is paused at tick " + format.Int(status.Tick) + ".",
			Code: []string{status.Failure},
			Hint: "Resume or step to try the next tick. The host can reload a mended game.",
		}}
	case status.Awaited > 0:
		return &Card{Card: waitingCard(s), ShowsInvite: s.HasInvite()}
	case s.Frame.Err != nil:
		message := s.Frame.Err.Error()
		return &Card{cause: localFailed{message}, Card: widgets.Card{
			Title: "A local part of the game failed", Tone: widgets.Danger, Placement: widgets.InCorner,
			Code: []string{message},
			Hint: "The game's own code is at fault. The world is unharmed, and play goes on.",
		}}
	case heard.Desync != nil && s.Now.Sub(heard.DesyncAt) < desyncLifetime:
		return &Card{Card: desyncCard(heard.Desync), cause: heard.Desync}
	}
	return nil
}

// startCard is for a session that has not begun, or never will.
func startCard(s *scene.Scene, heard news.Headlines) widgets.Card {
	switch {
	case s.Live.Over:
		return endCard(s)
	case heard.Loading.Total > 0:
		return widgets.Card{Title: "Loading " + beingLoaded(heard.Loading), Tone: widgets.Accent, Busy: true, Progress: loaded(heard.Loading)}
	case heard.Resuming.Last > 0:
		return widgets.Card{Title: "Resuming", Tone: widgets.Accent, Busy: true, Progress: replayed(heard.Resuming)}
	case s.Origin != nil && s.Origin.Plan.Invite == "":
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
func withSave(c widgets.Card, s *scene.Scene, dir string) widgets.Card {
	if dir != "" {
		c.Code = append(c.Code, s.HowToGoOn(dir))
	}
	return c
}

func waitingCard(s *scene.Scene) widgets.Card {
	present := roster.Count(s.Status.Peers, func(peer event.Peer) bool { return peer.Player > 0 && !peer.Loading })
	verb := "are"
	if present == 1 {
		verb = "is"
	}
	c := widgets.Card{Title: "Waiting for players", Tone: widgets.Accent, Busy: true}
	c.Body = fmt.Sprintf("%d of %d %s here.", present, s.Status.Awaited, verb)
	if s.HasInvite() {
		c.Body += " Others join with this invite:"
		c.Code = []string{s.Live.Invite}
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
	shown := d.Diffs[:min(len(d.Diffs), maxDiffs)]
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

func endCard(s *scene.Scene) widgets.Card {
	hint := "Close the window to leave."
	if s.Origin != nil {
		hint = "The game's menu can save it, and leads back."
	}
	if err := s.Live.Err; err != nil {
		return widgets.Card{Title: FailureTitle(err, s.HasWorld()), Tone: widgets.Danger, Code: []string{err.Error()}, Hint: hint}
	}
	return widgets.Card{
		Title: "The session has ended", Tone: widgets.Accent,
		Body: "It ran to tick " + format.Int(s.Status.Tick) + ", or " + format.GameTime(s.Status.Time) + " of game time.",
		Code: []string{"hash " + s.Status.Hash.String()},
		Hint: hint,
	}
}

// FailureTitle says in a few words why a session has ended, or has not started.
func FailureTitle(err error, started bool) string {
	switch {
	case errors.Is(err, lockstep.ErrOtherRules):
		return "The game's rules differ" // from the host's, or from a save's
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

func dilemmaCard(d *scene.Dilemma) *Card {
	return &Card{Dilemma: d, Card: widgets.Card{Title: d.Title, Tone: widgets.Warning, Busy: true, Body: d.Text, Hint: d.Risk}}
}
