package record_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/proto"
)

func TestTheOldFileGetsTicksUntilTheNewOneOpens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSession(t)
		s.recorder.Close()
		var paths []string
		next := func() string {
			paths = append(paths, fmt.Sprint(s.path, len(paths)))
			return paths[len(paths)-1]
		}
		s.recorder = record.NewSeriesRecorder(record.Series{FileBytes: 1, Next: next, Published: func() {}}, func(err error) { t.Error(err) })
		defer s.recorder.Close()
		s.recorder.Snapshot(s.host.Checkpoint(), false)
		s.log(&proto.Join{Player: 1, Name: "ada", Run: 1})
		s.flush()

		packed := make(chan struct{})
		defer close(packed)
		s.recorder.SlowSnapshot(s.host.Checkpoint(), true, packed)
		s.play(10)
		time.Sleep(time.Second / 2)
		synctest.Wait()
		testkit.Equal(t, "files begun", len(paths), 2)
		s.path = paths[0]
		testkit.Equal(t, "damage", s.resumesAt(10), "")
	})
}
