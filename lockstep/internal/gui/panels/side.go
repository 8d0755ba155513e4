// Package panels is the window's side panel and what opens in it: the inspector,
// which shows an entity's rows, and the stats, which are the players and plots.
package panels

import (
	"context"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/world"
)

const (
	// Width is that of the open panel, in points.
	Width          = 300
	scrollPerNotch = 3 * widgets.RowHeight
)

// Side is the side panel. It shows the inspector above the stats, and scrolls.
type Side struct {
	inspector *inspector
	stats     stats
	statsOpen bool
	scroll    float64
}

// NewSide returns a panel with nothing open.
func NewSide() *Side { return &Side{inspector: newInspector()} }

// View lets a function read the world. It may wait for a tick.
type View func(context.Context, func(*world.View) error) error

// Run reads the rows of the inspected entity, until the context ends. It is the one method to call on another goroutine.
// Once view returns errEnded, the rows that were read last stay.
func (s *Side) Run(ctx context.Context, view View, errEnded error) {
	s.inspector.run(ctx, view, errEnded)
}

// Observe gives the stats a frame's status. Call it while they are closed too, so that the plots open with a past.
func (s *Side) Observe(status event.Status, hosting bool, now time.Time) {
	s.stats.observe(status, hosting, now)
}

// IsOpen reports whether the panel has anything to show.
func (s *Side) IsOpen() bool { return s.statsOpen || s.inspector.picked != nil }

// StatsOpen reports whether the stats are shown.
func (s *Side) StatsOpen() bool { return s.statsOpen }

// ToggleStats opens or closes the stats.
func (s *Side) ToggleStats() { s.statsOpen = !s.statsOpen }

// Inspected is the shape whose entity the inspector shows, or nil.
func (s *Side) Inspected() *world.Shape { return s.inspector.picked }

// Inspect opens the inspector on a shape's entity, or closes it if the shape is nil, and scrolls to the top.
func (s *Side) Inspect(shape *world.Shape) {
	s.inspector.pick(shape)
	s.scroll = 0
}

// CloseTopmost closes the inspector, or else the stats.
func (s *Side) CloseTopmost() {
	if s.inspector.picked != nil {
		s.inspector.pick(nil)
	} else {
		s.statsOpen = false
	}
}

// Paint fills a box with what is open.
func (s *Side) Paint(ui *widgets.UI, panel canvas.Box) {
	ui.ClipTo(panel)
	ui.Fill(panel, 0, widgets.BarFill)
	ui.Fill(panel.CutLeft(1), 0, widgets.Edge)
	ui.AddHotspot(widgets.Hotspot{Box: panel, Scroll: func(notches float64) {
		s.scroll = max(s.scroll-notches*scrollPerNotch, 0)
	}})
	top := panel.Y - s.scroll
	rows := &column{ui: ui, view: panel, y: top}
	if s.inspector.picked != nil {
		s.inspector.paint(rows)
	}
	if s.statsOpen {
		s.stats.paint(rows)
	}
	height := rows.y + widgets.Margin - top
	s.scroll = canvas.Clamp(s.scroll, 0, height-panel.H)
	if share := panel.H / height; share < 1 {
		scrollBar := canvas.XYWH(panel.Right()-6, panel.Y+s.scroll*share, 4, panel.H*share)
		ui.Fill(scrollBar, 2, widgets.HoverFill)
	}
}
