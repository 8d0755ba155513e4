package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/window/internal/canvas"
	"github.com/tickbase/tickbase/world"
)

// bindings turns a game's keys into its inputs. The zero value binds nothing.
type bindings struct {
	list  []world.Binding
	byKey map[ebiten.Key][]world.Binding
	holds []*hold
	send  func(world.Input)
}

// hold is an action that is down, until the last of its keys is let go.
type hold struct {
	action string
	keys   []ebiten.Key
	// releases are the actions to tap when it ends.
	releases []string
}

func newBindings(list []world.Binding, send func(world.Input)) bindings {
	b := bindings{send: send}
	b.follow(list)
	return b
}

// follow takes the keys of a game that may have been reloaded. One that is down ends its hold as it began it.
func (b *bindings) follow(list []world.Binding) {
	if b.send == nil || slices.Equal(list, b.list) {
		return
	}
	b.list, b.byKey = list, map[ebiten.Key][]world.Binding{}
	for _, binding := range list {
		for _, key := range keysNamed(binding.Key) {
			b.byKey[key] = append(b.byKey[key], binding)
		}
	}
}

func (b *bindings) has(key ebiten.Key) bool { return len(b.byKey[key]) > 0 }

// holding reports whether any action is down.
func (b *bindings) holding() bool { return len(b.holds) > 0 }

// viewKey is the key that makes any mouse button pan and inspect, for a mouse without a middle one.
// It is the first of Ctrl, Alt and Shift that the game leaves free.
func (b *bindings) viewKey() (key ebiten.Key, found bool) {
	for _, key := range [...]ebiten.Key{ebiten.KeyControl, ebiten.KeyAlt, ebiten.KeyShift} {
		if !slices.ContainsFunc(eitherSide[key], b.has) {
			return key, true
		}
	}
	return 0, false
}

// press takes the pointer's place in the world.
func (b *bindings) press(key ebiten.Key, at canvas.Point) {
	// If the key seems to be held, it went up and down again within a frame.
	b.release(at, func(held ebiten.Key) bool { return held == key })
	for _, binding := range b.byKey[key] {
		h := b.holdOf(binding.Action)
		if binding.Release != "" && !slices.Contains(h.releases, binding.Release) {
			h.releases = append(h.releases, binding.Release)
		}
		if !slices.Contains(h.keys, key) {
			h.keys = append(h.keys, key)
			b.send(world.Input{Kind: world.Press, Action: h.action, X: at.X, Y: at.Y})
		}
	}
}

// holdOf finds the hold of an action, or begins one.
func (b *bindings) holdOf(action string) *hold {
	for _, h := range b.holds {
		if h.action == action {
			return h
		}
	}
	h := &hold{action: action}
	b.holds = append(b.holds, h)
	return h
}

// release lets go of the held keys that are up.
func (b *bindings) release(at canvas.Point, isUp func(ebiten.Key) bool) {
	b.holds = slices.DeleteFunc(b.holds, func(h *hold) bool {
		h.keys = slices.DeleteFunc(h.keys, isUp)
		if len(h.keys) > 0 {
			return false
		}
		b.send(world.Input{Kind: world.Release, Action: h.action, X: at.X, Y: at.Y})
		for _, action := range h.releases {
			b.send(world.Input{Kind: world.Tap, Action: action, X: at.X, Y: at.Y})
		}
		return true
	})
}
