package window

import (
	"image/color"
	"slices"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	maxToasts      = 4
	maxToastWidth  = 560
	toastLifetime  = 5 * time.Second
	toastFade      = 300 * time.Millisecond
	desyncLifetime = 20 * time.Second
)

// news keeps what a session's events have said. It is safe for concurrent use.
type news struct {
	mu   sync.Mutex
	last headlines
}

type headlines struct {
	toasts  []toast
	loading event.Loading
	// desync is the latest, of this peer or, on a host, of any.
	desync   *event.Desync
	desyncAt time.Time
}

// toast is a line that shows for a few seconds.
type toast struct {
	text string
	tone color.NRGBA
	born time.Time
}

func (n *news) hear(e event.Event) {
	switch e := e.(type) {
	case event.Joined:
		n.post(e.Name+" joined", playerColor(e.Player))
	case event.Left:
		n.post(e.Name+" left", playerColor(e.Player))
	case event.Rejected:
		n.post(e.Action+" was rejected: "+e.Reason, danger)
	case event.Error:
		n.post(e.Message, danger)
	case event.Notice:
		n.post(sentence(e.Message), accent)
	case event.Loading:
		n.change(func(h *headlines) { h.loading = e })
	case event.Ready:
		n.change(func(h *headlines) { h.loading = event.Loading{} })
	case event.Resynced:
		n.change(func(h *headlines) { h.loading = event.Loading{} })
		n.post("In step with the host again at tick "+grouped(e.Tick), good)
	case event.Reconnected:
		n.post("Connected to the host again", good)
	case event.Desync:
		n.change(func(h *headlines) { h.desync, h.desyncAt = &e, time.Now() })
	}
}

func (n *news) change(edit func(*headlines)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	edit(&n.last)
}

func (n *news) post(text string, tone color.NRGBA) {
	n.change(func(h *headlines) {
		// A clone, because the window may be reading the old list.
		h.toasts = slices.DeleteFunc(slices.Clone(h.toasts), func(t toast) bool { return t.text == text })
		h.toasts = append(h.toasts[max(len(h.toasts)+1-maxToasts, 0):], toast{text, tone, time.Now()})
	})
}

func (n *news) read() headlines {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.last
}

func (a *app) paintToasts(stage box) {
	const height, dotWidth = 28, 24
	c, room := &a.canvas, stage.inset(margin, margin)
	for _, t := range slices.Backward(a.news.read().toasts) {
		opacity := float64(toastLifetime-a.now.Sub(t.born)) / float64(toastFade)
		if opacity <= 0 || t.text == a.status.Failure { // a card has that one
			continue
		}
		text := c.shorten(t.text, bodyText, min(room.w, maxToastWidth)-dotWidth-margin)
		row := room.cutBottom(height)
		row.w = dotWidth + c.measure(text, bodyText) + margin
		room.cutBottom(buttonGap)
		c.fill(row, cornerRadius, faded(cardFill, min(opacity, 0.94)))
		c.circle(row.cutLeft(dotWidth).centre().plus(point{1, 0}), 4, faded(t.tone, opacity))
		c.write(&row, text, bodyText, faded(bright, opacity))
	}
}
