package window

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	iconButtonWidth  = 36
	speedButtonWidth = 44
	maxChipNameWidth = 120
	itemGap          = 18
	// keepingUp is the share of the asked speed that counts as reaching it.
	keepingUp = 0.9
)

func (a *app) paintTopBar(bar box) {
	c := &a.canvas
	c.fill(bar, 0, barFill)
	c.fill(bar.cutBottom(1), 0, edge)
	row := bar.inset(margin, 0)
	a.button(row.cutRight(56), button{label: "Help", on: a.showHelp, click: a.toggleHelp})
	if a.reel == nil {
		a.button(row.cutRight(58), button{label: "Stats", on: a.showStats, click: a.toggleStats})
	}
	if a.camera.moved() {
		a.button(row.cutRight(92), button{label: "Reset view", click: a.camera.reset})
	}
	row.cutRight(margin)
	c.write(&row, c.shorten(a.game.Name, nameText, row.w/3), nameText, bright)
	row.cutLeft(margin)
	switch {
	case a.reel != nil:
		a.paintTag(&row, "REPLAY")
	case a.status.Player == 0:
		a.paintTag(&row, "WATCHING")
	}
	row.cutLeft(margin)
	a.paintPlayers(row)
}

func (a *app) paintTag(row *box, text string) {
	c := &a.canvas
	tag := row.cutLeft(c.measure(text, captionText) + margin)
	c.fill(tag.centred(tag.w, rowHeight), 4, faded(accent, 0.18))
	c.writeCentred(tag, text, captionText, accent)
}

// paintPlayers lists as many peers as fit, and counts the rest.
func (a *app) paintPlayers(row box) {
	const dotWidth, noteWidth, countWidth = 16, 52, 36
	c := &a.canvas
	for i, peer := range a.status.Peers {
		name := c.shorten(a.peerName(peer), bodyText, maxChipNameWidth)
		note, tone := a.peerNote(peer)
		width := dotWidth + c.measure(name, bodyText) + itemGap
		if note != "" {
			width += noteWidth - margin // a fixed width, so that names stay put as numbers change
		}
		if width > row.w-countWidth {
			c.write(&row, fmt.Sprintf("+%d", len(a.status.Peers)-i), bodyText, muted)
			return
		}
		chip := row.cutLeft(width)
		c.circle(point{chip.cutLeft(dotWidth).x + 5, chip.centre().y}, 5, playerColor(peer.Player))
		c.write(&chip, name, bodyText, bright)
		chip.cutLeft(6)
		c.write(&chip, note, smallText, tone)
	}
}

func (a *app) peerName(peer event.Peer) string {
	if peer.Player > 0 && peer.Player == a.status.Player {
		return peer.Name + " (you)"
	}
	return peer.Name
}

func (a *app) peerNote(peer event.Peer) (note string, tone color.NRGBA) {
	switch {
	case a.reel != nil:
		return "", muted
	case peer.Silent:
		return "silent", danger
	case peer.Loading:
		return "loading", warning
	}
	return fmt.Sprintf("%d ms", peer.RoundTrip.Round(time.Millisecond).Milliseconds()), muted
}

func (a *app) paintBottomBar(bar box) {
	c := &a.canvas
	c.fill(bar, 0, barFill)
	row := bar.cutBottom(bottomBarHeight).inset(margin, 0)
	c.fill(box{bar.x, bar.y, bar.w, 1}, 0, edge)
	if a.reel != nil {
		a.paintTimeline(bar.inset(margin+buttonGap/2, 0))
	}
	a.paintClockButtons(&row)
	row.cutLeft(margin)

	// The clock's state comes first; the figures give way to it in a narrow window.
	state, tone := a.clockState()
	c.write(&row, state, strongText, tone)
	figures := [...]struct{ name, value string }{
		{"tick", grouped(a.status.Tick)}, {"time", clockTime(a.status.Time)}, {a.hashName(), a.status.Hash.String()},
	}
	shown, total := 0, 0.0
	for _, f := range figures {
		width := itemGap + c.measure(f.name+"  ", smallText) + c.measure(f.value, codeText)
		if total+width > row.w {
			break
		}
		shown, total = shown+1, total+width
	}
	row = row.cutRight(total + 1)
	for _, f := range figures[:shown] {
		row.cutLeft(itemGap)
		c.write(&row, f.name+"  ", smallText, faint)
		c.write(&row, f.value, codeText, bright)
	}
}

