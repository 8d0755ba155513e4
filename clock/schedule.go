package clock

import "fmt"

// MaxInterval is the longest interval of a system, and the most turns it may take.
const MaxInterval = 1_000_000_000

// Schedule is the set of ticks on which one system runs. Get one from [Spread].
type Schedule struct {
	every, offset int64
}

// Spread schedules systems of the given intervals, in order. The k-th system of
// interval N runs when tick%N == k%N, so equal intervals take different ticks.
func Spread(intervals ...int) ([]Schedule, error) {
	seen := map[int]int64{}
	schedules := make([]Schedule, len(intervals))
	for i, every := range intervals {
		if every < 1 || every > MaxInterval {
			return nil, fmt.Errorf("interval %d is %w: use 1 to %d ticks", every, ErrRange, MaxInterval)
		}
		schedules[i] = Schedule{every: int64(every), offset: seen[every] % int64(every)}
		seen[every]++
	}
	return schedules, nil
}

// Due reports whether the system runs on a tick.
func (s Schedule) Due(tick int64) bool { return tick%s.every == s.offset }

// Dt is the simulated time between two runs of the system.
func (s Schedule) Dt(hz int) float64 { return Seconds(s.every, hz) }

// Turn divides entities into n groups and returns the one whose turn it is.
// Turns count runs of the system: counting ticks would starve some groups
// whenever n and the interval share a factor.
func (s Schedule) Turn(tick int64, n int) (Turn, error) {
	if n < 1 || n > MaxInterval {
		return Turn{}, fmt.Errorf("%d turns is %w: use 1 to %d", n, ErrRange, MaxInterval)
	}
	return Turn{Groups: int64(n), Group: tick / s.every % int64(n)}, nil
}

// Turn picks the entities whose id, modulo Groups, is Group.
// The zero Turn picks them all.
type Turn struct {
	Groups, Group int64
}

// Has reports whether it is an entity's turn.
func (t Turn) Has(id int64) bool {
	if t.Groups <= 1 {
		return true
	}
	group := id % t.Groups
	return group == t.Group || group+t.Groups == t.Group // a negative id leaves a negative remainder
}
