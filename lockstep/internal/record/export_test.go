package record

import (
	"io"

	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
)

// SlowSnapshot is Snapshot for a world that takes as long to pack as the test likes.
func (r *Recorder) SlowSnapshot(c replica.Checkpoint, continues bool, packed <-chan struct{}) {
	r.addSnapshot(&newSnapshot{checkpoint: c, world: slowWorld{Snapshot: c.Snapshot, packed: packed}, continues: continues})
}

type slowWorld struct {
	*snapshot.Snapshot
	packed <-chan struct{}
}

func (w slowWorld) WritePacked(to io.Writer) error {
	err := w.Snapshot.WritePacked(to)
	<-w.packed
	return err
}
