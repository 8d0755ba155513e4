package record_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/record"
	"github.com/tickbase/tickbase/lockstep/internal/replica"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// counting is a game that calls ran on every tick, and stores what that returns.
func counting(ran func(tick int64) int) world.Game {
	return world.Game{
		Name: "g", Setup: "CREATE TABLE n(v); INSERT INTO n VALUES (0)",
		Systems: []world.System{world.Go("count", func(c *world.Ctx) error {
			return c.Exec("UPDATE n SET v = v + ? + (SELECT count(*) FROM input)", ran(c.Tick()))
		})},
	}
}

var game = counting(func(int64) int { return 1 })

// session writes a log as a host would.
type session struct {
	*testing.T
	path     string
	host     *replica.Replica
	recorder *record.Recorder
	hashes   map[int64]uint64
}

func newSession(t *testing.T) *session { return newSessionOf(t, game) }

func newSessionOf(t *testing.T, game world.Game) *session {
	w, err := world.New(t.Context(), game, world.Options{})
	testkit.Must(t, err)
	t.Cleanup(w.Close)
	s := &session{T: t, path: filepath.Join(t.TempDir(), "a #1?.tick"), host: replica.New(w), hashes: map[int64]uint64{0: w.Hash()}}
	s.host.State.Clock.Speed = 1
	s.recorder, err = record.NewRecorder(s.path, func(err error) { t.Error(err) })
	testkit.Must(t, err)
	return s
}

func (s *session) log(entry proto.Entry) (snapshotDue bool) {
	index := s.host.State.Index
	testkit.Must(s, s.host.Apply(s.Context(), entry, replica.Decide))
	s.hashes[s.host.State.Tick] = s.host.State.Hash
	return s.recorder.Entry(entry, index, s.host.State.Tick)
}

func (s *session) play(ticks int) {
	for range ticks {
		s.log(&proto.Act{Player: 1, Input: proto.Input{Action: "tap"}})
		s.log(&proto.Tick{})
	}
}

// recorded has ticks 0 to 20, with a snapshot at 10; then a gap; then ticks 30 to 35, and an input that still waits.
func recorded(t *testing.T) *session {
	s := newSession(t)
	s.recorder.Snapshot(s.host.Checkpoint(), false)
	s.log(&proto.Join{Player: 1, Name: "ada", Run: 1})
	s.play(10)
	s.recorder.Snapshot(s.host.Checkpoint(), true)
	s.play(10)
	for range 10 {
		testkit.Must(t, s.host.Apply(t.Context(), &proto.Tick{}, replica.Decide))
	}
	s.hashes[30] = s.host.State.Hash
	s.recorder.Snapshot(s.host.Checkpoint(), false)
	s.play(5)
	s.log(&proto.Act{Player: 1, Input: proto.Input{Action: "last"}})
	s.recorder.Close()
	return s
}

func (s *session) open() *record.File {
	file, err := record.Open(s.path, world.Limits{})
	testkit.Must(s, err)
	s.Cleanup(file.Close)
	return file
}

// connect opens the file as the sqlite3 shell would.
func (s *session) connect() *sql.DB {
	db, err := sql.Open("sqlite3", "file:"+(&url.URL{Path: filepath.ToSlash(s.path)}).EscapedPath())
	testkit.Must(s, err)
	s.Cleanup(func() { _ = db.Close() })
	return db
}

func (s *session) change(statements string) {
	_, err := s.connect().Exec(statements)
	testkit.Must(s, err)
}

func (s *session) resume(at *int64) (record.Resumed, error) {
	resumed, err := record.Resume{Paths: []string{s.path}, Known: []world.Game{game}, At: at}.Run(s.Context())
	if err == nil {
		s.Cleanup(resumed.Close)
	}
	return resumed, err
}

// replay returns the ticks that a whole replay visits, and how it ends.
func (s *session) replay(game world.Game) (ticks []int64, err error) {
	file, err := record.Open(s.path, world.Limits{})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	player, err := file.Start(s.Context(), game)
	if err != nil {
		return nil, err
	}
	defer player.Close()
	for {
		more, err := player.Next(s.Context())
		if !more || err != nil {
			return ticks, err
		}
		testkit.Equal(s, "the replayed hash", player.World.Hash(), s.hashes[player.State.Tick])
		ticks = append(ticks, player.State.Tick)
	}
}

func TestAReplayVisitsEveryRecordedTickAndSkipsAGap(t *testing.T) {
	s := recorded(t)
	ticks, err := s.replay(game)
	testkit.Must(t, err)
	testkit.Equal(t, "ticks", len(ticks), 26)
	testkit.Equal(t, "around the gap", fmt.Sprint(ticks[18:22]), "[19 20 30 31]")

	file := s.open()
	hashes, err := file.Hashes()
	testkit.Must(t, err)
	testkit.Equal(t, "hashes without the game", fmt.Sprint(hashes), fmt.Sprint(s.hashes))
	testkit.Equal(t, "outline", fmt.Sprint(file.First(), file.Last(), file.Nearest(25), file.Nearest(99)), "0 35 30 35")
	testkit.Equal(t, "snapshots", fmt.Sprint(file.HasSnapshot(10), file.HasSnapshot(11)), "true false")
}

