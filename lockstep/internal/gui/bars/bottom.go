package bars

import (
	"errors"
	"fmt"
	"image/color"
	"math"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
	"github.com/tickbase/tickbase/lockstep/internal/replay"
)

const (
	// ClockRowHeight is that of the lower bar without a timeline.
	ClockRowHeight   = 44
	timelineHeight   = 28
	speedButtonWidth = 44
	// keepingUp is the share of the asked speed that counts as reaching it.
	keepingUp = 0.9
)

// BottomHeight is that of the bar with its timeline.
func BottomHeight(s *scene.Scene) float64 {
	if s.IsReplay() {
		return ClockRowHeight + timelineHeight
	}
	return ClockRowHeight
}

// PaintBottom shows the clock: its buttons, its state, the tick, the time and the hash. A replay adds a timeline.
func PaintBottom(ui *widgets.UI, bar canvas.Box, s *scene.Scene, clock *Clock) {
	ui.Fill(bar, 0, widgets.BarFill)
	ui.Fill(canvas.XYWH(bar.X, bar.Y, bar.W, 1), 0, widgets.Edge)
	row := bar.CutBottom(ClockRowHeight).Inset(widgets.Margin, 0)
	if s.IsReplay() {
		paintTimeline(ui, bar.Inset(widgets.Margin+widgets.Gap/2, 0), s.Replay)
	}
	paintClockButtons(ui, &row, s, clock)
	row.CutLeft(widgets.Margin)

	// The clock's state comes first; the figures give way to it in a narrow window.
	state, tone := clockState(s)
	ui.Write(&row, state, widgets.StrongText, tone)
	paintFigures(ui, row, s)
}

func paintClockButtons(ui *widgets.UI, row *canvas.Box, s *scene.Scene, clock *Clock) {
	add := func(width float64, button widgets.Button) {
		if s.Live.Over {
			button.Click = nil
		}
		ui.Button(row.CutLeft(width), button)
	}
	toggleIcon := widgets.PauseIcon
	if clock.Asked.Paused {
		toggleIcon = widgets.PlayIcon
	}
	add(speedButtonWidth, widgets.Button{Icon: toggleIcon, Click: clock.TogglePause})
	if s.IsReplay() {
		add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.StepBackIcon, Click: clock.StepBack})
	}
	add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.StepIcon, Click: clock.Step})
	row.CutLeft(widgets.Margin)
	add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.MinusIcon, Click: clock.HalveSpeed})
	for _, speed := range PresetSpeeds {
		setSpeed := func() { clock.SetSpeed(speed) }
		add(speedButtonWidth, widgets.Button{Label: format.Speed(speed), On: clock.Asked.Speed == speed, Click: setSpeed})
	}
	add(widgets.IconButtonWidth, widgets.Button{Icon: widgets.PlusIcon, Click: clock.DoubleSpeed})
}

// ClockAlert is what a window without bars must still say of the clock, or else an empty toast.
func ClockAlert(s *scene.Scene) news.Toast {
	status := &s.Status
	isPaused := status.Paused && status.Awaited == 0 && !s.Game.Hide.ClockKeys // a game that hides those shows the pause itself
	if !s.Live.Over && status.Failure == "" && !status.HostSilent && !status.HostBusy && !isPaused {
		return news.Toast{}
	}
	text, tone := clockState(s)
	return news.Toast{Text: text, Tone: tone, Born: s.Now}
}

// clockState says whether the clock runs, how fast, and who holds it back.
func clockState(s *scene.Scene) (text string, tone color.NRGBA) {
	status := &s.Status
	asked := format.Speed(status.Speed)
	switch {
	case s.Live.Over:
		return "Ended", widgets.Muted
	case status.Failure != "":
		return "Stopped by a fault", widgets.Danger
	case status.Phase == event.Syncing && s.IsReplay():
		return "Seeking", widgets.Muted
	case status.Phase != event.Playing:
		return format.Sentence(string(status.Phase)), widgets.Warning
	case status.HostSilent:
		return "The host is silent", widgets.Danger
	case status.HostBusy:
		return "The host is busy", widgets.Warning
	case status.Awaited > 0:
		return "Waiting for players", widgets.Warning
	case s.IsReplay() && status.Paused && status.Tick == s.Replay.Timeline().Last:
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
func paintFigures(ui *widgets.UI, row canvas.Box, s *scene.Scene) {
	const space = "  "
	figures := [...]struct{ name, value string }{
		{name: "tick", value: format.Int(s.Status.Tick)},
		{name: "time", value: format.GameTime(s.Status.Time)},
		{name: hashName(s), value: s.Status.Hash.String()},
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
func hashName(s *scene.Scene) string {
	switch {
	case s.Status.Phase == event.Repairing, errors.Is(s.Live.Err, lockstep.ErrDesync), s.IsReplay() && s.Status.Failure != "":
		return "unverified hash"
	case !s.IsReplay() && s.Status.RoundTrip == 0: // only a client has a round trip, and a host to compare with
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
