// Package bars is the bar above the game, with the peers, and the one below it, with the clock and its controls.
package bars

import (
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	// TopHeight is that of the upper bar.
	TopHeight = 40
	// itemGap is the room between two peers, or two figures, in a bar.
	itemGap = 18
)

// TopButton is one at the right of the top bar. Its width is fixed, so that it stays put.
type TopButton struct {
	widgets.Button
	Width float64
}

// PaintTop shows the game's name and the peers. The buttons go from right to left.
func PaintTop(ui *widgets.UI, bar canvas.Box, s *scene.Scene, buttons []TopButton) {
	ui.Fill(bar, 0, widgets.BarFill)
	ui.Fill(bar.CutBottom(1), 0, widgets.Edge)
	row := bar.Inset(widgets.Margin, 0)
	for _, b := range buttons {
		ui.Button(row.CutRight(b.Width), b.Button)
	}
	row.CutRight(widgets.Margin)
	ui.Write(&row, ui.Shorten(s.Game.Name, widgets.NameText, row.W/3), widgets.NameText, widgets.Bright)
	row.CutLeft(widgets.Margin)
	switch {
	case s.IsReplay():
		ui.Tag(&row, "REPLAY")
	case s.Status.Player == 0:
		ui.Tag(&row, "WATCHING")
	}
	if route := s.Status.Route; route != "" {
		row.CutLeft(widgets.Gap)
		ui.Tag(&row, strings.ToUpper(string(route)))
	}
	row.CutLeft(widgets.Margin)
	paintPeers(ui, row, s)
}

// paintPeers lists as many peers as fit, and counts the rest.
func paintPeers(ui *widgets.UI, row canvas.Box, s *scene.Scene) {
	const (
		maxNameWidth = 120
		linkWidth    = 40 // fixed, so that names stay put as round trips change
		countWidth   = 36
	)
	for i, peer := range s.Status.Peers {
		name := ui.Shorten(widgets.PeerName(peer, s.Status.Player), widgets.BodyText, maxNameWidth)
		width := widgets.PeerDotWidth + ui.Measure(name, widgets.BodyText) + itemGap
		if !s.IsReplay() {
			width += linkWidth
		}
		route := widgets.PeerRoute(peer)
		if route != "" {
			width += ui.Measure(route, widgets.SmallText) + 6
		}
		if width > row.W-countWidth {
			ui.Write(&row, fmt.Sprintf("+%d", len(s.Status.Peers)-i), widgets.BodyText, widgets.Muted)
			return
		}
		slot := row.CutLeft(width)
		ui.PeerDot(&slot, peer)
		ui.Write(&slot, name, widgets.BodyText, widgets.Bright)
		if !s.IsReplay() {
			if route != "" {
				slot.CutLeft(6)
				ui.Write(&slot, route, widgets.SmallText, widgets.Warning)
			}
			link, tone := widgets.PeerLink(peer)
			slot.CutLeft(6)
			ui.Write(&slot, link, widgets.SmallText, tone)
		}
	}
}
