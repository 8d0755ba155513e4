package record

import (
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
)

// Desync is the other half of a dump: the peer's world, where the checkpoint has the host's.
type Desync struct {
	Tick       int64
	Peer, Note string
	World      *snapshot.Snapshot
}

// Save writes a recording of one moment to a new file, which appears whole or not at all. With a desync, it is a dump.
func Save(path string, c replica.Checkpoint, desync *Desync) error {
	w, err := newWriter(path)
	if err != nil {
		return err
	}
	defer w.close()
	w.addSnapshot(&newSnapshot{checkpoint: c, world: c.Snapshot})
	if desync != nil {
		w.addDesync(desync)
	}
	for len(w.worlds) > 0 || len(w.backlog) > 0 {
		if parts := w.nextPart(); parts != nil {
			err = w.addPart(<-parts)
		} else {
			err = w.commit()
		}
		if err != nil {
			return err
		}
	}
	return w.publish()
}
