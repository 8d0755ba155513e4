package replication

// ration spreads a pile of inputs over many ticks. To try them all again and again would use up a limit each time,
// while yet more came. It starts at one input for each player, and doubles while ticks have room.
type ration struct {
	// each is how many of one player's inputs a tick takes; 0 for all.
	each int
	// slowTicks counts those since it last grew.
	slowTicks int
	// due is set while the tick runs that had no room for all.
	due bool
}

func (r *ration) allows(count int) bool { return r.each == 0 || count <= r.each }

// ticked follows each tick. It asks how long that took only if it matters.
func (r *ration) ticked(inputsWait bool, wasQuick func() bool) {
	switch {
	case !inputsWait:
		*r = ration{}
	case r.due:
		*r = ration{each: 1}
	case r.each == 0:
	case r.slowTicks >= maxSlowTicks || wasQuick():
		*r = ration{each: min(2*r.each, maxWaitingEach.inputs)}
	default:
		r.slowTicks++
	}
}
