package panels

import (
	"fmt"
	"image/color"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

const (
	sampleEvery = 250 * time.Millisecond
	plotHeight  = 52
)

// stats shows the players, and plots the link and the systems' costs.
type stats struct {
	status  event.Status
	hosting bool

	nextSample time.Time
	roundTrip  series // in nanoseconds
	buffer     series // in ticks
	// reach and correction are nil until the peer has predicted. They are in ticks, and in the game's units.
	reach, correction series
	// costs are in nanoseconds, by the system's name.
	costs map[string]series
}

// plotStyle is how to plot one kind of figure.
type plotStyle struct {
	// minTop is the least that the plot reaches up to, so that small figures look small.
	minTop float64
	tone   color.NRGBA
	text   func(float64) string
}

var (
	durationPlot = plotStyle{
		minTop: float64(time.Millisecond),
		tone:   widgets.Accent,
		text:   func(ns float64) string { return format.Duration(time.Duration(ns)) },
	}
	ticksPlot = plotStyle{
		minTop: 4,
		tone:   widgets.Good,
		text:   func(ticks float64) string { return format.Count(int64(ticks), "tick") },
	}
	distancePlot = plotStyle{
		minTop: 10,
		tone:   widgets.Warning,
		text:   func(units float64) string { return fmt.Sprintf("%.1f", units) },
	}
)

func (s *stats) observe(status event.Status, hosting bool, now time.Time) {
	if hosting != s.hosting { // the plots have come to mean something else
		s.roundTrip, s.buffer = nil, nil
	}
	s.status = status
	s.hosting = hosting
	if !now.Before(s.nextSample) && status.Phase != event.Over {
		s.nextSample = now.Add(sampleEvery)
		s.sample()
	}
}

func (s *stats) sample() {
	roundTrip := s.status.RoundTrip
	buffer := s.status.Buffered
	if s.hosting { // a host has no link of its own, so it plots that of its worst peer
		for _, peer := range s.status.Peers {
			roundTrip = max(roundTrip, peer.RoundTrip)
			buffer = max(buffer, peer.Behind)
		}
	}
	s.roundTrip = s.roundTrip.with(float64(roundTrip))
	s.buffer = s.buffer.with(float64(buffer))
	if p := s.status.Prediction; p != (event.Prediction{}) || s.reach != nil {
		s.reach = s.reach.with(float64(p.Reach))
		s.correction = s.correction.with(p.Error)
	}
	if s.costs == nil {
		s.costs = map[string]series{}
	}
	for _, cost := range s.status.Systems {
		s.costs[cost.Name] = s.costs[cost.Name].with(float64(cost.Time))
	}
}

func (s *stats) paint(rows *column) {
	s.paintPeers(rows)
	s.paintLink(rows)
	s.paintPrediction(rows)
	s.paintCosts(rows)
}

func (s *stats) paintPeers(rows *column) {
	ui := rows.ui
	rows.heading("PLAYERS", "loss · behind · round trip")
	for _, peer := range s.status.Peers {
		row, visible := rows.next(tallRowHeight)
		if !visible {
			continue
		}
		ui.PeerDot(&row, peer)
		link, tone := widgets.PeerLink(peer)
		cellFromRight := func(width float64, text string) {
			cell := row.CutRight(width)
			ui.WriteRight(&cell, text, widgets.CodeText, tone)
		}
		cellFromRight(62, link)
		cellFromRight(46, fmt.Sprint(peer.Behind))
		cellFromRight(36, fmt.Sprintf("%.0f%%", 100*peer.Loss))
		ui.WriteRight(&row, widgets.PeerRoute(peer), widgets.SmallText, widgets.Warning)
		ui.Write(&row, widgets.PeerName(peer, s.status.Player), widgets.BodyText, widgets.Bright)
	}
}

func (s *stats) paintLink(rows *column) {
	roundTripName, bufferName := "Round trip", "Buffer"
	if s.hosting {
		roundTripName, bufferName = "Longest round trip", "Furthest behind"
	}
	rows.heading("NETWORK", fmt.Sprintf("last %.0f s", (maxSamples*sampleEvery).Seconds()))
	if s.status.Succession {
		rows.pair("Host", s.status.Host)
	}
	if len(s.status.Successors) > 0 {
		rows.pair("Next in line", s.status.Successors[0])
	}
	if s.status.Route != "" {
		rows.pair("Route", string(s.status.Route))
	}
	if s.status.FairDelay > 0 {
		rows.pair("Your inputs wait", format.Duration(s.status.FairDelay))
	}
	paintPlot(rows, roundTripName, s.roundTrip, durationPlot)
	paintPlot(rows, bufferName, s.buffer, ticksPlot)
	rows.pair("Late ticks", format.Int(s.status.LateTicks))
}

func (s *stats) paintPrediction(rows *column) {
	if s.reach == nil {
		return
	}
	remark := ""
	if s.status.Prediction.Shortened {
		remark = "shortened"
	} else if s.status.Prediction.Reach == 0 {
		remark = "off"
	}
	rows.heading("PREDICTION", remark)
	paintPlot(rows, "Reach", s.reach, ticksPlot)
	paintPlot(rows, "Error", s.correction, distancePlot)
}

func paintPlot(rows *column, name string, samples series, style plotStyle) {
	rows.pair(name, style.text(samples.last()))
	row, _ := rows.next(plotHeight)
	top := max(samples.peak(), style.minTop)
	rows.ui.Fill(row, 3, widgets.WellFill)
	caption := row.CutTop(widgets.RowHeight).Inset(6, 0)
	rows.ui.Write(&caption, "up to "+style.text(top), widgets.SmallText, widgets.Faint)
	samples.plot(rows.ui, row, top, style.tone)
	rows.skip(widgets.Gap)
}

// paintCosts plots every system on one scale, so that the slow ones stand out.
func (s *stats) paintCosts(rows *column) {
	var total time.Duration
	top := 1.0
	for _, cost := range s.status.Systems {
		total += cost.Time
		top = max(top, s.costs[cost.Name].peak())
	}
	ui := rows.ui
	rows.heading("SYSTEMS", format.Duration(total)+" a tick")
	for _, cost := range s.status.Systems {
		row, visible := rows.next(tallRowHeight)
		if !visible {
			continue
		}
		value := row.CutRight(60)
		ui.WriteRight(&value, format.Duration(cost.Time), widgets.CodeText, widgets.Bright)
		s.costs[cost.Name].plot(ui, row.CutRight(maxSamples).Inset(0, 2), top, widgets.Warning)
		row.CutRight(widgets.Gap)
		ui.Write(&row, cost.Name, widgets.BodyText, widgets.Muted)
	}
}
