package window

import (
	"errors"
	"fmt"
	"image/color"
	"strings"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
)

const maxCardDiffs = 4

// card says what keeps the game from simply running.
type card struct {
	title, body string
	tone        color.NRGBA
	// code holds lines to be read exactly, such as an invite or an error.
	code []string
	hint string
	busy bool
	// progress is shown if it has a total.
	progress event.Loading
	closable bool
	// aside is for news that does not stop the game: it goes in a corner and dims nothing.
	aside bool
}

// cardID tells a new card from one that was put away.
type cardID struct{ title, code string }

func (c *card) id() cardID { return cardID{c.title, strings.Join(c.code, "\n")} }

// currentCard is nil while all is well.
func (a *app) currentCard() *card {
	s, heard := &a.status, a.news.read()
	switch {
	case a.stage.over:
		return a.lastCard()
	case a.source == nil && heard.loading.Total > 0:
		return &card{title: "Loading the world", tone: accent, busy: true, progress: heard.loading}
	case a.source == nil:
		return &card{title: "Connecting", body: "The game starts as soon as the host answers.", tone: accent, busy: true}
	case a.reel != nil && s.Failure != "":
		return &card{title: "The recording stops here", tone: danger, code: []string{s.Failure}, hint: "The timeline still reaches its other ticks.", closable: true}
	case s.Phase == event.Reconnecting:
		return &card{title: "Reconnecting", body: "The link to the host is down. Your seat is kept, and your inputs are sent once it is back.", tone: warning, busy: true}
	case s.Phase == event.Repairing:
		return &card{title: "Repairing a desync", body: "Your world no longer matches the host's, so a fresh copy is on its way.", tone: warning, busy: true, progress: heard.loading}
	case s.Phase == event.Syncing && a.reel == nil:
		return &card{title: "Catching up", body: "Loading the host's world.", tone: accent, busy: true, progress: heard.loading}
	case s.Failure != "":
		return &card{
			title: "A system failed", body: "The session is paused at tick " + grouped(s.Tick) + ", as it was before the fault.", tone: danger,
			code: []string{s.Failure}, hint: "Resume or step to try the tick again.", closable: true,
		}
	case s.Awaited > 0:
		return a.waitingCard()
	case a.frame.Err != nil:
		return &card{title: "The drawing failed", tone: danger, code: []string{a.frame.Err.Error()}, hint: "The game goes on.", closable: true, aside: true}
	case heard.desync != nil && a.now.Sub(heard.desyncAt) < desyncLifetime:
		return desyncCard(heard.desync)
	}
	return nil
}

func (a *app) waitingCard() *card {
	present := 0
	for _, peer := range a.status.Peers {
		if peer.Player > 0 && !peer.Loading {
			present++
		}
	}
	c := &card{title: "Waiting for players", body: fmt.Sprintf("%d of %d are here.", present, a.status.Awaited), tone: accent, busy: true}
	if present == 1 {
		c.body = fmt.Sprintf("1 of %d is here.", a.status.Awaited)
	}
	if invite := a.invite(); invite != "" {
		c.body += " Others join with this invite:"
		c.code, c.hint = []string{invite}, "Whoever has the invite can get in."
	}
	return c
}

func (a *app) invite() string {
	if a.stage.session == nil {
		return ""
	}
	return a.stage.session.Invite()
}

func desyncCard(d *event.Desync) *card {
	c := &card{
		title: "Desync at tick " + grouped(d.Tick), body: "The world of " + d.Name + " differed from the host's, which replaces it.",
		tone: warning, closable: true, aside: true,
	}
	if d.Note != "" {
		c.body += " " + sentence(d.Note) + "."
	}
	shown := d.Diffs[:min(len(d.Diffs), maxCardDiffs)]
	for _, found := range shown {
		c.code = append(c.code, diff.Describe(found, "the host", d.Name))
	}
	if more := len(d.Diffs) - len(shown) + d.More; more > 0 {
		c.code = append(c.code, fmt.Sprintf("and %d more", more))
	} else if len(shown) == 0 && len(d.Tables) > 0 {
		c.code = []string{"in " + strings.Join(d.Tables, ", ")}
	}
	if d.File != "" {
		c.hint = "Both worlds are in " + d.File
	}
	return c
}

// lastCard is for a session that has ended or never began. The last frame can be seen behind it.
func (a *app) lastCard() *card {
	err := a.stage.err
	c := &card{tone: danger, hint: "Close the window to leave.", closable: a.source != nil}
	switch {
	case err == nil:
		c.title, c.tone = "The session has ended", accent
		c.body = "It ran to tick " + grouped(a.status.Tick) + ", or " + clockTime(a.status.Time) + " of game time."
		c.code = []string{"hash " + a.status.Hash.String()}
		return c
	case errors.Is(err, lockstep.ErrOtherRules):
		c.title = "The host plays another game"
	case errors.Is(err, lockstep.ErrDesync):
		c.title = "Out of step too often"
	case errors.Is(err, lockstep.ErrRefused):
		c.title = "Refused by the host"
	case errors.Is(err, lockstep.ErrUnreachable):
		c.title = "The host does not answer"
	case errors.Is(err, lockstep.ErrHostLost):
		c.title = "The host is gone"
	case a.source == nil:
		c.title = "The session cannot start"
	default:
		c.title = "The session failed"
	}
	c.code = []string{err.Error()}
	return c
}
