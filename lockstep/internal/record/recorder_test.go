package record_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// started has ticks 0 to 10 on the disk.
func started(t *testing.T) *session {
	s := newSession(t)
	s.recorder.Snapshot(s.host.Checkpoint(), false)
	s.log(&proto.Join{Player: 1, Name: "ada", Run: 1})
	s.play(10)
	s.flush()
	return s
}

func (s *session) flush() { testkit.Must(s, s.recorder.Flush(s.Context())) }

func (s *session) count(query string) (n int) {
	testkit.Must(s, s.connect().QueryRow("SELECT count(*) FROM "+query).Scan(&n))
	return n
}

// resumesAt checks where a resume would get to now, and returns what it says of damage.
func (s *session) resumesAt(tick int64) string {
	s.Helper()
	resumed, err := s.resume(nil)
	testkit.Must(s, err)
	testkit.Equal(s, "the resumed tick", resumed.State.Tick, tick)
	testkit.Equal(s, "its hash", resumed.State.Hash, s.hashes[tick])
	return resumed.Damage
}

func TestALongSnapshotDoesNotHoldTheLogBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := started(t)
		defer s.recorder.Close()
		packed := make(chan struct{})
		defer close(packed)
		s.recorder.SlowSnapshot(s.host.Checkpoint(), true, packed)
		s.play(10)
		time.Sleep(time.Second / 2)

		testkit.Equal(t, "damage", s.resumesAt(20), "")
		file := s.open()
		testkit.Equal(t, "the snapshot counts", file.HasSnapshot(10), false)
		testkit.Must(t, file.CheckSnapshots())
		player, err := file.Seek(t.Context(), game, 15)
		testkit.Must(t, err)
		defer player.Close()
		testkit.Equal(t, "a seek past it", player.World.Hash(), s.hashes[15])
	})
}

func TestAnUnfinishedSnapshotAfterAGapEndsTheRecordingBeforeTheGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := started(t)
		defer s.recorder.Close()
		packed := make(chan struct{})
		defer close(packed)
		s.recorder.SlowSnapshot(s.host.Checkpoint(), false, packed)
		s.play(10)
		time.Sleep(time.Second / 2)
		testkit.Equal(t, "the last tick", s.open().Last(), 10)
		testkit.Equal(t, "damage", s.resumesAt(10), "")
	})
}

func TestALargeWorldGoesInParts(t *testing.T) {
	s := newSession(t)
	const ballast = "WITH RECURSIVE k(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM k LIMIT 50) INSERT INTO n SELECT randomblob(100000) FROM k"
	testkit.Must(t, s.host.World.Exec(t.Context(), ballast))
	s.hashes[0] = s.host.World.Hash()
	s.recorder.Snapshot(s.host.Checkpoint(), false)
	s.recorder.Close()
	testkit.Equal(t, "parts", s.count("part"), 3)
	testkit.Equal(t, "damage", s.resumesAt(0), "")
}

func TestARecordingCatchesUpAfterALongRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := started(t)
		defer s.recorder.Close()
		reading, err := s.connect().Query("SELECT * FROM log")
		testkit.Must(t, err)
		testkit.Equal(t, "the reader has its lock", reading.Next(), true)
		s.play(10)
		s.recorder.Snapshot(s.host.Checkpoint(), true)
		s.play(10)
		time.Sleep(12 * time.Second)
		testkit.Equal(t, "the last tick meanwhile", s.open().Last(), 10)
		testkit.Must(t, reading.Close())
		time.Sleep(time.Second)
		testkit.Equal(t, "damage", s.resumesAt(30), "")
		testkit.Equal(t, "the snapshot is there", s.open().HasSnapshot(20), true)
	})
}

func TestSlowTicksBringSnapshotsThatKeepAResumeShortAndTheFileSmall(t *testing.T) {
	const tickCost = 100 * time.Millisecond
	s := started(t)
	defer s.recorder.Close()
	var early *record.File
	for s.host.State.Tick < 305 {
		s.recorder.Worked(tickCost)
		if s.log(&proto.Tick{}) {
			s.recorder.Snapshot(s.host.Checkpoint(), true)
		}
		if s.host.State.Tick == 50 {
			s.flush()
			early = s.open()
		}
	}
	s.flush()
	var ran time.Duration
	resume := record.Resume{Paths: []string{s.path}, Known: []world.Game{game}, Progress: func(_, _, _ int64) { ran += tickCost }}
	resumed, err := resume.Run(t.Context())
	testkit.Must(t, err)
	resumed.Close()
	testkit.Equal(t, "the work of a resume", ran, 2500*time.Millisecond)
	testkit.Equal(t, "worlds in the file", s.count("part"), 2)

	testkit.Equal(t, "an early reader knows of a snapshot", early.HasSnapshot(40), true)
	player, err := early.Seek(t.Context(), game, 45)
	testkit.Must(t, err)
	defer player.Close()
	testkit.Equal(t, "its seek, after that was dropped", player.World.Hash(), s.hashes[45])
}

func TestAPathThroughASymlinkNamesTheFileThatTheSystemWould(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip(`Windows reads ".." as text`)
	}
	s, dir := recorded(t), t.TempDir()
	testkit.Must(t, os.MkdirAll(filepath.Join(dir, "real", "inner"), 0o700))
	testkit.Must(t, os.Symlink(filepath.Join(dir, "real", "inner"), filepath.Join(dir, "link")))
	t.Chdir(filepath.Join(dir, "link"))
	for i, prefix := range []string{"../", dir + "/link/../"} {
		name := fmt.Sprint(i, ".tick")
		bystander := filepath.Join(dir, name)
		testkit.Must(t, os.WriteFile(bystander, nil, 0o600))
		testkit.Must(t, record.Save(prefix+name, s.host.Checkpoint(), nil))
		for _, path := range []string{prefix + name, filepath.Join(dir, "real", name)} {
			s.path = path
			s.resumesAt(35)
		}
		info, err := os.Stat(bystander)
		testkit.Must(t, err)
		testkit.Equal(t, "bytes in the other file", info.Size(), 0)
	}
}
