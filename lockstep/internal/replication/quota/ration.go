package quota

// After maxSlowTicks a ration doubles in any case, so that nobody stays behind in a game whose every tick is slow.
const maxSlowTicks = 32

// Ration spreads a pile of inputs over many ticks. To try them all again and again would use up a limit each time,
// while yet more came. It starts at one input for each player, and doubles while ticks have room.
type Ration struct {
	// each is how many of one player's inputs a tick takes; 0 for all.
	each int
	// slowTicks counts those since it last grew.
	slowTicks int
	// due is set while the tick runs that had no room for all.
	due bool
}

// Impose starts a ration once the running tick, which had no room for all, is over.
func (r *Ration) Impose() { r.due = true }

// Allows reports whether a tick may take that many of one player's inputs.
func (r *Ration) Allows(count int) bool { return r.each == 0 || count <= r.each }

// Ticked follows each tick. It asks how long that took only if it matters.
func (r *Ration) Ticked(inputsWait bool, wasQuick func() bool) {
	switch {
	case !inputsWait:
		*r = Ration{}
	case r.due:
		*r = Ration{each: 1}
	case r.each == 0:
	case r.slowTicks >= maxSlowTicks || wasQuick():
		*r = Ration{each: min(2*r.each, maxWaitingEach.inputs)}
	default:
		r.slowTicks++
	}
}
