package window

import (
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	// wishLifetime is how long a control is assumed to be on its way before it counts as turned down.
	wishLifetime = time.Second

	repeatAfter = 400 * time.Millisecond
	repeatEvery = 50 * time.Millisecond
)

var presetSpeeds = [...]float64{1, 4, 16, 64}

// shortcut is one of the window's own keys. A game's binding of the same key wins.
type shortcut struct {
	keys []ebiten.Key
	do   func(*app)
	// help is empty for a shortcut that the help describes together with the one before.
	help    string
	repeats bool
	only    func(*app) bool
}

func isReplay(a *app) bool { return a.reel != nil }
func isLive(a *app) bool   { return a.reel == nil }

func preset(i int) func(*app) { return func(a *app) { a.setSpeed(presetSpeeds[i]) } }

var shortcuts = []shortcut{
	{keys: []ebiten.Key{ebiten.KeySpace}, do: (*app).togglePause, help: "Pause or resume"},
	{keys: []ebiten.Key{ebiten.KeyPeriod}, do: (*app).step, help: "Step one tick", repeats: true, only: isLive},
	{keys: []ebiten.Key{ebiten.KeyComma, ebiten.KeyArrowLeft}, do: (*app).stepBack, help: "Step back, forward", repeats: true, only: isReplay},
	{keys: []ebiten.Key{ebiten.KeyPeriod, ebiten.KeyArrowRight}, do: (*app).step, repeats: true, only: isReplay},
	{keys: []ebiten.Key{ebiten.KeyHome}, do: func(a *app) { a.reel.PauseAt(a.reel.Timeline().First) }, help: "Go to the start, the end", only: isReplay},
	{keys: []ebiten.Key{ebiten.KeyEnd}, do: func(a *app) { a.reel.PauseAt(a.reel.Timeline().Last) }, only: isReplay},
	{keys: []ebiten.Key{ebiten.KeyDigit1, ebiten.KeyNumpad1}, do: preset(0), help: "1x, 4x, 16x, 64x"},
	{keys: []ebiten.Key{ebiten.KeyDigit2, ebiten.KeyNumpad2}, do: preset(1)},
	{keys: []ebiten.Key{ebiten.KeyDigit3, ebiten.KeyNumpad3}, do: preset(2)},
	{keys: []ebiten.Key{ebiten.KeyDigit4, ebiten.KeyNumpad4}, do: preset(3)},
	{keys: []ebiten.Key{ebiten.KeyMinus, ebiten.KeyNumpadSubtract}, do: (*app).halveSpeed, help: "Halve, double the speed"},
	{keys: []ebiten.Key{ebiten.KeyEqual, ebiten.KeyNumpadAdd}, do: (*app).doubleSpeed},
	{keys: []ebiten.Key{ebiten.KeyDigit0, ebiten.KeyNumpad0}, do: func(a *app) { a.camera.reset() }, help: "Reset pan and zoom"},
	{keys: []ebiten.Key{ebiten.KeyF2}, do: (*app).toggleStats, help: "Players and plots", only: isLive},
	{keys: []ebiten.Key{ebiten.KeyF11}, do: func(*app) { ebiten.SetFullscreen(!ebiten.IsFullscreen()) }, help: "Full screen"},
	{keys: []ebiten.Key{ebiten.KeyH, ebiten.KeyF1, ebiten.KeySlash}, do: (*app).toggleHelp, help: "This help"},
	{keys: []ebiten.Key{ebiten.KeyEscape}, do: (*app).closeTopmost, help: "Close what is open"},
}

func (s *shortcut) applies(a *app) bool { return s.only == nil || s.only(a) }

// keyRepeat is a shortcut that goes on while its key is down.
type keyRepeat struct {
	key ebiten.Key
	do  func(*app)
	at  time.Time
}

func (a *app) handle(in *input) {
	a.movePointer(in)
	for _, key := range in.pressed {
		switch {
		case isMouse(key):
			a.pressMouse(key, in)
		case a.source == nil:
		case a.seated() && a.bindings.has(key):
			a.bindings.press(key, a.worldPointer())
		default:
			a.pressShortcut(key)
		}
	}
	isUp := func(key ebiten.Key) bool { return in.lostFocus || !in.isDown(key) }
	a.bindings.release(a.worldPointer(), isUp)
	if d := a.drag; d != nil && isUp(d.key) {
		a.endDrag()
	}
	if r := &a.repeat; isUp(r.key) {
		*r = keyRepeat{}
	} else if r.do != nil && !a.now.Before(r.at) {
		r.at = a.now.Add(repeatEvery)
		r.do(a)
	}
}

func (a *app) pressShortcut(key ebiten.Key) {
	for _, s := range shortcuts {
		if slices.Contains(s.keys, key) && s.applies(a) {
			if s.do(a); s.repeats {
				a.repeat = keyRepeat{key, s.do, a.now.Add(repeatAfter)}
			}
			return
		}
	}
}

// clockWish is the clock as this window last asked for it. The status follows a round
// trip later, and a second press within that time must build on the first.
type clockWish struct {
	paused  bool
	speed   float64
	expires time.Time
}

func (w *clockWish) settle(status event.Status, now time.Time) {
	if !now.Before(w.expires) || w.paused == status.Paused && w.speed == status.Speed {
		*w = clockWish{paused: status.Paused, speed: status.Speed}
	}
}

func (a *app) ask(paused bool, speed float64, err error) {
	if a.report(err); err == nil {
		a.wish = clockWish{paused, speed, a.now.Add(wishLifetime)}
	}
}

func (a *app) togglePause() {
	if a.wish.paused {
		a.ask(false, a.wish.speed, a.source.Resume())
	} else {
		a.ask(true, a.wish.speed, a.source.Pause())
	}
}

func (a *app) setSpeed(speed float64) {
	speed = clamp(speed, clock.MinSpeed, clock.MaxSpeed)
	a.ask(a.wish.paused, speed, a.source.SetSpeed(speed))
}

func (a *app) step()        { a.ask(true, a.wish.speed, a.source.Step(1)) }
func (a *app) stepBack()    { a.ask(true, a.wish.speed, a.source.Step(-1)) }
func (a *app) halveSpeed()  { a.setSpeed(a.wish.speed / 2) }
func (a *app) doubleSpeed() { a.setSpeed(a.wish.speed * 2) }
func (a *app) toggleHelp()  { a.showHelp = !a.showHelp }
func (a *app) toggleStats() { a.showStats = !a.showStats }

func (a *app) closeTopmost() {
	card := a.currentCard()
	switch {
	case a.showHelp:
		a.showHelp = false
	case card != nil && card.closable && card.id() != a.dismissed:
		a.dismissed = card.id()
	case a.inspector.picked != nil:
		a.inspector.pick(nil)
	default:
		a.showStats = false
	}
}
