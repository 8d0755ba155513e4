package triage

import (
	"slices"

	"github.com/tickbase/tickbase/world"
)

// fate is what has been decided of an input.
type fate uint8

const (
	open fate = iota
	kept
	rejected
	postponed
)

// docket is the inputs of a tick, with what has been decided of each.
type docket struct {
	inputs     []world.Input
	fates      []fate
	rejections []Rejection
	// ranAway holds the players that have sent a runaway.
	ranAway map[int]bool
	// cutShort is set if inputs were postponed through no fault of their senders.
	cutShort bool
}

func newDocket(inputs []world.Input) docket {
	return docket{inputs: inputs, fates: make([]fate, len(inputs)), ranAway: map[int]bool{}}
}

// IsStructural reports whether an input is a join, a leave or a release. To go without
// one leaves a seat or a key stuck, so it is rejected only if nothing else helps.
func IsStructural(in world.Input) bool {
	return in.Kind == world.Join || in.Kind == world.Leave || in.Kind == world.Release
}

// where lists, in order, the places that match.
func (d *docket) where(match func(place int) bool) (places []int) {
	for place := range d.inputs {
		if match(place) {
			places = append(places, place)
		}
	}
	return places
}

func (d *docket) isOpen(place int) bool { return d.fates[place] == open }

// stillOpen leaves out the places that have been decided.
func (d *docket) stillOpen(places []int) []int {
	return slices.DeleteFunc(slices.Clone(places), func(place int) bool { return !d.isOpen(place) })
}

// keptWith lists the kept inputs, and those of the given ones that are still open.
func (d *docket) keptWith(places []int) []int {
	all := append(d.where(func(place int) bool { return d.fates[place] == kept }), d.stillOpen(places)...)
	slices.Sort(all)
	return all
}

func (d *docket) inputsAt(places []int) []world.Input {
	inputs := make([]world.Input, len(places))
	for i, place := range places {
		inputs[i] = d.inputs[place]
	}
	return inputs
}

// fromOn lists an input, and the later ones of its player, that may still run.
func (d *docket) fromOn(first int) []int {
	return d.where(func(place int) bool {
		return place >= first && d.inputs[place].Player == d.inputs[first].Player && d.fates[place] != rejected
	})
}

func (d *docket) reject(place int, reason error, ground Ground) {
	if d.fates[place] == rejected {
		return
	}
	d.fates[place] = rejected
	d.rejections = append(d.rejections, Rejection{Place: place, Reason: reason, Ground: ground})
	in := d.inputs[place]
	if ground == RanAway {
		d.ranAway[in.Player] = true
	}
	if in.Kind != world.Join {
		return
	}
	// The game has not let this player in, so it must see nothing that the player does until it leaves.
	for _, later := range d.fromOn(place) {
		if kind := d.inputs[later].Kind; kind == world.Join || kind == world.Leave {
			return
		}
		d.reject(later, reason, Follows)
	}
}

// postpone puts off an input, and with it all that its player sent later, to keep their order.
func (d *docket) postpone(first int) {
	for _, place := range d.fromOn(first) {
		d.fates[place] = postponed
	}
}

// postponeOpen puts off all that is undecided.
func (d *docket) postponeOpen() {
	for place := range d.inputs {
		if d.isOpen(place) {
			d.postpone(place)
			d.cutShort = true
		}
	}
}

func (d *docket) verdict() Verdict {
	slices.SortFunc(d.rejections, func(a, b Rejection) int { return a.Place - b.Place })
	return Verdict{Rejections: d.rejections, Postponed: d.where(func(place int) bool { return d.fates[place] == postponed })}
}
