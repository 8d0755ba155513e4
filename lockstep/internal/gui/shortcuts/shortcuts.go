// Package shortcuts is the window's own keys, which apply where the game has left them free.
package shortcuts

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/input"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
)

// Command is something that a key asks of the window itself.
type Command uint8

// The commands.
const (
	None Command = iota
	TogglePause
	StepForward
	StepBack
	GoToStart
	GoToEnd
	PresetSpeed1 // these four are in the order of bars.PresetSpeeds
	PresetSpeed2
	PresetSpeed3
	PresetSpeed4
	HalveSpeed
	DoubleSpeed
	ResetView
	ToggleStats
	ToggleFullScreen
	ToggleMute
	Quieter
	Louder
	ToggleHelp
	CopyInvite
	SaveGame
	OpenGameMenu
	CloseTopmost
)

// The keys of the game's menu, which also work while that is open.
const (
	CopyKey = ebiten.KeyF3
	SaveKey = ebiten.KeyF5
	MenuKey = ebiten.KeyF10
)

// FullScreenKey works in the menu too.
const FullScreenKey = ebiten.KeyF11

// repeats reports whether a command is given again and again while its key is down.
func (c Command) repeats() bool { return c == StepForward || c == StepBack }

// shortcut is a command with the keys that give it.
type shortcut struct {
	command Command
	keys    []ebiten.Key
	// symbols give it too, wherever the keyboard's layout has them.
	symbols string
}

func on(c Command, keys ...ebiten.Key) shortcut { return shortcut{command: c, keys: keys} }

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
	onlyIf    func(*scene.Scene) bool
	shortcuts []shortcut
}

func (g *shortcutGroup) appliesTo(s *scene.Scene) bool {
	if g.onlyIf != nil {
		return g.onlyIf(s)
	}
	if s.IsReplay() {
		return !g.liveOnly
	}
	return !g.replayOnly && (!g.clock || !s.Game.Hide.ClockKeys)
}

var shortcutGroups = []shortcutGroup{
	{help: "Pause or resume", clock: true, shortcuts: []shortcut{on(TogglePause, ebiten.KeySpace)}},
	{help: "Step one tick", liveOnly: true, clock: true, shortcuts: []shortcut{on(StepForward).orTyping(".")}},
	{help: "Step back, forward", replayOnly: true, shortcuts: []shortcut{
		on(StepBack, ebiten.KeyArrowLeft).orTyping(","),
		on(StepForward, ebiten.KeyArrowRight).orTyping("."),
	}},
	{help: "Go to the start, the end", replayOnly: true, shortcuts: []shortcut{
		on(GoToStart, ebiten.KeyHome),
		on(GoToEnd, ebiten.KeyEnd),
	}},
	{help: "1x, 4x, 16x, 64x", clock: true, shortcuts: []shortcut{
		on(PresetSpeed1, ebiten.KeyDigit1, ebiten.KeyNumpad1),
		on(PresetSpeed2, ebiten.KeyDigit2, ebiten.KeyNumpad2),
		on(PresetSpeed3, ebiten.KeyDigit3, ebiten.KeyNumpad3),
		on(PresetSpeed4, ebiten.KeyDigit4, ebiten.KeyNumpad4),
	}},
	{help: "Halve, double the speed", clock: true, shortcuts: []shortcut{
		on(HalveSpeed, ebiten.KeyNumpadSubtract).orTyping("-"),
		on(DoubleSpeed, ebiten.KeyNumpadAdd).orTyping("+="),
	}},
	{help: "Reset pan and zoom", shortcuts: []shortcut{on(ResetView, ebiten.KeyDigit0, ebiten.KeyNumpad0)}},
	{help: "Players and plots", liveOnly: true, shortcuts: []shortcut{on(ToggleStats, ebiten.KeyF2)}},
	{help: "Sound off or on", onlyIf: (*scene.Scene).HasSounds, shortcuts: []shortcut{on(ToggleMute, ebiten.KeyM, ebiten.KeyF6)}},
	{help: "Quieter, louder", onlyIf: (*scene.Scene).HasSounds, shortcuts: []shortcut{
		on(Quieter, ebiten.KeyF7).orTyping("["),
		on(Louder, ebiten.KeyF8).orTyping("]"),
	}},
	{help: "Copy the invite", onlyIf: (*scene.Scene).HasInvite, shortcuts: []shortcut{on(CopyInvite, CopyKey)}},
	{help: "Save", liveOnly: true, shortcuts: []shortcut{on(SaveGame, SaveKey)}},
	{help: "The menu", onlyIf: (*scene.Scene).HasGameMenu, shortcuts: []shortcut{on(OpenGameMenu, MenuKey)}},
	{help: "Full screen", shortcuts: []shortcut{on(ToggleFullScreen, FullScreenKey)}},
	{help: "This help", shortcuts: []shortcut{on(ToggleHelp, ebiten.KeyH, ebiten.KeyF1).orTyping("?/")}},
	{help: "Close what is open", shortcuts: []shortcut{on(CloseTopmost, ebiten.KeyEscape)}},
}

// findCommand returns that of the first shortcut which applies now and matches.
func findCommand(s *scene.Scene, matches func(shortcut) bool) Command {
	for _, group := range shortcutGroups {
		if i := slices.IndexFunc(group.shortcuts, matches); i >= 0 && group.appliesTo(s) {
			return group.shortcuts[i].command
		}
	}
	return None
}

// Keys turns the window's own keys into commands.
type Keys struct {
	// held is the command that the repeater's key gave.
	held     Command
	repeater input.Repeater
}

// Press goes by what the key has typed, then by what it types without Shift, and then by its place.
func (k *Keys) Press(key ebiten.Key, typed string, s *scene.Scene) Command {
	c := cmp.Or(
		findCommand(s, func(sc shortcut) bool { return sc.hasSymbol(typed) }),
		findCommand(s, func(sc shortcut) bool { return sc.hasSymbol(s.Layout[key]) && (typed == "" || !input.IsDigit(key)) }),
		findCommand(s, func(sc shortcut) bool { return slices.Contains(sc.keys, key) }),
	)
	if c.repeats() {
		*k = Keys{held: c, repeater: input.RepeatFrom(key, s.Now)}
	}
	return c
}

// Repeat returns the held command whenever it is due again.
func (k *Keys) Repeat(in *input.State, now time.Time) Command {
	if k.repeater.Due(in, now) {
		return k.held
	}
	return None
}

// Free gives each group that applies now, with the labels of the keys that the game has left free.
func Free(b *input.Bindings, s *scene.Scene) iter.Seq2[string, []string] {
	return func(yield func(help string, labels []string) bool) {
		for _, group := range shortcutGroups {
			var labels []string
			for _, sc := range group.shortcuts {
				if label, free := sc.label(b, s.Layout); free {
					labels = append(labels, label)
				}
			}
			if group.appliesTo(s) && len(labels) > 0 && !yield(group.help, labels) {
				return
			}
		}
	}
}

// label names the shortcut's symbol, or else the first of its keys, that the game has left free.
func (sc shortcut) label(b *input.Bindings, l input.Layout) (label string, free bool) {
	symbolTaken := sc.symbols == ""
	for key, typed := range l {
		symbolTaken = symbolTaken || sc.hasSymbol(typed) && b.Has(key)
	}
	if !symbolTaken {
		return strings.ReplaceAll(sc.symbols[:1], "-", "−"), true
	}
	if i := slices.IndexFunc(sc.keys, func(key ebiten.Key) bool { return !b.Has(key) }); i >= 0 {
		return l.Label(sc.keys[i]), true
	}
	return "", false
}
