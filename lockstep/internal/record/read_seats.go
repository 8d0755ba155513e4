package record

import "github.com/tickbase/tickbase/proto"

// Seats reads who has had a seat by the end of the recording, without running the game.
// If the log is damaged, they are those up to the damage.
func (f *File) Seats() ([]proto.Seat, error) {
	last := len(f.segments) - 1
	state, err := f.state(f.segments[last])
	if err != nil {
		return nil, err
	}
	log := f.readLog(last, state.Index)
	for {
		entry, err := log.next()
		if err == nil && entry != nil {
			err = f.explain(state.Apply(entry))
		}
		if err != nil || entry == nil {
			return state.Seats, err
		}
	}
}