// hashName says whether the hash has been compared with the host's, or the recording's.
func (a *app) hashName() string {
	switch {
	case a.status.Phase == event.Repairing, errors.Is(a.stage.err, lockstep.ErrDesync), a.reel != nil && a.status.Failure != "":
		return "unverified hash"
	case a.invite() != "":
		return "hash"
	}
	return "verified hash"
}

func (a *app) paintClockButtons(row *box) {
	add := func(width float64, b button) {
		if a.stage.over {
			b.click = nil
		}
		a.button(row.cutLeft(width), b)
	}
	toggle := pauseIcon
	if a.wish.paused {
		toggle = playIcon
	}
	add(speedButtonWidth, button{icon: toggle, click: a.togglePause})
	if a.reel != nil {
		add(iconButtonWidth, button{icon: stepBackIcon, click: a.stepBack})
	}
	add(iconButtonWidth, button{icon: stepIcon, click: a.step})
	row.cutLeft(margin)
	add(iconButtonWidth, button{icon: minusIcon, click: a.halveSpeed})
	for _, speed := range presetSpeeds {
		add(speedButtonWidth, button{label: speedText(speed), on: a.wish.speed == speed, click: func() { a.setSpeed(speed) }})
	}
	add(iconButtonWidth, button{icon: plusIcon, click: a.doubleSpeed})
}

// clockState says whether the clock runs, how fast, and who holds it back.
func (a *app) clockState() (text string, tone color.NRGBA) {
	s := &a.status
	asked := speedText(s.Speed)
	switch {
	case a.stage.over:
		return "Ended", muted
	case s.Failure != "":
		return "Stopped by a fault", danger
	case s.Phase == event.Syncing && a.reel != nil:
		return "Seeking", muted
	case s.Phase != event.Playing:
		return sentence(string(s.Phase)), warning
	case s.HostSilent:
		return "The host is silent", danger
	case s.Awaited > 0:
		return "Waiting for players", warning
	case a.reel != nil && s.Paused && s.Tick == a.reel.Timeline().Last:
		return "End of the recording", muted
	case s.Paused && s.PausedBy != "":
		return "Paused by " + s.PausedBy + " at " + asked, warning
	case s.Paused:
		return "Paused at " + asked, warning
	}
	text = fmt.Sprintf("Speed %s, actual %.1fx", asked, s.ActualSpeed)
	switch {
	case s.LimitedBy != "":
		return text + ", limited by " + s.LimitedBy, warning
	case s.ActualSpeed < keepingUp*s.Speed:
		return text, warning
	}
	return text, good
}

func (a *app) paintTimeline(row box) {
	c, r := &a.canvas, a.reel.Timeline()
	row.cutTop(8)
	c.writeRight(&row, clockTime(r.EndTime), codeText, muted)
	row.cutRight(margin)
	track, ticks := row.inset(7, 0), float64(r.Last-r.First)
	share := clamp(float64(r.Position-r.First)/max(ticks, 1), 0, 1)
	c.progressBar(track.centred(track.w, 6), share, accent)
	c.circle(point{track.x + share*track.w, track.centre().y}, 7, bright)
	a.hotspots = append(a.hotspots, hotspot{box: row.inset(0, -4), slide: func(at point) {
		a.reel.PauseAt(r.First + int64(math.Round(clamp((at.x-track.x)/max(track.w, 1), 0, 1)*ticks)))
	}})
}
