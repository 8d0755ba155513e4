package window

import (
	"fmt"
	"image/color"
	"slices"
	"time"
)

const (
	plotHeight      = 52
	minPlottedTicks = 4
	scrollPerNotch  = 3 * rowHeight
)

// column hands out the rows of the side panel, which scrolls.
type column struct {
	view box
	y    float64
}

// next is false for a row that is scrolled out of sight.
func (c *column) next(height float64) (row box, visible bool) {
	row = box{c.view.x + margin, c.y, c.view.w - 2*margin, height}
	c.y += height
	return row, row.bottom() > c.view.y && row.y < c.view.bottom()
}

func (a *app) paintPanel(panel box) {
	if panel.w == 0 {
		return
	}
	c := &a.canvas
	c.clipTo(panel)
	c.fill(panel, 0, barFill)
	c.fill(panel.cutLeft(1), 0, edge)
	a.hotspots = append(a.hotspots, hotspot{box: panel, scroll: func(notches float64) {
		a.panelScroll = max(a.panelScroll-notches*scrollPerNotch, 0)
	}})
	top := panel.y - a.panelScroll
	rows := &column{panel, top}
	if a.inspector.picked != nil {
		a.paintInspection(rows)
	}
	if a.showStats {
		a.paintPeers(rows)
		a.paintLink(rows)
		a.paintCosts(rows)
	}
	height := rows.y + margin - top
	a.panelScroll = clamp(a.panelScroll, 0, height-panel.h)
	if share := panel.h / height; share < 1 {
		c.fill(box{panel.right() - 6, panel.y + a.panelScroll*share, 4, panel.h * share}, 2, hoverFill)
	}
}

func (a *app) paintHeading(rows *column, title, note string) {
	rows.next(margin)
	row, _ := rows.next(rowHeight + 2)
	a.canvas.write(&row, title, captionText, accent)
	a.canvas.writeRight(&row, note, smallText, faint)
}

// paintPair writes a name on the left and its value on the right.
func (a *app) paintPair(rows *column, name, value string) {
	if row, visible := rows.next(rowHeight); visible {
		c := &a.canvas
		c.write(&row, c.shorten(name, bodyText, row.w*0.6), bodyText, muted)
		row.cutLeft(margin)
		c.writeRight(&row, value, codeText, bright)
	}
}

func (a *app) paintNote(rows *column, text string, tone color.NRGBA) {
	for _, line := range a.canvas.wrap(text, bodyText, rows.view.w-2*margin, maxParagraphLines) {
		row, _ := rows.next(rowHeight)
		a.canvas.write(&row, line, bodyText, tone)
	}
}

func (a *app) paintInspection(rows *column) {
	c, picked := &a.canvas, a.inspector.picked
	rows.next(buttonGap)
	row, _ := rows.next(bottomBarHeight - buttonGap)
	if row.y >= rows.view.y {
		a.closeButton(row.cutRight(iconButtonWidth), func() { a.inspector.pick(nil) })
	}
	c.circle(point{row.cutLeft(18).x + 6, row.centre().y}, 6, picked.Color)
	title := "Shape" // ids made from text are negative
	if picked.ID > 0 {
		title = fmt.Sprintf("Entity %d", picked.ID)
	}
	c.write(&row, title, nameText, bright)

	found := a.inspector.latest()
	switch {
	case found == nil:
		return
	case found.err != nil:
		a.paintNote(rows, sentence(found.err.Error()), danger)
	case len(found.lines) == 0:
		a.paintNote(rows, "No rows: the entity is gone, or the shape's id is not an entity's.", muted)
	}
	for _, line := range found.lines {
		if !line.heading {
			a.paintPair(rows, line.name, line.value)
		} else if row, visible := rows.next(rowHeight + 8); visible {
			row = row.inset(-4, 3)
			c.fill(row, 4, buttonFill)
			row = row.inset(4, 0)
			c.writeRight(&row, line.value, smallText, muted)
			c.write(&row, line.name, strongText, bright)
		}
	}
}

func (a *app) paintPeers(rows *column) {
	c := &a.canvas
	a.paintHeading(rows, "PLAYERS", "loss · behind · round trip")
	for _, peer := range a.status.Peers {
		row, visible := rows.next(rowHeight + 2)
		if !visible {
			continue
		}
		c.circle(point{row.cutLeft(16).x + 5, row.centre().y}, 5, playerColor(peer.Player))
		note, tone := a.peerNote(peer)
		for _, cell := range []struct {
			text  string
			width float64
		}{{note, 62}, {fmt.Sprint(peer.Behind), 46}, {fmt.Sprintf("%.0f%%", 100*peer.Loss), 36}} {
			slot := row.cutRight(cell.width)
			c.writeRight(&slot, cell.text, codeText, tone)
		}
		c.write(&row, a.peerName(peer), bodyText, bright)
	}
}

func (a *app) paintLink(rows *column) {
	h, roundTrip, buffer := &a.history, "Round trip", "Buffer"
	if a.invite() != "" {
		roundTrip, buffer = "Longest round trip", "Furthest behind"
	}
	a.paintHeading(rows, "NETWORK", fmt.Sprintf("last %.0f s", (maxSamples*sampleEvery).Seconds()))
	a.paintSeries(rows, roundTrip, h.roundTrip, float64(time.Millisecond), accent, func(ns float64) string { return durationText(time.Duration(ns)) })
	a.paintSeries(rows, buffer, h.buffer, minPlottedTicks, good, func(ticks float64) string { return counted(int64(ticks), "tick") })
	a.paintPair(rows, "Late ticks", grouped(a.status.LateTicks))
}

func (a *app) paintSeries(rows *column, name string, samples series, minTop float64, tone color.NRGBA, text func(float64) string) {
	a.paintPair(rows, name, text(samples.last()))
	row, _ := rows.next(plotHeight)
	top := max(samples.peak(), minTop)
	a.canvas.fill(row, 3, wellFill)
	scale := row.cutTop(rowHeight).inset(6, 0)
	a.canvas.write(&scale, "up to "+text(top), smallText, faint)
	a.canvas.plot(row, samples, top, tone)
	rows.next(buttonGap)
}

// paintCosts plots every system on one scale, so that the dear ones stand out.
func (a *app) paintCosts(rows *column) {
	var total time.Duration
	highest := 1.0
	for _, cost := range a.status.Systems {
		total += cost.Time
		highest = max(highest, a.history.costs[cost.Name].peak())
	}
	c := &a.canvas
	a.paintHeading(rows, "SYSTEMS", durationText(total)+" a tick")
	for _, cost := range a.status.Systems {
		if row, visible := rows.next(rowHeight + 2); visible {
			value := row.cutRight(60)
			c.writeRight(&value, durationText(cost.Time), codeText, bright)
			c.plot(row.cutRight(maxSamples).inset(0, 2), a.history.costs[cost.Name], highest, warning)
			row.cutRight(buttonGap)
			c.write(&row, cost.Name, bodyText, muted)
		}
	}
}

// plot draws a bar for each sample, the newest on the right.
func (c *canvas) plot(b box, samples series, top float64, tone color.NRGBA) {
	c.fill(b, 3, wellFill)
	b = b.inset(0, 1)
	width := b.w / maxSamples
	for _, value := range slices.Backward(samples) {
		slot := b.cutRight(width)
		bar := slot.cutBottom(max(b.h*value/top, 1))
		c.fill(bar, 0, faded(tone, 0.3))
		c.fill(bar.cutTop(1), 0, tone)
	}
}
