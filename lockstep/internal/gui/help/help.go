// Package help is the sheet that lists the keys.
package help

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	helpColumnWidth, maxHelpColumns    = 356, 4
	helpTitleHeight                    = 36
	minHelpRowHeight, maxHelpRowHeight = 21, 27
	// helpKeysWidth is the room for a row's keys, unless they need more.
	helpKeysWidth = 124
)

// Sheet is a sheet that lists the keys and the mouse's uses, and shows a host its invite and where it saves.
type Sheet struct {
	Bindings *input.Bindings
	IsOpen   bool
	// page counts on for ever, and wraps round.
	page int
}

// Toggle opens it on its first page, or closes it.
func (h *Sheet) Toggle() { h.IsOpen, h.page = !h.IsOpen, 0 }

// Paint takes the folder in which a host saves by itself, if it does.
func (h *Sheet) Paint(ui *widgets.UI, window canvas.Box, s *scene.Scene, savedIn string) {
	ui.Dim(window)
	ui.AddHotspot(widgets.Hotspot{Box: window, Click: h.Toggle})

	most := window.Inset(widgets.Margin+widgets.SheetPadding, widgets.Margin+widgets.SheetPadding)
	columnWidth := min(helpColumnWidth, most.W/2)
	hosting := hostingHelp(ui.Ruler, s, savedIn, 2*columnWidth)
	roomForRows := most.H - helpTitleHeight - hosting.Height()

	sections := [][]helpRow{gameHelp(h.Bindings.List, s), viewHelp(h.Bindings, s), shortcutHelp(h.Bindings, s)}
	for i, rows := range sections {
		sections[i] = wrapKeys(ui.Ruler, rows, columnWidth)
	}
	across := int(canvas.Clamp(most.W/helpColumnWidth, 2, maxHelpColumns))
	columns := arrange(sections, across, max(int(roomForRows/minHelpRowHeight), 2))
	rowCount := float64(len(slices.MaxFunc(columns, func(a, b []helpRow) int { return len(a) - len(b) })))
	rowHeight := canvas.Clamp(roomForRows/rowCount, minHelpRowHeight, maxHelpRowHeight)
	pages := slices.Collect(slices.Chunk(columns, across))
	page := h.page % len(pages)

	inner := window.Centred(float64(max(len(pages[0]), 2))*columnWidth, helpTitleHeight+rowCount*rowHeight+hosting.Height())
	room := ui.Sheet(inner.Inset(-widgets.SheetPadding, -widgets.SheetPadding))
	title := room.CutTop(helpTitleHeight)
	ui.CloseButton(&title, h.Toggle)
	if len(pages) > 1 {
		ui.Button(title.CutRight(120), widgets.Button{Label: fmt.Sprintf("Page %d of %d ›", page+1, len(pages)), Click: func() { h.page++ }})
	}
	ui.Write(&title, "Controls", widgets.TitleText, widgets.Bright)
	body := room.CutTop(rowCount * rowHeight)
	for _, rows := range pages[page] {
		paintHelpColumn(ui, body.CutLeft(columnWidth), rows, rowHeight)
	}
	ui.Paragraph(&room, hosting)
}

// hostingHelp is a host's invite, whole, and where it saves.
func hostingHelp(ruler canvas.Ruler, s *scene.Scene, savedIn string, width float64) widgets.Paragraph {
	const maxFolderLines = 3
	var lines []string
	if s.HasInvite() {
		lines = widgets.CodeLines(ruler, "Invite: "+s.Live.Invite, width, scene.MaxInviteLines)
	}
	if savedIn != "" {
		lines = append(lines, widgets.CodeLines(ruler, s.HowToGoOn(savedIn), width, maxFolderLines)...)
	}
	return widgets.Code(ruler, lines, width, 1)
}

// arrange puts the sections in as few and as short columns as will do. If more are needed than go across, it fills them.
func arrange(sections [][]helpRow, across, maxRows int) [][]helpRow {
	const easyRows = 18 // beyond which another column reads better
	for wanted := 2; wanted <= across; wanted++ {
		for height := 2; height <= maxRows && (height <= easyRows || wanted == across); height++ {
			if columns := flow(sections, height); len(columns) <= wanted {
				return columns
			}
		}
	}
	return flow(sections, maxRows)
}

// flow fills columns of some height. Only a section that is longer than that is split.
func flow(sections [][]helpRow, height int) (columns [][]helpRow) {
	for _, rows := range sections {
		if last := len(columns) - 1; last >= 0 && len(columns[last])+len(rows) <= height {
			columns[last] = slices.Concat(columns[last], rows)
		} else {
			columns = slices.AppendSeq(columns, slices.Chunk(rows, height))
		}
	}
	return columns
}

// wrapKeys gives further rows to the keys that would leave too little room for their text.
func wrapKeys(ruler canvas.Ruler, rows []helpRow, columnWidth float64) (wrapped []helpRow) {
	for _, r := range rows {
		room := max(columnWidth-widgets.Margin-widgets.Gap-ruler.Measure(r.text, widgets.BodyText), helpKeysWidth)
		wrapped = append(wrapped, helpRow{heading: r.heading, text: r.text})
		used := 0.0
		for _, key := range r.keys {
			width := keycapWidth(ruler, key) + widgets.Gap
			if used > 0 && used+width > room {
				wrapped, used = append(wrapped, helpRow{}), 0
			}
			last := &wrapped[len(wrapped)-1]
			last.keys, used = append(last.keys, key), used+width
		}
	}
	return wrapped
}

func keycapWidth(ruler canvas.Ruler, key string) float64 {
	return canvas.Clamp(ruler.Measure(key, widgets.SmallText)+widgets.Margin, 24, 1.5*helpKeysWidth)
}

func paintHelpColumn(ui *widgets.UI, column canvas.Box, rows []helpRow, rowHeight float64) {
	for _, r := range rows {
		row := column.CutTop(rowHeight)
		row.CutRight(widgets.Margin)
		if r.heading {
			row.CutTop(rowHeight / 5)
			ui.Write(&row, r.text, widgets.CaptionText, widgets.Accent)
			continue
		}
		textStart := min(row.X+helpKeysWidth, row.Right()-ui.Measure(r.text, widgets.BodyText))
		for _, key := range r.keys {
			keycap := row.CutLeft(keycapWidth(ui.Ruler, key)).Inset(0, rowHeight/10)
			ui.Fill(keycap, 4, widgets.HoverFill)
			ui.WriteCentred(keycap, key, widgets.SmallText, widgets.Bright)
			row.CutLeft(widgets.Gap)
		}
		row.CutLeft(max(textStart-row.X, widgets.Gap))
		ui.Write(&row, r.text, widgets.BodyText, widgets.Muted)
	}
}
