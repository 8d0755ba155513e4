package record

// The hashes of a recording, which are read without running the game.

import "github.com/tickbase/tickbase/proto"

// Moment is one world of a tick. A tick after which the game was upgraded has several.
type Moment struct {
	Hash uint64
	// Loaded is whether it comes from a snapshot, and not from running the tick.
	Loaded bool
	// Reloads is how many the session had had by the last snapshot.
	Reloads int64
}

// Hashes has the last hash of every recorded tick.
func (f *File) Hashes() (map[int64]uint64, error) {
	hashes := map[int64]uint64{}
	err := f.eachMoment(func(tick int64, m Moment) { hashes[tick] = m.Hash })
	return hashes, err
}

// Moments are those of a tick: its world as it ran or was loaded, and then after each upgrade.
func (f *File) Moments(tick int64) ([]Moment, error) {
	var moments []Moment
	err := f.eachMoment(func(at int64, m Moment) {
		if at != tick {
			return
		}
		if len(moments) > 0 && (!m.Loaded || m.Reloads <= moments[len(moments)-1].Reloads) {
			moments = nil // no upgrade: the session went back, and only the later world counts
		}
		moments = append(moments, m)
	})
	return moments, err
}

func (f *File) eachMoment(visit func(tick int64, m Moment)) error {
	for i, s := range f.segments {
		state, err := f.state(s)
		if err != nil {
			return err
		}
		tick, log := state.Tick, f.readLog(i, state.Index)
		if i == 0 || !s.continues {
			visit(tick, Moment{Hash: state.Hash, Loaded: true, Reloads: state.Reloads})
		}
		for {
			entry, err := log.next()
			if err != nil {
				return err
			}
			if entry == nil {
				break
			}
			if ran, isTick := entry.(*proto.Tick); isTick {
				tick++
				visit(tick, Moment{Hash: ran.Hash, Reloads: state.Reloads})
			}
		}
	}
	return nil
}
