package gui

import (
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/panels"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	topBarHeight = 40
	// itemGap is the room between two peers, or two figures, in a bar.
	itemGap         = 18
	menuButtonWidth = 60
)

// topBar shows the game's name, the peers, and the buttons that act on the window.
type topBar struct {
	help     *help
	panel    *panels.Side
	camera   *camera
	gameMenu *gameMenu
}

func (t *topBar) paint(ui *widgets.UI, bar canvas.Box, s *scene) {
	ui.Fill(bar, 0, widgets.BarFill)
	ui.Fill(bar.CutBottom(1), 0, widgets.Edge)
	row := bar.Inset(widgets.Margin, 0)
	ui.Button(row.CutRight(56), widgets.Button{Label: "Help", On: t.help.open, Click: t.help.toggle})
	if !s.isReplay() {
		ui.Button(row.CutRight(58), widgets.Button{Label: "Stats", On: t.panel.StatsOpen(), Click: t.panel.ToggleStats})
	}
	if s.hasGameMenu() {
		ui.Button(row.CutRight(menuButtonWidth), widgets.Button{Label: "Menu", On: t.gameMenu.isOpen, Click: t.gameMenu.open})
	}
	if s.hasInvite() && !s.live.over {
		ui.Button(row.CutRight(96), widgets.Button{Label: "Copy invite", Click: t.gameMenu.copyInvite})
	}
	if t.camera.moved() {
		ui.Button(row.CutRight(92), widgets.Button{Label: "Reset view", Click: t.camera.reset})
	}
	row.CutRight(widgets.Margin)
	ui.Write(&row, ui.Shorten(s.game.Name, widgets.NameText, row.W/3), widgets.NameText, widgets.Bright)
	row.CutLeft(widgets.Margin)
	switch {
	case s.isReplay():
		ui.Tag(&row, "REPLAY")
	case s.status.Player == 0:
		ui.Tag(&row, "WATCHING")
	}
	if route := s.status.Route; route != "" {
		row.CutLeft(widgets.Gap)
		ui.Tag(&row, strings.ToUpper(string(route)))
	}
	row.CutLeft(widgets.Margin)
	paintPeers(ui, row, s)
}

// paintPeers lists as many peers as fit, and counts the rest.
func paintPeers(ui *widgets.UI, row canvas.Box, s *scene) {
	const (
		maxNameWidth = 120
		linkWidth    = 40 // fixed, so that names stay put as round trips change
		countWidth   = 36
	)
	for i, peer := range s.status.Peers {
		name := ui.Shorten(widgets.PeerName(peer, s.status.Player), widgets.BodyText, maxNameWidth)
		width := widgets.PeerDotWidth + ui.Measure(name, widgets.BodyText) + itemGap
		if !s.isReplay() {
			width += linkWidth
		}
		route := widgets.PeerRoute(peer)
		if route != "" {
			width += ui.Measure(route, widgets.SmallText) + 6
		}
		if width > row.W-countWidth {
			ui.Write(&row, fmt.Sprintf("+%d", len(s.status.Peers)-i), widgets.BodyText, widgets.Muted)
			return
		}
		slot := row.CutLeft(width)
		ui.PeerDot(&slot, peer)
		ui.Write(&slot, name, widgets.BodyText, widgets.Bright)
		if !s.isReplay() {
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
