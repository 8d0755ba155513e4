package gui

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	repeatAfter = 400 * time.Millisecond
	repeatEvery = 50 * time.Millisecond
)

// repeater presses a key again and again while it is down. The zero value has no key.
type repeater struct {
	key  ebiten.Key
	next time.Time
}

func repeatFrom(key ebiten.Key, now time.Time) repeater {
	return repeater{key: key, next: now.Add(repeatAfter)}
}

// due reports whether it is time for another press.
func (r *repeater) due(in *input, now time.Time) bool {
	if in.isUp(r.key) {
		*r = repeater{}
	}
	if r.next.IsZero() || now.Before(r.next) {
		return false
	}
	r.next = now.Add(repeatEvery)
	return true
}
