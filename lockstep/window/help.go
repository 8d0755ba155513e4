package window

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
	"github.com/tickbase/tickbase/lockstep/window/internal/widgets"
)

const (
	helpWidth                          = 760
	helpTitleHeight                    = 36
	minHelpRowHeight, maxHelpRowHeight = 18, 27
)

// help is a sheet that lists the keys and the mouse's uses, and shows a host its invite and where it saves.
type help struct {
	bindings *bindings
	open     bool
}

func (h *help) toggle() { h.open = !h.open }

func (h *help) paint(ui *widgets.UI, window canvas.Box, s *scene, savedIn string) {
	ui.Dim(window)
	ui.AddHotspot(widgets.Hotspot{Box: window, Click: h.toggle})

	width := min(helpWidth, window.W-2*widgets.Margin)
	var lines []string
	if s.hasInvite() {
		lines = append(lines, "Invite: "+s.live.invite)
	}
	if savedIn != "" {
		lines = append(lines, howToGoOn(savedIn))
	}
	hosting := widgets.Code(ui.Ruler, lines, width-2*widgets.SheetPadding, 2)
	fixedHeight := 2*widgets.SheetPadding + helpTitleHeight + hosting.Height()
	roomForRows := window.H - 2*widgets.Margin - fixedHeight

	view := viewHelp(h.bindings)
	maxGameRows := max(int(roomForRows/minHelpRowHeight)-len(view), 2)
	left := slices.Concat(abridge(gameHelp(s), maxGameRows), view)
	right := shortcutHelp(h.bindings, s)
	rowCount := float64(max(len(left), len(right)))
	rowHeight := canvas.Clamp(roomForRows/rowCount, minHelpRowHeight, maxHelpRowHeight)

	room := ui.Sheet(window.Centred(width, fixedHeight+rowCount*rowHeight))
	title := room.CutTop(helpTitleHeight)
	ui.CloseButton(&title, h.toggle)
	ui.Write(&title, "Controls", widgets.TitleText, widgets.Bright)
	columns := room.CutTop(rowCount * rowHeight)
	paintHelpColumn(ui, columns.CutLeft(columns.W/2), left, rowHeight)
	paintHelpColumn(ui, columns, right, rowHeight)
	ui.Paragraph(&room, hosting)
}

// abridge keeps at most limit rows, of which the last counts those that were left out.
func abridge(rows []helpRow, limit int) []helpRow {
	if len(rows) <= limit {
		return rows
	}
	kept := rows[:limit-1]
	return append(kept, keyRow(fmt.Sprintf("and %d more", len(rows)-len(kept)), "…"))
}

func paintHelpColumn(ui *widgets.UI, column canvas.Box, rows []helpRow, rowHeight float64) {
	const keysWidth = 124
	for _, r := range rows {
		row := column.CutTop(rowHeight)
		row.CutRight(widgets.Margin)
		if r.heading {
			row.CutTop(rowHeight / 5)
			ui.Write(&row, r.text, widgets.CaptionText, widgets.Accent)
			continue
		}
		textStart := row.X + keysWidth
		for _, key := range r.keys {
			width := max(ui.Measure(key, widgets.SmallText)+widgets.Margin, 24)
			if width > row.W-keysWidth/2 { // leave some room for the text
				break
			}
			keycap := row.CutLeft(width).Inset(0, rowHeight/10)
			ui.Fill(keycap, 4, widgets.HoverFill)
			ui.WriteCentred(keycap, key, widgets.SmallText, widgets.Bright)
			row.CutLeft(widgets.Gap)
		}
		row.CutLeft(max(textStart-row.X, widgets.Gap))
		ui.Write(&row, r.text, widgets.BodyText, widgets.Muted)
	}
}
