package screens

// What all pages share: the sheet, the tabs, the name, and the row of buttons at the foot.

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/form"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	maxSheetWidth, maxSheetHeight = 880, 540
	sideWidth, minSideWidth       = 208, 160
	padding                       = 20
	tabHeight                     = 36
	headHeight, footHeight        = 56, 56
	captionHeight                 = 28
	maxNoteLines                  = 4
)

// content is what a page puts in the frame.
type content struct {
	title string
	body  func(ui *widgets.UI, column *canvas.Box)
	// note goes beside the buttons. The last of those is also what Enter does.
	note    string
	buttons []form.Button
}

var tabLabels = []string{hostPage: "Host", joinPage: "Join", savesPage: "Saves and replays"}

// Paint fills the window.
func (m *Menu) Paint(ui *widgets.UI, window canvas.Box, now time.Time) {
	m.form.Begin(ui, now)
	defer m.form.End()
	paintBackdrop(ui, window)
	sheet := window.Centred(min(window.W-2*widgets.Margin, maxSheetWidth), min(window.H-2*widgets.Margin, maxSheetHeight))
	ui.Sheet(sheet)
	side := sheet.CutLeft(canvas.Clamp(sheet.W/4, minSideWidth, sideWidth))
	ui.Fill(sheet.CutLeft(1), 0, widgets.Edge)
	side = side.Inset(widgets.Margin, 0)
	paintLogo(ui, side.CutTop(headHeight))
	m.paintTabs(ui, &side)
	switch m.page {
	case hostPage:
		m.paintPage(ui, sheet, window, m.hostContent())
	case joinPage:
		m.paintPage(ui, sheet, window, m.joinContent())
	case savesPage:
		m.paintPage(ui, sheet, window, m.savesContent(now))
	}
	m.paintNameAndQuit(ui, side)
}

// paintBackdrop strews dots in the players' colours. They stand still, so that an idle menu draws no frames.
func paintBackdrop(ui *widgets.UI, window canvas.Box) {
	const spacing, maxAcross = 44, 60
	ui.Fill(window, 0, widgets.Backdrop)
	step := max(spacing, window.W/maxAcross, window.H/maxAcross)
	for row := range int(window.H/step) + 1 {
		for column := range int(window.W/step) + 1 {
			at := canvas.Pt((float64(column)+0.5)*step, (float64(row)+0.5)*step)
			if pick := (column*column*7 + row*row*3 + column*row*5 + column) % 47; pick < 5 {
				ui.Circle(at, 3.5, canvas.Faded(widgets.PlayerColor(pick+1), 0.55))
			} else {
				ui.Circle(at, 1.2, widgets.Edge)
			}
		}
	}
}

func paintLogo(ui *widgets.UI, row canvas.Box) {
	centre := row.CutLeft(30).Centre()
	for i, offset := range []canvas.Point{{X: -5, Y: -5}, {X: 5, Y: -5}, {X: -5, Y: 5}, {X: 5, Y: 5}} {
		ui.Circle(centre.Plus(offset), 4, widgets.PlayerColor(i+1))
	}
	row.CutLeft(widgets.Gap)
	ui.Write(&row, "Tickbase", widgets.TitleText, widgets.Bright)
}

func (m *Menu) paintTabs(ui *widgets.UI, side *canvas.Box) {
	side.CutTop(widgets.Gap)
	boxes := stack(side, len(tabLabels), tabHeight)
	m.form.Choice(form.Choice{
		ID: tabsID, Boxes: boxes, Chosen: int(m.page), Upright: true, Flat: true,
		Choose: func(i int) { m.open(page(i)) },
		Press:  func() { m.form.Step(1) },
	})
	for i, box := range boxes {
		ink := widgets.Muted
		if page(i) == m.page {
			ink = widgets.Bright
		}
		row := box.Inset(10, 0)
		ui.Write(&row, tabLabels[i], widgets.StrongText, ink)
	}
}

func (m *Menu) paintNameAndQuit(ui *widgets.UI, side canvas.Box) {
	quit := side.CutBottom(footHeight).Centred(side.W, form.Height)
	name := side.CutBottom(form.Height)
	label := side.CutBottom(captionHeight)
	ui.Write(&label, "YOUR NAME", widgets.CaptionText, widgets.Accent)
	m.form.Field(name, form.Field{ID: nameID, Line: &m.name, Hint: "Type a name"})
	m.form.Button(quit, form.Button{ID: "quit", Label: "Quit", Press: m.actions.Quit})
}

func (m *Menu) paintPage(ui *widgets.UI, room, window canvas.Box, c content) {
	head := room.CutTop(headHeight-form.Gap).Inset(padding, 0)
	head.CutTop(form.Gap)
	ui.Write(&head, c.title, widgets.TitleText, widgets.Bright)
	foot := room.CutBottom(footHeight)
	m.paintMessage(ui, &room)
	m.form.Scroll(&m.scroller, room, window, padding, func(column *canvas.Box) { c.body(ui, column) })

	ui.Fill(canvas.XYWH(foot.X, foot.Y, foot.W, 1), 0, widgets.Edge)
	foot = foot.Centred(foot.W-2*padding, form.Height)
	m.form.ButtonsAtRight(&foot, c.buttons...)
	m.form.Submit = c.buttons[len(c.buttons)-1].Press
	lines := ui.Wrap(c.note, widgets.SmallText, foot.W, 2)
	foot = foot.Centred(foot.W, float64(len(lines))*form.Height/2)
	for _, line := range lines {
		row := foot.CutTop(form.Height / 2)
		ui.Write(&row, line, widgets.SmallText, widgets.Muted)
	}
}

// stack cuts boxes off the top of a column.
func stack(column *canvas.Box, count int, height float64) (boxes []canvas.Box) {
	for range count {
		boxes = append(boxes, column.CutTop(height))
		column.CutTop(widgets.Gap)
	}
	return boxes
}

// grid cuts rows off the top of a column, and divides each into boxes.
func grid(column *canvas.Box, count, across int, height float64) (boxes []canvas.Box) {
	width := (column.W+form.Gap)/float64(across) - form.Gap
	var row canvas.Box
	for i := range count {
		if i%across == 0 {
			row = column.CutTop(height)
			column.CutTop(form.Gap)
		}
		boxes = append(boxes, row.CutLeft(width))
		row.CutLeft(form.Gap)
	}
	return boxes
}

// caption names the controls below it.
func caption(ui *widgets.UI, column *canvas.Box, text string) {
	row := column.CutTop(captionHeight)
	ui.Write(&row, text, widgets.CaptionText, widgets.Accent)
}

// note explains the controls above it.
func note(ui *widgets.UI, column *canvas.Box, text string) {
	for _, line := range ui.Wrap(text, widgets.SmallText, column.W, maxNoteLines) {
		row := column.CutTop(widgets.RowHeight - 2)
		ui.Write(&row, line, widgets.SmallText, widgets.Muted)
	}
	column.CutTop(form.Gap)
}

// label writes a name over a detail, in the middle of a box's height.
func label(ui *widgets.UI, box canvas.Box, name, detail string) {
	box = box.Centred(box.W, 2*widgets.RowHeight-widgets.Gap)
	upper := box.CutTop(widgets.RowHeight)
	ui.Write(&upper, name, widgets.NameText, widgets.Bright)
	ui.Write(&box, detail, widgets.SmallText, widgets.Muted)
}
