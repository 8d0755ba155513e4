package window

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/world"
)

// bindings turns a game's keys into its inputs. The zero value binds nothing.
type bindings struct {
	byKey map[ebiten.Key][]world.Binding
	holds []*hold
	send  func(world.Input)
}

// hold is an action that is down, until the last of its keys is let go.
type hold struct {
	action   string
	keys     []ebiten.Key
	releases []string
}

func newBindings(list []world.Binding, send func(world.Input)) bindings {
	b := bindings{byKey: map[ebiten.Key][]world.Binding{}, send: send}
	for _, binding := range list {
		for _, key := range keysNamed(binding.Key) {
			b.byKey[key] = append(b.byKey[key], binding)
		}
	}
	return b
}

func (b *bindings) has(key ebiten.Key) bool { return len(b.byKey[key]) > 0 }

func (b *bindings) press(key ebiten.Key, at point) {
	// If the key seems to be held, it went up and down again within a frame.
	b.release(at, func(held ebiten.Key) bool { return held == key })
	for _, binding := range b.byKey[key] {
		i := slices.IndexFunc(b.holds, func(h *hold) bool { return h.action == binding.Action })
		if i < 0 {
			i, b.holds = len(b.holds), append(b.holds, &hold{action: binding.Action})
		}
		h := b.holds[i]
		if binding.Release != "" && !slices.Contains(h.releases, binding.Release) {
			h.releases = append(h.releases, binding.Release)
		}
		if !slices.Contains(h.keys, key) {
			h.keys = append(h.keys, key)
			b.send(world.Input{Kind: world.Press, Action: h.action, X: at.x, Y: at.y})
		}
	}
}

// release lets go of the held keys that are up.
func (b *bindings) release(at point, isUp func(ebiten.Key) bool) {
	b.holds = slices.DeleteFunc(b.holds, func(h *hold) bool {
		if h.keys = slices.DeleteFunc(h.keys, isUp); len(h.keys) > 0 {
			return false
		}
		b.send(world.Input{Kind: world.Release, Action: h.action, X: at.x, Y: at.y})
		for _, action := range h.releases {
			b.send(world.Input{Kind: world.Tap, Action: action, X: at.x, Y: at.y})
		}
		return true
	})
}
