package input

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/lockstep/internal/gui/canvas"
	"github.com/tickbase/tickbase/lockstep/internal/gui/format"
	"github.com/tickbase/tickbase/world"
)

// Bindings turns a game's keys into its inputs. The zero value binds nothing.
type Bindings struct {
	List  []world.Binding
	byKey map[ebiten.Key][]BoundKey
	holds []*hold
	Send  func(world.Input)
}

// BoundKey is a binding with the modifiers that it needs.
type BoundKey struct {
	world.Binding
	with Modifiers
}

// hold is an action that is down, until the last of its keys is let go.
type hold struct {
	action string
	keys   []ebiten.Key
	// releases are the actions to tap when it ends.
	releases []string
}

// Follow takes the keys of a game that may have been reloaded. One that is down ends its hold as it began it.
func (b *Bindings) Follow(list []world.Binding) {
	if slices.Equal(list, b.List) {
		return
	}
	b.List, b.byKey = list, map[ebiten.Key][]BoundKey{}
	for _, binding := range list {
		if c, ok := ParseChord(binding.Key); ok {
			for _, key := range sides(c.Key) {
				b.byKey[key] = append(b.byKey[key], BoundKey{Binding: binding, with: c.With})
			}
		}
	}
}

// Match finds the bindings of a key that need the most of the modifiers that are down, and no others.
func (b *Bindings) Match(c Chord) (best []BoundKey) {
	for _, bound := range b.byKey[c.Key] {
		switch {
		case bound.with&^c.With != 0:
		case len(best) == 0 || bits.OnesCount8(uint8(bound.with)) > bits.OnesCount8(uint8(best[0].with)):
			best = []BoundKey{bound}
		case bound.with == best[0].with:
			best = append(best, bound)
		}
	}
	return best
}

// Takes reports whether the game has a binding for a chord.
func (b *Bindings) Takes(c Chord) bool { return len(b.Match(c)) > 0 }

// Has reports whether the game takes a key when no modifier is down.
func (b *Bindings) Has(key ebiten.Key) bool { return b.Takes(Chord{Key: key}) }

// Holding reports whether any action is down.
func (b *Bindings) Holding() bool { return len(b.holds) > 0 }

// ViewKey is the modifier that gives the mouse to the window, to pan, zoom and inspect.
// It is the first of Ctrl, Alt and Shift that the game neither binds nor uses with the mouse, if there is one.
func (b *Bindings) ViewKey() (key ebiten.Key, modifier Modifiers) {
	var used Modifiers
	for key, list := range b.byKey {
		for _, bound := range list {
			if IsMouse(key) {
				used |= bound.with
			}
		}
	}
	for i, key := range modifierKeys {
		modifier = 1 << i
		if modifier != withMeta && used&modifier == 0 && !slices.ContainsFunc(sides(key), b.Has) {
			return key, modifier
		}
	}
	return 0, 0
}

// Press takes the pointer's place in the world.
func (b *Bindings) Press(c Chord, at canvas.Point) {
	// If the key seems to be held, it went up and down again within a frame.
	b.Release(at, func(held ebiten.Key) bool { return held == c.Key })
	for _, binding := range b.Match(c) {
		if binding.Text {
			continue
		}
		h := b.holdOf(binding.Action)
		if binding.Release != "" && !slices.Contains(h.releases, binding.Release) {
			h.releases = append(h.releases, binding.Release)
		}
		if !slices.Contains(h.keys, c.Key) {
			h.keys = append(h.keys, c.Key)
			b.Send(world.Input{Kind: world.Press, Action: h.action, X: at.X, Y: at.Y})
		}
	}
}

// holdOf finds the hold of an action, or begins one.
func (b *Bindings) holdOf(action string) *hold {
	for _, h := range b.holds {
		if h.action == action {
			return h
		}
	}
	h := &hold{action: action}
	b.holds = append(b.holds, h)
	return h
}

// Release lets go of the held keys that are up.
func (b *Bindings) Release(at canvas.Point, isUp func(ebiten.Key) bool) {
	b.holds = slices.DeleteFunc(b.holds, func(h *hold) bool {
		h.keys = slices.DeleteFunc(h.keys, isUp)
		if len(h.keys) > 0 {
			return false
		}
		b.Send(world.Input{Kind: world.Release, Action: h.action, X: at.X, Y: at.Y})
		for _, action := range h.releases {
			b.Send(world.Input{Kind: world.Tap, Action: action, X: at.X, Y: at.Y})
		}
		return true
	})
}

// BindingLabel is what people call a binding: its label, or else its action in words.
func BindingLabel(b world.Binding) string {
	return cmp.Or(b.Label, format.Sentence(strings.ReplaceAll(b.Action, "_", " ")))
}
