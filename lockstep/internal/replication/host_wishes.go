package replication

import (
	"fmt"
	"maps"
	"slices"
)

// wish is what one player wants of the clock.
type wish struct {
	name   string
	speed  float64 // 0 for none
	paused bool
}

// wishes are kept by player, under the Slowest policy alone. One who has said nothing holds nobody back.
type wishes map[int]*wish

// inOrder settles ties the same way on every run.
func (all wishes) inOrder() []*wish {
	var list []*wish
	for _, player := range slices.Sorted(maps.Keys(all)) {
		list = append(list, all[player])
	}
	return list
}

// slowest is the wish for the lowest speed. The preferred one, which may be nil, wins a tie.
func (all wishes) slowest(preferred *wish) *wish {
	slowest := preferred
	for _, w := range all.inOrder() {
		if w.speed > 0 && (slowest == nil || w.speed < slowest.speed) {
			slowest = w
		}
	}
	return slowest
}

// vetoOfRunning names anyone else who still wants a pause.
func (all wishes) vetoOfRunning(own *wish) error {
	for _, w := range all.inOrder() {
		if w.paused && w != own {
			return fmt.Errorf("%s still wants a pause, and the slowest wish wins", w.name)
		}
	}
	return nil
}
