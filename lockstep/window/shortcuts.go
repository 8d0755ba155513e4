package window

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	repeatAfter = 400 * time.Millisecond
	repeatEvery = 50 * time.Millisecond
)

// command is something that a key asks of the window itself.
type command uint8

const (
	noCommand command = iota
	togglePause
	stepForward
	stepBack
	goToStart
	goToEnd
	presetSpeed1 // these four are in the order of presetSpeeds
	presetSpeed2
	presetSpeed3
	presetSpeed4
	halveSpeed
	doubleSpeed
	resetView
	toggleStats
	toggleFullScreen
	toggleHelp
	closeTopmost
)

// repeats reports whether a command is given again and again while its key is down.
func (c command) repeats() bool { return c == stepForward || c == stepBack }

// shortcut is a command with the keys that give it.
type shortcut struct {
	command command
	keys    []ebiten.Key
}

func on(c command, keys ...ebiten.Key) shortcut { return shortcut{command: c, keys: keys} }

// shortcutGroup holds the shortcuts that share a row of the help.
type shortcutGroup struct {
	help                 string
	liveOnly, replayOnly bool
	shortcuts            []shortcut
}

func (g *shortcutGroup) appliesTo(s *scene) bool {
	if s.isReplay() {
		return !g.liveOnly
	}
	return !g.replayOnly
}

var shortcutGroups = []shortcutGroup{
	{help: "Pause or resume", shortcuts: []shortcut{on(togglePause, ebiten.KeySpace)}},
	{help: "Step one tick", liveOnly: true, shortcuts: []shortcut{on(stepForward, ebiten.KeyPeriod)}},
	{help: "Step back, forward", replayOnly: true, shortcuts: []shortcut{
		on(stepBack, ebiten.KeyComma, ebiten.KeyArrowLeft),
		on(stepForward, ebiten.KeyPeriod, ebiten.KeyArrowRight),
	}},
	{help: "Go to the start, the end", replayOnly: true, shortcuts: []shortcut{
		on(goToStart, ebiten.KeyHome),
		on(goToEnd, ebiten.KeyEnd),
	}},
	{help: "1x, 4x, 16x, 64x", shortcuts: []shortcut{
		on(presetSpeed1, ebiten.KeyDigit1, ebiten.KeyNumpad1),
		on(presetSpeed2, ebiten.KeyDigit2, ebiten.KeyNumpad2),
		on(presetSpeed3, ebiten.KeyDigit3, ebiten.KeyNumpad3),
		on(presetSpeed4, ebiten.KeyDigit4, ebiten.KeyNumpad4),
	}},
	{help: "Halve, double the speed", shortcuts: []shortcut{
		on(halveSpeed, ebiten.KeyMinus, ebiten.KeyNumpadSubtract),
		on(doubleSpeed, ebiten.KeyEqual, ebiten.KeyNumpadAdd),
	}},
	{help: "Reset pan and zoom", shortcuts: []shortcut{on(resetView, ebiten.KeyDigit0, ebiten.KeyNumpad0)}},
	{help: "Players and plots", liveOnly: true, shortcuts: []shortcut{on(toggleStats, ebiten.KeyF2)}},
	{help: "Full screen", shortcuts: []shortcut{on(toggleFullScreen, ebiten.KeyF11)}},
	{help: "This help", shortcuts: []shortcut{on(toggleHelp, ebiten.KeyH, ebiten.KeyF1, ebiten.KeySlash)}},
	{help: "Close what is open", shortcuts: []shortcut{on(closeTopmost, ebiten.KeyEscape)}},
}

func commandFor(key ebiten.Key, s *scene) command {
	for _, group := range shortcutGroups {
		for _, sc := range group.shortcuts {
			if group.appliesTo(s) && slices.Contains(sc.keys, key) {
				return sc.command
			}
		}
	}
	return noCommand
}

// shortcuts turns the window's own keys into commands.
type shortcuts struct {
	// held is the command that repeats while heldKey is down, next at repeatAt.
	held     command
	heldKey  ebiten.Key
	repeatAt time.Time
}

func (k *shortcuts) press(key ebiten.Key, s *scene) command {
	c := commandFor(key, s)
	if c.repeats() {
		*k = shortcuts{held: c, heldKey: key, repeatAt: s.now.Add(repeatAfter)}
	}
	return c
}

// repeat returns the held command whenever it is due again.
func (k *shortcuts) repeat(in *input, now time.Time) command {
	if in.isUp(k.heldKey) {
		k.held = noCommand
	}
	if k.held == noCommand || now.Before(k.repeatAt) {
		return noCommand
	}
	k.repeatAt = now.Add(repeatEvery)
	return k.held
}