func TestASeekRunsOnlyFromTheSnapshotBefore(t *testing.T) {
	s := recorded(t)
	file := s.open()
	for tick, want := range map[int64]int{0: 0, 9: 9, 10: 0, 17: 7, 30: 0, 35: 5} {
		ran := 0
		player, err := file.Seek(t.Context(), counting(func(int64) int { ran++; return 1 }), tick)
		testkit.Must(t, err)
		testkit.Equal(t, "hash", player.World.Hash(), s.hashes[tick])
		testkit.Equal(t, fmt.Sprint("ticks run to reach ", tick), ran, want)
		player.Close()
	}
	_, err := file.Seek(t.Context(), game, 25)
	testkit.ErrorHas(t, err, "has no tick 25")
}

func TestTheEndHasTheInputsThatStillWait(t *testing.T) {
	s := recorded(t)
	end, err := s.resume(nil)
	testkit.Must(t, err)
	testkit.Equal(t, "state", fmt.Sprint(end.State), fmt.Sprint(s.host.State))
	testkit.Equal(t, "waiting", len(end.State.Waiting), 1)
	testkit.Equal(t, "damage", end.Damage, "")
}

func TestABookmarkGoesOnFromWhereItWasMadeAnyNumberOfTimes(t *testing.T) {
	s := recorded(t)
	player, err := s.open().Seek(t.Context(), game, 8)
	testkit.Must(t, err)
	mark := player.Bookmark()
	player.Close()
	for range 2 {
		player, err := mark.Open(t.Context())
		testkit.Must(t, err)
		for range 4 {
			_, err := player.Next(t.Context())
			testkit.Must(t, err)
		}
		testkit.Equal(t, "hash", player.World.Hash(), s.hashes[12])
		player.Close()
	}
}

func TestOtherCodeIsAMismatchOnItsTick(t *testing.T) {
	_, err := recorded(t).replay(counting(func(tick int64) int { return 1 + int(tick/13) }))
	mismatch, _ := errors.AsType[*replica.Mismatch](err)
	testkit.Equal(t, "mismatch", *mismatch, replica.Mismatch{Tick: 13})
}

func TestEachKindOfDamageIsNamed(t *testing.T) {
	for change, want := range map[string]string{
		"PRAGMA user_version = 0":                                     "its header is wrong",
		"PRAGMA user_version = 99":                                    "format version 99, newer",
		"DELETE FROM snapshot":                                        "it has no snapshot",
		"UPDATE snapshot SET tick = 1 WHERE id = 1":                   "not of the tick that it states",
		"UPDATE snapshot SET state = substr(state, 1, 9)":             "damaged",
		"UPDATE snapshot SET first_part = (SELECT max(id) FROM part)": "does not have its recorded hash",
		"UPDATE part SET bytes = bytes || x'07'":                      "a part of a snapshot fails its checksum",
		"DELETE FROM part":                                            "a part of a snapshot is missing",
		"UPDATE log SET entries = entries || x'07'":                   "fails its checksum",
		"UPDATE log SET first_entry = first_entry + 1":                "a part of the log is missing",
		"UPDATE log SET last_tick = last_tick + 1":                    "a part of the log is missing",
		"DELETE FROM log WHERE snapshot_id = 1":                       "a part of the log is missing",
	} {
		s := recorded(t)
		s.change(change)
		_, err := s.replay(game)
		testkit.ErrorHas(t, err, want)
		testkit.Equal(t, change+" is unreadable", errors.Is(err, record.ErrUnreadable), true)
	}
}

func TestASnapshotFallsDueOnceItsTicksHavePassed(t *testing.T) {
	s := newSession(t)
	defer s.recorder.Close()
	s.recorder.Snapshot(s.host.Checkpoint(), false)
	for !s.log(&proto.Tick{}) {
	}
	testkit.Equal(t, "the tick", s.host.State.Tick, 600)
	s.recorder.Snapshot(s.host.Checkpoint(), true)
	testkit.Equal(t, "due again at once", s.log(&proto.Tick{}), false)
}

func TestARecordingThatGotNoSnapshotLeavesNoFile(t *testing.T) {
	s := newSession(t)
	s.recorder.Close()
	left, err := os.ReadDir(filepath.Dir(s.path))
	testkit.Must(t, err)
	testkit.Equal(t, "files", len(left), 0)
}

func TestADumpKeepsBothWorldsAndOverwritesNothing(t *testing.T) {
	s := recorded(t)
	checkpoint := s.host.Checkpoint()
	dump := record.Desync{Tick: 35, Peer: "ada", Note: "n", World: snapshot.FromBytes([]byte("theirs"))}
	testkit.Equal(t, "an existing file is kept", errors.Is(record.Save(s.path, checkpoint, &dump), fs.ErrExist), true)
	none, err := s.open().Desync()
	testkit.Must(t, err)
	testkit.Equal(t, "a recording's second world", none, nil)

	s.path += ".dump"
	testkit.Must(t, record.Save(s.path, checkpoint, &dump))
	file := s.open()
	read, err := file.Desync()
	testkit.Must(t, err)
	testkit.Equal(t, "the peer's side", fmt.Sprintf("%d %s %s %s", read.Tick, read.Peer, read.Note, read.World.Bytes()), "35 ada n theirs")
	player, err := file.Start(t.Context(), game)
	testkit.Must(t, err)
	defer player.Close()
	testkit.Equal(t, "the host's side", player.World.Hash(), s.hashes[35])
}
