package form

import (
	"strconv"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	// Height suits a button, a check box, a stepper or a field.
	Height = 32
	// Gap leaves room between two controls for the ring of the focus.
	Gap = 8

	radius    = 6
	ringReach = 3
)

// Button does something. It cannot be reached while Press is nil.
type Button struct {
	ID    ID
	Label string
	// Primary marks what most people came for.
	Primary bool
	Press   func()
}

// Width is what the button needs.
func (b Button) Width(ruler canvas.Ruler) float64 {
	const minWidth, padding = 72, 16
	return max(ruler.Measure(b.Label, widgets.StrongText)+2*padding, minWidth)
}

// Button paints one that fills a box.
func (f *Form) Button(box canvas.Box, b Button) {
	fill, ink := widgets.ButtonFill, widgets.Bright
	switch {
	case b.Press == nil:
		ink = widgets.Faint
	case b.Primary:
		fill, ink = widgets.Accent, widgets.Backdrop
	case f.ui.Hovers(box):
		fill = widgets.HoverFill
	}
	f.ui.Fill(box, radius, fill)
	f.ui.WriteCentred(box, b.Label, widgets.StrongText, ink)
	if b.Press != nil {
		f.onClick(b.ID, box, b.Press)
		f.add(control{id: b.ID, box: box, press: b.Press})
	}
}

// ButtonsAtRight paints some in their order at the right of a row, and cuts that part off the row.
func (f *Form) ButtonsAtRight(row *canvas.Box, buttons ...Button) {
	width := 0.0
	for _, b := range buttons {
		width += Gap + b.Width(f.ui.Ruler)
	}
	room := row.CutRight(width)
	for _, b := range buttons {
		room.CutLeft(Gap)
		f.Button(room.CutLeft(b.Width(f.ui.Ruler)), b)
	}
}

// Check paints a check box with its label at the left of a row, and cuts that part off the row.
func (f *Form) Check(row *canvas.Box, id ID, label string, on *bool) {
	const side, indent = 18, 30
	box := row.CutLeft(min(indent+f.ui.Measure(label, widgets.BodyText)+Gap, row.W))
	text := box
	mark := text.CutLeft(indent).Centred(side, side)
	if *on {
		at := mark.Centre()
		f.ui.Fill(mark, 4, widgets.Accent)
		f.ui.Line(at.Plus(canvas.Pt(-4.5, 0)), at.Plus(canvas.Pt(-1, 3.5)), 2, widgets.Backdrop)
		f.ui.Line(at.Plus(canvas.Pt(-1, 3.5)), at.Plus(canvas.Pt(4.5, -3.5)), 2, widgets.Backdrop)
	} else {
		f.ui.Fill(mark, 4, widgets.WellFill)
		f.ui.Border(mark, 4, 1, widgets.Faint)
	}
	f.ui.Write(&text, label, widgets.BodyText, widgets.Bright)
	toggle := func() { *on = !*on }
	f.onClick(id, box, toggle)
	f.add(control{id: id, box: box, press: toggle})
}

// Stepper paints a number from 0 to most, between a minus and a plus. One beyond that range is changed only by a step.
func (f *Form) Stepper(box canvas.Box, id ID, number *int, most int) {
	within := func(n int) int { return max(0, min(n, most)) }
	step := func(by int) { *number = within(within(*number) + by) }
	f.ui.Fill(box, radius, widgets.WellFill)
	middle := box
	for _, end := range []struct {
		box  canvas.Box
		icon widgets.Icon
		by   int
	}{
		{box: middle.CutLeft(box.H), icon: widgets.MinusIcon, by: -1},
		{box: middle.CutRight(box.H), icon: widgets.PlusIcon, by: 1},
	} {
		fill, ink := widgets.ButtonFill, widgets.Bright
		if next := within(*number) + end.by; next < 0 || next > most {
			ink = widgets.Faint
		} else if f.ui.Hovers(end.box) {
			fill = widgets.HoverFill
		}
		f.ui.Fill(end.box, radius, fill)
		end.icon(&f.ui.Canvas, end.box.Centre(), ink)
		f.onClick(id, end.box, func() { step(end.by) })
	}
	f.ui.WriteCentred(middle, strconv.Itoa(within(*number)), widgets.NameText, widgets.Bright)
	f.add(control{id: id, box: box, across: step})
}

// Choice is a set of options, of which one is chosen. The arrows choose another.
type Choice struct {
	ID ID
	// Boxes has one for each option.
	Boxes  []canvas.Box
	Chosen int
	Choose func(option int)
	// Upright options go by Up and Down, and others by Left and Right.
	Upright bool
	// Flat options have no fill until they are chosen or pointed at.
	Flat bool
	// Press, if set, is what Enter does in place of the form's Submit.
	Press func()
}

// Choice paints the options' surfaces, and leaves it to the caller to write on them.
func (f *Form) Choice(c Choice) {
	if len(c.Boxes) == 0 {
		return
	}
	for i, box := range c.Boxes {
		switch {
		case i == c.Chosen:
			f.ui.Fill(box, radius, canvas.Faded(widgets.Accent, 0.18))
			f.ui.Border(box, radius, 1, widgets.Accent)
		case f.ui.Hovers(box):
			f.ui.Fill(box, radius, widgets.HoverFill)
		case !c.Flat:
			f.ui.Fill(box, radius, widgets.ButtonFill)
		}
		f.onClick(c.ID, box, func() { c.Choose(i) })
	}
	move := func(step int) (moved bool) {
		next := c.Chosen + step
		if next < 0 || next >= len(c.Boxes) {
			return false
		}
		c.Chosen = next
		c.Choose(next)
		return true
	}
	whole := control{id: c.ID, box: c.Boxes[c.Chosen], press: c.Press}
	if c.Upright {
		whole.along = move
	} else {
		whole.across = func(step int) { move(step) }
	}
	f.add(whole)
}
