package input

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

// A held key repeats as it does in a text editor.
const (
	RepeatAfter = 400 * time.Millisecond
	RepeatEvery = 50 * time.Millisecond
)

// Repeater presses a key again and again while it is down. The zero value has no key.
type Repeater struct {
	Key  ebiten.Key
	next time.Time
}

// RepeatFrom takes a key that has just gone down.
func RepeatFrom(key ebiten.Key, now time.Time) Repeater {
	return Repeater{Key: key, next: now.Add(RepeatAfter)}
}

// Due reports whether it is time for another press.
func (r *Repeater) Due(in *State, now time.Time) bool {
	if in.IsUp(r.Key) {
		*r = Repeater{}
	}
	if r.next.IsZero() || now.Before(r.next) {
		return false
	}
	r.next = now.Add(RepeatEvery)
	return true
}
