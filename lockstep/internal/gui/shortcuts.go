package gui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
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
	toggleMute
	quieter
	louder
	toggleHelp
	copyInvite
	saveGame
	openGameMenu
	closeTopmost
)

// The keys of the game's menu, which also work while that is open.
const copyKey, saveKey, gameMenuKey = ebiten.KeyF3, ebiten.KeyF5, ebiten.KeyF10

// fullScreenKey works in the menu too.
const fullScreenKey = ebiten.KeyF11

// repeats reports whether a command is given again and again while its key is down.
func (c command) repeats() bool { return c == stepForward || c == stepBack }

// shortcut is a command with the keys that give it.
type shortcut struct {
	command command
	keys    []ebiten.Key
	// symbols give it too, wherever the keyboard's layout has them.
	symbols string
}

func on(c command, keys ...ebiten.Key) shortcut { return shortcut{command: c, keys: keys} }

func (sc shortcut) orTyping(symbols string) shortcut {
	sc.symbols = symbols
	return sc
}

func (sc shortcut) hasSymbol(typed string) bool {
	return typed != "" && strings.Contains(sc.symbols, typed)
}

// shortcutGroup holds the shortcuts that share a row of the help.
type shortcutGroup struct {
	help                 string
	liveOnly, replayOnly bool
	// clock marks those that a game can hide, though not from its replays.
	clock bool
	// onlyIf, if set, alone decides whether they apply.
	onlyIf    func(*scene) bool
	shortcuts []shortcut
}

func (g *shortcutGroup) appliesTo(s *scene) bool {
	if g.onlyIf != nil {
		return g.onlyIf(s)
	}
	if s.isReplay() {
		return !g.liveOnly
	}
	return !g.replayOnly && (!g.clock || !s.game.Hide.ClockKeys)
}

var shortcutGroups = []shortcutGroup{
	{help: "Pause or resume", clock: true, shortcuts: []shortcut{on(togglePause, ebiten.KeySpace)}},
	{help: "Step one tick", liveOnly: true, clock: true, shortcuts: []shortcut{on(stepForward).orTyping(".")}},
	{help: "Step back, forward", replayOnly: true, shortcuts: []shortcut{
		on(stepBack, ebiten.KeyArrowLeft).orTyping(","),
		on(stepForward, ebiten.KeyArrowRight).orTyping("."),
	}},
	{help: "Go to the start, the end", replayOnly: true, shortcuts: []shortcut{
		on(goToStart, ebiten.KeyHome),
		on(goToEnd, ebiten.KeyEnd),
	}},
	{help: "1x, 4x, 16x, 64x", clock: true, shortcuts: []shortcut{
		on(presetSpeed1, ebiten.KeyDigit1, ebiten.KeyNumpad1),
		on(presetSpeed2, ebiten.KeyDigit2, ebiten.KeyNumpad2),
		on(presetSpeed3, ebiten.KeyDigit3, ebiten.KeyNumpad3),
		on(presetSpeed4, ebiten.KeyDigit4, ebiten.KeyNumpad4),
	}},
	{help: "Halve, double the speed", clock: true, shortcuts: []shortcut{
		on(halveSpeed, ebiten.KeyNumpadSubtract).orTyping("-"),
		on(doubleSpeed, ebiten.KeyNumpadAdd).orTyping("+="),
	}},
	{help: "Reset pan and zoom", shortcuts: []shortcut{on(resetView, ebiten.KeyDigit0, ebiten.KeyNumpad0)}},
	{help: "Players and plots", liveOnly: true, shortcuts: []shortcut{on(toggleStats, ebiten.KeyF2)}},
	{help: "Sound off or on", onlyIf: (*scene).hasSounds, shortcuts: []shortcut{on(toggleMute, ebiten.KeyM, ebiten.KeyF6)}},
	{help: "Quieter, louder", onlyIf: (*scene).hasSounds, shortcuts: []shortcut{
		on(quieter, ebiten.KeyF7).orTyping("["),
		on(louder, ebiten.KeyF8).orTyping("]"),
	}},
	{help: "Copy the invite", onlyIf: (*scene).hasInvite, shortcuts: []shortcut{on(copyInvite, copyKey)}},
	{help: "Save", liveOnly: true, shortcuts: []shortcut{on(saveGame, saveKey)}},
	{help: "The menu", onlyIf: (*scene).hasGameMenu, shortcuts: []shortcut{on(openGameMenu, gameMenuKey)}},
	{help: "Full screen", shortcuts: []shortcut{on(toggleFullScreen, fullScreenKey)}},
	{help: "This help", shortcuts: []shortcut{on(toggleHelp, ebiten.KeyH, ebiten.KeyF1).orTyping("?/")}},
	{help: "Close what is open", shortcuts: []shortcut{on(closeTopmost, ebiten.KeyEscape)}},
}

// findCommand returns that of the first shortcut which applies now and matches.
func findCommand(s *scene, matches func(shortcut) bool) command {
	for _, group := range shortcutGroups {
		if i := slices.IndexFunc(group.shortcuts, matches); i >= 0 && group.appliesTo(s) {
			return group.shortcuts[i].command
		}
	}
	return noCommand
}

// shortcuts turns the window's own keys into commands.
type shortcuts struct {
	// held is the command that the repeater's key gave.
	held     command
	repeater repeater
}

// press goes by what the key has typed, then by what it types without Shift, and then by its place.
func (k *shortcuts) press(key ebiten.Key, typed string, s *scene) command {
	c := cmp.Or(
		findCommand(s, func(sc shortcut) bool { return sc.hasSymbol(typed) }),
		findCommand(s, func(sc shortcut) bool { return sc.hasSymbol(s.layout[key]) && (typed == "" || !isDigit(key)) }),
		findCommand(s, func(sc shortcut) bool { return slices.Contains(sc.keys, key) }),
	)
	if c.repeats() {
		*k = shortcuts{held: c, repeater: repeatFrom(key, s.now)}
	}
	return c
}

// repeat returns the held command whenever it is due again.
func (k *shortcuts) repeat(in *input, now time.Time) command {
	if k.repeater.due(in, now) {
		return k.held
	}
	return noCommand
}
