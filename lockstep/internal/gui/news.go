package gui

import (
	"cmp"
	"errors"
	"image/color"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/present"
)

const (
	maxToasts     = 4
	toastLifetime = 5 * time.Second
	toastFade     = 300 * time.Millisecond
)

const reloadedText = "The game was reloaded"

// news keeps what a session's events have said. It is safe for concurrent use.
type news struct {
	mu   sync.Mutex
	last headlines
}

// headlines are the news at one moment.
type headlines struct {
	toasts   []toast
	loading  event.Loading
	resuming event.Resuming
	// savedIn is the folder in which a host saves by itself.
	savedIn string
	// notReloaded is why the last reload failed, if it did.
	notReloaded *present.NotReloaded
	// desync is the latest, of this peer or, on a host, of any.
	desync   *event.Desync
	desyncAt time.Time
}

// toast is a text that shows for a few seconds.
type toast struct {
	text string
	tone color.NRGBA
	born time.Time
	// isNotice marks the session's own words, whose advice is for the console.
	isNotice bool
	// isAside marks what may come at any moment, and asks nothing of the user.
	isAside bool
}

// foremost is the toast for a place that has room for one: the newest, though no aside pushes out a failure.
func (h headlines) foremost(now time.Time) (chosen toast, found bool) {
	for _, t := range h.toasts {
		if now.Sub(t.born) < toastLifetime && (!t.isAside || chosen.isAside || chosen.tone != widgets.Danger) {
			chosen, found = t, true
		}
	}
	return chosen, found
}

func (n *news) hear(e event.Event) {
	switch e := e.(type) {
	case event.Joined:
		n.add(toast{text: e.Name + " joined", tone: widgets.PlayerColor(e.Player), isAside: true})
	case event.Left:
		n.add(toast{text: e.Name + " left", tone: widgets.PlayerColor(e.Player), isAside: true})
	case event.Rejected:
		n.post(strings.TrimPrefix(cmp.Or(e.Reason, e.Message), "CHECK constraint failed: "), widgets.Danger)
	case event.Error:
		n.post(e.Message, widgets.Danger)
	case event.Notice:
		n.add(toast{text: format.Sentence(e.Message), tone: widgets.Accent, isNotice: true})
	case event.Loading:
		n.change(func(h *headlines) { h.loading = e })
	case event.Resuming:
		n.change(func(h *headlines) { h.resuming = e })
	case event.Saving:
		n.change(func(h *headlines) { h.savedIn = e.Dir })
		n.add(toast{text: "This game saves by itself; the help says how to go on from it", tone: widgets.Good, isAside: true})
	case event.Ready:
		n.change(func(h *headlines) { h.loading = event.Loading{} })
	case event.Resynced:
		n.change(func(h *headlines) { h.loading = event.Loading{} })
		n.post("In step with the host again at tick "+format.Int(e.Tick), widgets.Good)
	case event.Reloaded:
		n.change(func(h *headlines) { h.notReloaded, h.loading = nil, event.Loading{} })
		n.post(reloadedText, widgets.Good)
	case present.NotReloaded:
		n.change(func(h *headlines) { h.notReloaded = &e })
		n.withdraw(reloadedText)
	case event.HostChanged:
		n.post(e.Name+" hosts the game now", widgets.Accent)
	case event.Reconnected:
		n.post("Connected to the host again", widgets.Good)
	case event.Desync:
		n.change(func(h *headlines) {
			h.desync = &e
			h.desyncAt = time.Now()
		})
	}
}

// report shows why something that the user asked for was not done. The end of the session has a card instead.
func (n *news) report(err error) {
	if err != nil && !errors.Is(err, lockstep.ErrEnded) {
		n.post(format.Sentence(err.Error()), widgets.Danger)
	}
}

func (n *news) post(text string, tone color.NRGBA) { n.add(toast{text: text, tone: tone}) }

// add puts a toast in place of any that reads the same.
func (n *news) add(fresh toast) {
	fresh.born = time.Now()
	n.change(func(h *headlines) {
		toasts := slices.Clone(h.toasts) // the window may be reading the old list
		toasts = slices.DeleteFunc(toasts, func(t toast) bool { return t.text == fresh.text })
		if len(toasts) == maxToasts {
			toasts = toasts[1:]
		}
		toasts = append(toasts, fresh)
		h.toasts = toasts
	})
}

// withdraw removes the toast that reads so.
func (n *news) withdraw(text string) {
	n.change(func(h *headlines) {
		h.toasts = slices.DeleteFunc(slices.Clone(h.toasts), func(t toast) bool { return t.text == text })
	})
}

// withdrawNotices is for while a card says the same, with buttons.
func (n *news) withdrawNotices() {
	n.change(func(h *headlines) {
		h.toasts = slices.DeleteFunc(slices.Clone(h.toasts), func(t toast) bool { return t.isNotice })
	})
}

func (n *news) change(edit func(*headlines)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	edit(&n.last)
}

func (n *news) read() headlines {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.last
}

// paintToasts stacks them at the top of the room, the newest first, below whatever the game keeps there.
func paintToasts(ui *widgets.UI, room canvas.Box, toasts []toast, findHUD func() hud, s *scene) {
	room = room.Inset(widgets.Margin, widgets.Margin)
	middle := room.Centre().Y
	for _, t := range slices.Backward(toasts) {
		opacity := float64(toastLifetime-s.now.Sub(t.born)) / float64(toastFade)
		// A failed tick comes both as an event and in the status. Its words are shown once, on the card.
		repeatsCard := t.text == s.status.Failure
		if opacity <= 0 || repeatsCard {
			continue
		}
		wrapped := widgets.NewToast(ui.Ruler, t.text, room.W)
		b := findHUD().below(canvas.XYWH(room.Centre().X-wrapped.Size.X/2, room.Y, wrapped.Size.X, wrapped.Size.Y), middle)
		if b.Bottom() > room.Bottom() {
			return
		}
		ui.Toast(b, wrapped, t.tone, opacity)
		room.CutTop(b.Bottom() + widgets.Gap - room.Y)
	}
}
