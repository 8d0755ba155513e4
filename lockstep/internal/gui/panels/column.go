package panels

import (
	"image/color"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	tallRowHeight = widgets.RowHeight + 2
	maxNoteLines  = 6
)

// column paints the rows of the panel, one below the other.
type column struct {
	ui *widgets.UI
	// view is the part that can be seen, and y the top of the next row.
	view canvas.Box
	y    float64
}

// next hands out a row, and says whether any of it is in view.
func (c *column) next(height float64) (row canvas.Box, visible bool) {
	row = canvas.XYWH(c.view.X+widgets.Margin, c.y, c.rowWidth(), height)
	c.y += height
	return row, row.Bottom() > c.view.Y && row.Y < c.view.Bottom()
}

func (c *column) skip(height float64) { c.y += height }

func (c *column) rowWidth() float64 { return c.view.W - 2*widgets.Margin }

func (c *column) heading(title, note string) {
	c.skip(widgets.Margin)
	row, _ := c.next(tallRowHeight)
	c.ui.Write(&row, title, widgets.CaptionText, widgets.Accent)
	c.ui.WriteRight(&row, note, widgets.SmallText, widgets.Faint)
}

// band is a lesser heading, on a strip of colour.
func (c *column) band(title, note string) {
	row, visible := c.next(widgets.RowHeight + 8)
	if !visible {
		return
	}
	row = row.Inset(-4, 3)
	c.ui.Fill(row, 4, widgets.ButtonFill)
	row = row.Inset(4, 0)
	c.ui.WriteRight(&row, note, widgets.SmallText, widgets.Muted)
	c.ui.Write(&row, title, widgets.StrongText, widgets.Bright)
}

// pair writes a name on the left and its value on the right.
func (c *column) pair(name, value string) {
	row, visible := c.next(widgets.RowHeight)
	if !visible {
		return
	}
	c.ui.Write(&row, c.ui.Shorten(name, widgets.BodyText, row.W*0.6), widgets.BodyText, widgets.Muted)
	row.CutLeft(widgets.Margin)
	c.ui.WriteRight(&row, value, widgets.CodeText, widgets.Bright)
}

func (c *column) note(text string, tone color.NRGBA) {
	for _, line := range c.ui.Wrap(text, widgets.BodyText, c.rowWidth(), maxNoteLines) {
		row, _ := c.next(widgets.RowHeight)
		c.ui.Write(&row, line, widgets.BodyText, tone)
	}
}
