package gui

import (
	"math/bits"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/world"
)

// bindings turns a game's keys into its inputs. The zero value binds nothing.
type bindings struct {
	list  []world.Binding
	byKey map[ebiten.Key][]boundKey
	holds []*hold
	send  func(world.Input)
}

// boundKey is a binding with the modifiers that it needs.
type boundKey struct {
	world.Binding
	with modifiers
}

// hold is an action that is down, until the last of its keys is let go.
type hold struct {
	action string
	keys   []ebiten.Key
	// releases are the actions to tap when it ends.
	releases []string
}

// follow takes the keys of a game that may have been reloaded. One that is down ends its hold as it began it.
func (b *bindings) follow(list []world.Binding) {
	if slices.Equal(list, b.list) {
		return
	}
	b.list, b.byKey = list, map[ebiten.Key][]boundKey{}
	for _, binding := range list {
		if c, ok := parseChord(binding.Key); ok {
			for _, key := range sides(c.key) {
				b.byKey[key] = append(b.byKey[key], boundKey{Binding: binding, with: c.with})
			}
		}
	}
}

// match finds the bindings of a key that need the most of the modifiers that are down, and no others.
func (b *bindings) match(c chord) (best []boundKey) {
	for _, bound := range b.byKey[c.key] {
		switch {
		case bound.with&^c.with != 0:
		case len(best) == 0 || bits.OnesCount8(uint8(bound.with)) > bits.OnesCount8(uint8(best[0].with)):
			best = []boundKey{bound}
		case bound.with == best[0].with:
			best = append(best, bound)
		}
	}
	return best
}

func (b *bindings) takes(c chord) bool { return len(b.match(c)) > 0 }

// has reports whether the game takes a key when no modifier is down.
func (b *bindings) has(key ebiten.Key) bool { return b.takes(chord{key: key}) }

// holding reports whether any action is down.
func (b *bindings) holding() bool { return len(b.holds) > 0 }

// viewKey is the modifier that gives the mouse to the window, to pan, zoom and inspect.
// It is the first of Ctrl, Alt and Shift that the game neither binds nor uses with the mouse, if there is one.
func (b *bindings) viewKey() (key ebiten.Key, modifier modifiers) {
	var used modifiers
	for key, list := range b.byKey {
		for _, bound := range list {
			if isMouse(key) {
				used |= bound.with
			}
		}
	}
	for i, key := range modifierKeys {
		modifier = 1 << i
		if modifier != withMeta && used&modifier == 0 && !slices.ContainsFunc(sides(key), b.has) {
			return key, modifier
		}
	}
	return 0, 0
}

// press takes the pointer's place in the world.
func (b *bindings) press(c chord, at canvas.Point) {
	// If the key seems to be held, it went up and down again within a frame.
	b.release(at, func(held ebiten.Key) bool { return held == c.key })
	for _, binding := range b.match(c) {
		if binding.Text {
			continue
		}
		h := b.holdOf(binding.Action)
		if binding.Release != "" && !slices.Contains(h.releases, binding.Release) {
			h.releases = append(h.releases, binding.Release)
		}
		if !slices.Contains(h.keys, c.key) {
			h.keys = append(h.keys, c.key)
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
