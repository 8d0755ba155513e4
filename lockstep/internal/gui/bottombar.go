package gui

import (
	"errors"
	"fmt"
	"image/color"
	"math"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
)

const (
	bottomBarHeight  = 44
	timelineHeight   = 28
	speedButtonWidth = 44
	// keepingUp is the share of the asked speed that counts as reaching it.
	keepingUp = 0.9
)

// bottomBar shows the clock: its buttons, its state, the tick, the time and the hash. A replay adds a timeline.
type bottomBar struct {
	clock *clockControls
}

// bottomHeight is that of the bar with its timeline.
func bottomHeight(s *scene) float64 {
	if s.isReplay() {
		return bottomBarHeight + timelineHeight
	}
	return bottomBarHeight
}

func (b *bottomBar) paint(ui *widgets.UI, bar canvas.Box, s *scene) {
	ui.Fill(bar, 0, widgets.BarFill)
	ui.Fill(canvas.XYWH(bar.X, bar.Y, bar.W, 1), 0, widgets.Edge)
	row := bar.CutBottom(bottomBarHeight).Inset(widgets.Margin, 0)
	if s.isReplay() {
		paintTimeline(ui, bar.Inset(widgets.Margin+widgets.Gap/2, 0), s.replay)
	}
	b.paintButtons(ui, &row, s)
	row.CutLeft(widgets.Margin)

	// The clock's state comes first; the figures give way to it in a narrow window.
	state, tone := clockState(s)
	ui.Write(&row, state, widgets.StrongText, tone)
	paintFigures(ui, row, s)
}

func (b *bottomBar) paintButtons(ui *widgets.UI, row *canvas.Box, s *scene) {
	add := func(width float64, button widgets.Button) {
		if s.live.over {
			button.Click = nil
		}
		ui.Button(row.CutLeft(width), button)
	}
	clock := b.clock
	toggleIcon := widgets.PauseIcon
	if clock.asked.paused {
		toggleIcon = widgets.PlayIcon
	}
	add(speedButtonWidth, widgets.Button{Icon: toggleIcon, Click: clock.togglePause})
	if s.isReplay() {
		add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.StepBackIcon, Click: clock.stepBack})
	}
	add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.StepIcon, Click: clock.step})
	row.CutLeft(widgets.Margin)
	add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.MinusIcon, Click: clock.halveSpeed})
	for _, speed := range presetSpeeds {
		setSpeed := func() { clock.setSpeed(speed) }
		add(speedButtonWidth, widgets.Button{Label: format.Speed(speed), On: clock.asked.speed == speed, Click: setSpeed})
	}
	add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.PlusIcon, Click: clock.doubleSpeed})
}

// clockAlert is what a window without bars must still say of the clock, or else an empty toast.
func clockAlert(s *scene) toast {
	status := &s.status
	isPaused := status.Paused && status.Awaited == 0 && !s.game.Hide.ClockKeys // a game that hides those shows the pause itself
	if !s.live.over && status.Failure == "" && !status.HostSilent && !status.HostBusy && !isPaused {
		return toast{}
	}
	text, tone := clockState(s)
	return toast{text: text, tone: tone, born: s.now}
}

// clockState says whether the clock runs, how fast, and who holds it back.
func clockState(s *scene) (text string, tone color.NRGBA) {
	status := &s.status
	asked := format.Speed(status.Speed)
	switch {
	case s.live.over:
		return "Ended", widgets.Muted
	case status.Failure != "":
		return "Stopped by a fault", widgets.Danger
	case status.Phase == event.Syncing && s.isReplay():
		return "Seeking", widgets.Muted
	case status.Phase != event.Playing:
		return format.Sentence(string(status.Phase)), widgets.Warning
	case status.HostSilent:
		return "The host is silent", widgets.Danger
	case status.HostBusy:
		return "The host is busy", widgets.Warning
	case status.Awaited > 0:
		return "Waiting for players", widgets.Warning
	case s.isReplay() && status.Paused && status.Tick == s.replay.Timeline().Last:
		return "End of the recording", widgets.Muted
	case status.Paused && status.PausedBy != "":
		return "Paused by " + status.PausedBy + " at " + asked, widgets.Warning
	case status.Paused:
		return "Paused at " + asked, widgets.Warning
	}
	text = fmt.Sprintf("Speed %s, actual %.1fx", asked, status.ActualSpeed)
	switch {
	case status.LimitedBy != "":
		return text + ", limited by " + status.LimitedBy, widgets.Warning
	case status.ActualSpeed < keepingUp*status.Speed:
		return text, widgets.Warning
	}
	return text, widgets.Good
}

// paintFigures puts the tick, the time and the hash at the right of a row, or as many of them as fit.
func paintFigures(ui *widgets.UI, row canvas.Box, s *scene) {
	const space = "  "
	figures := [...]struct{ name, value string }{
		{name: "tick", value: format.Int(s.status.Tick)},
		{name: "time", value: format.GameTime(s.status.Time)},
		{name: hashName(s), value: s.status.Hash.String()},
	}
	shown := 0
	total := 0.0
	for _, f := range figures {
		width := itemGap + ui.Measure(f.name+space, widgets.SmallText) + ui.Measure(f.value, widgets.CodeText)
		if total+width > row.W {
			break
		}
		shown++
		total += width
	}
	row = row.CutRight(total + 1)
	for _, f := range figures[:shown] {
		row.CutLeft(itemGap)
		ui.Write(&row, f.name+space, widgets.SmallText, widgets.Faint)
		ui.Write(&row, f.value, widgets.CodeText, widgets.Bright)
	}
}

// hashName says whether the hash has been compared with the host's, or the recording's.
func hashName(s *scene) string {
	switch {
	case s.status.Phase == event.Repairing, errors.Is(s.live.err, lockstep.ErrDesync), s.isReplay() && s.status.Failure != "":
		return "unverified hash"
	case !s.isReplay() && s.status.RoundTrip == 0: // only a client has a round trip, and a host to compare with
		return "hash"
	}
	return "verified hash"
}

func paintTimeline(ui *widgets.UI, row canvas.Box, r *replay.Replay) {
	const knobRadius = 7
	timeline := r.Timeline()
	row.CutTop(8)
	ui.WriteRight(&row, format.GameTime(timeline.EndTime), widgets.CodeText, widgets.Muted)
	row.CutRight(widgets.Margin)
	track := row.Inset(knobRadius, 0)
	ticks := float64(timeline.Last - timeline.First)
	played := canvas.Clamp(float64(timeline.Position-timeline.First)/max(ticks, 1), 0, 1)
	ui.ProgressBar(track.Centred(track.W, 6), played, widgets.Accent)
	ui.Circle(canvas.Pt(track.X+played*track.W, track.Centre().Y), knobRadius, widgets.Bright)
	ui.AddHotspot(widgets.Hotspot{Box: row.Inset(0, -4), Slide: func(at canvas.Point) {
		share := canvas.Clamp((at.X-track.X)/max(track.W, 1), 0, 1)
		r.PauseAt(timeline.First + int64(math.Round(share*ticks)))
	}})
}
