package lockstep_test

// The targets of prediction, on sumo.

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/world"
)

// The layers of sumo's drawing, and the middle of its ring.
const (
	sumoBody, sumoHead, sumoName = 3, 4, 5
	ringX, ringY                 = 640, 360
)

func sumo(t testing.TB, more string) world.Game {
	source, err := os.ReadFile("../examples/sumo/sumo.sql")
	must(t, err)
	return parse(string(source) + more)
}

// sumoBout has a player and some bots, all at 150 ms.
func (r *rig) sumoBout(more string, bots int, player lockstep.Options) *peer {
	r.start(sumo(r, more), lockstep.Options{Debug: true, Wait: 1 + bots})
	p := r.joinWith(world.Game{}, netsimQuality(150, 0), player)
	for range bots {
		r.joinWith(world.Game{}, netsimQuality(150, 0), lockstep.Options{Bot: true})
	}
	return p
}

// ownWrestler gives nil unless the peer is in a bout that has begun.
func ownWrestler(f seenFrame) (body, head *world.Shape) {
	name := f.find(func(s world.Shape) bool { return s.Layer == sumoName && s.Text == "you" })
	if name == nil || f.find(func(s world.Shape) bool { return s.Text == "Ready" }) != nil {
		return nil, nil
	}
	part := func(layer int) *world.Shape {
		return f.find(func(s world.Shape) bool { return s.Layer == layer && s.ID == name.ID })
	}
	return part(sumoBody), part(sumoHead)
}

// timeToTurn is how long a wrestler took to turn its head, which nothing but its own keys can make it do.
func timeToTurn(frames []seenFrame, pressedAt time.Time) (time.Duration, bool) {
	facing := func(f seenFrame) float64 {
		body, head := ownWrestler(f)
		return head.Y - body.Y
	}
	if slices.ContainsFunc(frames, func(f seenFrame) bool { body, _ := ownWrestler(f); return body == nil }) {
		return 0, false
	}
	for _, f := range frames {
		if math.Abs(facing(f)-facing(frames[0])) > 1e-4 {
			return f.at.Sub(pressedAt), f.at.After(pressedAt) // or else the last key had only begun to work
		}
	}
	return patience, true
}

func keyToPicture(r *rig, opts lockstep.Options) (delays []time.Duration) {
	p := r.sumoBout("", 1, opts)
	s := p.watch(tick)
	time.Sleep(2 * time.Second)
	for keys := []string{"up", "down"}; len(delays) < sized(13, 260); slices.Reverse(keys) {
		frames := s.over(3 * tick)
		pressedAt := time.Now()
		must(r, p.Send(world.Input{Kind: world.Release, Action: keys[1]}))
		must(r, p.Send(world.Input{Kind: world.Press, Action: keys[0]}))
		frames = slices.Concat(frames, s.over(251_300*time.Microsecond))
		if delay, counts := timeToTurn(frames, pressedAt); counts {
			delays = append(delays, delay)
		}
	}
	slices.Sort(delays)
	return delays
}

func TestTargetKeyToPictureWithPrediction(t *testing.T) {
	play(t, func(r *rig) {
		delays := keyToPicture(r, lockstep.Options{})
		r.Log("median:", delays[len(delays)/2])
		atMost(r.T, "the longest", slices.Max(delays), 2*tick)
	})
}

func TestTargetKeyToPictureWithoutPrediction(t *testing.T) {
	play(t, func(r *rig) {
		delays := keyToPicture(r, lockstep.Options{NoPredict: true})
		r.Log("median:", delays[len(delays)/2])
		atLeast(r.T, "the shortest", delays[0], 150*time.Millisecond)
	})
}

type spot struct{ x, y float64 }

func (s spot) from(other spot) float64 { return math.Hypot(s.x-other.x, s.y-other.y) }

const printWrestlers = `
-- @system tell
SELECT print(player_id, x, y) FROM Wrestler WHERE x IS NOT NULL;`

// paths are where each player's wrestler really was in each tick.
func paths(r *rig) map[int64]map[int]spot {
	ticks := map[int64]map[int]spot{}
	for _, line := range all[event.Print](r.host) {
		var player int
		var at spot
		_, err := fmt.Sscan(line.Text, &player, &at.x, &at.y)
		must(r, err)
		if ticks[line.Tick] == nil {
			ticks[line.Tick] = map[int]spot{}
		}
		ticks[line.Tick][player] = spot{x: ringX + at.x, y: ringY + at.y}
	}
	return ticks
}

func touchesAnother(wrestlers map[int]spot, player int) bool {
	for other, at := range wrestlers {
		if other != player && at.from(wrestlers[player]) < 60 {
			return true
		}
	}
	return false
}

// score counts the frames that show a wrestler near enough.
type score struct{ near, all float64 }

func (s *score) add(near bool) {
	s.all++
	if near {
		s.near++
	}
}

func (s score) share() float64 { return s.near / s.all }

// A short run has too few collisions to hold to the target, which turns on the frames just after them. So it leaves those out.
func TestTargetOwnWrestlerIsDrawnWhereItGoes(t *testing.T) {
	for _, bots := range []int{1, 3}[:sized(1, 2)] {
		t.Run(fmt.Sprint(bots+1, " wrestlers"), func(t *testing.T) {
			play(t, func(r *rig) {
				free, settled := followOwnWrestler(r, bots)
				atLeast(r.T, "frames in which it has touched nobody of late", settled.all, 100)
				atLeast(r.T, "the share of those within two ticks' travel", settled.share(), 0.95)
				if *full {
					atLeast(r.T, "the share of all in which it touches nobody", free.share(), 0.95)
				}
			})
		})
	}
}

func followOwnWrestler(r *rig, bots int) (free, settled score) {
	const settlesWithin = 15 // ticks
	p := r.sumoBout(printWrestlers, bots, lockstep.Options{Bot: true})
	s := p.watch(offBeat)
	frames, player := s.over(sized(12*time.Second, 5*time.Minute)), p.Status().Player
	time.Sleep(time.Second)
	ticks := paths(r)
	var touchedIn int64
	for _, f := range frames {
		body, _ := ownWrestler(f)
		from, was := ticks[f.Tick-1][player]
		to, is := ticks[f.Tick][player]
		if is && touchesAnother(ticks[f.Tick], player) {
			touchedIn = f.Tick
		} else if body != nil && was && is {
			truly := spot{x: from.x + (to.x-from.x)*f.Alpha, y: from.y + (to.y-from.y)*f.Alpha}
			near := truly.from(spot{x: body.X, y: body.Y}) <= 2*to.from(from)+1e-6
			free.add(near)
			if f.Tick-touchedIn > settlesWithin {
				settled.add(near)
			}
		}
	}
	return free, settled
}
