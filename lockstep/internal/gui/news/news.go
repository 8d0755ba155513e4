// Package news keeps what a session's events have said, and shows the latest as toasts.
package news

import (
	"cmp"
	"errors"
	"image/color"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/present"
)

const (
	// MaxToasts is how many show at once.
	MaxToasts = 4
	// A toast stays for as long as it takes to read, within bounds.
	readingALetter              = 50 * time.Millisecond
	shortestToast, longestToast = 5 * time.Second, 30 * time.Second
	toastFade                   = 300 * time.Millisecond
)

const reloadedText = "The game was reloaded"

// Feed keeps what a session's events have said. It is safe for concurrent use.
type Feed struct {
	mu   sync.Mutex
	last Headlines
}

// Headlines are the news at one moment.
type Headlines struct {
	Toasts   []Toast
	Loading  event.Loading
	Resuming event.Resuming
	// SavedIn is the folder in which a host saves by itself.
	SavedIn string
	// NotReloaded is why the last reload failed, if it did.
	NotReloaded *present.NotReloaded
	// Desync is the latest, of this peer or, on a host, of any.
	Desync   *event.Desync
	DesyncAt time.Time
}

// Toast is a text that shows for a few seconds.
type Toast struct {
	Text string
	Tone color.NRGBA
	Born time.Time
	// isNotice marks the session's own words, whose advice is for the console.
	isNotice bool
	// isAside marks what may come at any moment, and asks nothing of the user.
	isAside bool
}

func (t Toast) timeLeft(now time.Time) time.Duration {
	reading := time.Duration(utf8.RuneCountInString(t.Text)) * readingALetter
	return min(max(reading, shortestToast), longestToast) - now.Sub(t.Born)
}

// Foremost is the toast for a place that has room for one: the newest, though no aside pushes out a failure.
func (h Headlines) Foremost(now time.Time) (chosen Toast, found bool) {
	for _, t := range h.Toasts {
		if t.timeLeft(now) > 0 && (!t.isAside || chosen.isAside || chosen.Tone != widgets.Danger) {
			chosen, found = t, true
		}
	}
	return chosen, found
}

// Hear takes any event of the session.
func (f *Feed) Hear(e event.Event) {
	switch e := e.(type) {
	case event.Joined:
		f.add(Toast{Text: e.Name + " joined", Tone: widgets.PlayerColor(e.Player), isAside: true})
	case event.Left:
		f.add(Toast{Text: e.Name + " left", Tone: widgets.PlayerColor(e.Player), isAside: true})
	case event.Rejected:
		f.Post(strings.TrimPrefix(cmp.Or(e.Reason, e.Message), "CHECK constraint failed: "), widgets.Danger)
	case event.Error:
		f.Post(e.Message, widgets.Danger)
	case event.Notice:
		f.add(Toast{Text: format.Sentence(e.Message), Tone: widgets.Accent, isNotice: true})
	case event.Loading:
		f.change(func(h *Headlines) { h.Loading = e })
	case event.Resuming:
		f.change(func(h *Headlines) { h.Resuming = e })
	case event.Saving:
		f.change(func(h *Headlines) { h.SavedIn = e.Dir })
		f.add(Toast{Text: "This game saves by itself; the help says how to go on from it", Tone: widgets.Good, isAside: true})
	case event.Ready:
		f.change(func(h *Headlines) { h.Loading = event.Loading{} })
	case event.Resynced:
		f.change(func(h *Headlines) { h.Loading = event.Loading{} })
		f.Post("In step with the host again at tick "+format.Int(e.Tick), widgets.Good)
	case event.Reloaded:
		f.change(func(h *Headlines) { h.NotReloaded, h.Loading = nil, event.Loading{} })
		f.Post(reloadedText, widgets.Good)
	case present.NotReloaded:
		f.change(func(h *Headlines) { h.NotReloaded = &e })
		f.Withdraw(reloadedText)
	case event.HostChanged:
		f.Post(e.Name+" hosts the game now", widgets.Accent)
	case event.Reconnected:
		f.Post("Connected to the host again", widgets.Good)
	case event.Desync:
		f.change(func(h *Headlines) {
			h.Desync = &e
			h.DesyncAt = time.Now()
		})
	}
}

// Report shows why something that the user asked for was not done. The end of the session has a card instead.
func (f *Feed) Report(err error) {
	if err != nil && !errors.Is(err, lockstep.ErrEnded) {
		f.Post(format.Sentence(err.Error()), widgets.Danger)
	}
}

// Post shows a toast.
func (f *Feed) Post(text string, tone color.NRGBA) { f.add(Toast{Text: text, Tone: tone}) }

// add puts a toast in place of any that reads the same.
func (f *Feed) add(fresh Toast) {
	fresh.Born = time.Now()
	f.change(func(h *Headlines) {
		toasts := slices.Clone(h.Toasts) // the window may be reading the old list
		toasts = slices.DeleteFunc(toasts, func(t Toast) bool { return t.Text == fresh.Text })
		if len(toasts) == MaxToasts {
			toasts = toasts[1:]
		}
		toasts = append(toasts, fresh)
		h.Toasts = toasts
	})
}

// Withdraw removes the toast that reads so.
func (f *Feed) Withdraw(text string) {
	f.change(func(h *Headlines) {
		h.Toasts = slices.DeleteFunc(slices.Clone(h.Toasts), func(t Toast) bool { return t.Text == text })
	})
}

// WithdrawNotices is for while a card says the same, with buttons.
func (f *Feed) WithdrawNotices() {
	f.change(func(h *Headlines) {
		h.Toasts = slices.DeleteFunc(slices.Clone(h.Toasts), func(t Toast) bool { return t.isNotice })
	})
}

func (f *Feed) change(edit func(*Headlines)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit(&f.last)
}

// Read gives the news so far, which later events leave as they are.
func (f *Feed) Read() Headlines {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.last
}
