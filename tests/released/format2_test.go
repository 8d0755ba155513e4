package released_test

// The files in testdata/format2. Each hash here is one that their live sessions printed.

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/proto/stored"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// format2Ends says where each recording ends.
var format2Ends = map[string]string{
	"colony.tick":             "tick=120 hash=0e9f2eeaf3a76175",
	"dump.tick":               "tick=40 hash=548ca95f643eb0db",
	"hosts-killed.tick":       "tick=90 hash=ce87e98860c94b49",
	"hosts-undone.tick":       "tick=120 hash=c32c80e80b0f8070",
	"reloads-client.tick":     "tick=120 hash=74226582d305ffc0",
	"reloads-host.tick":       "tick=120 hash=74226582d305ffc0",
	"save.tick":               "tick=30 hash=a07614064df2f9ab",
	"state/state-000001.tick": "tick=20 hash=fb3e8f5d74350d40",
	"state/state-000002.tick": "tick=45 hash=af3ca0d3f5ae11f1",
}

// inFormat2 works in that folder, where no game's file is.
func inFormat2(t *testing.T) *harness.Machine {
	m := newMachine(t)
	m.Dir = filepath.Join(m.Dir, "format2")
	return m
}

func has(t *testing.T, e harness.Event, fields string) {
	t.Helper()
	if !e.Has(fields) {
		t.Fatalf("got %v, want %s", e, fields)
	}
}

func rowsAt(m *harness.Machine, file string, tick int, query string) string {
	return fmt.Sprint(m.Check(0, "sql", file, query, "--tick", fmt.Sprint(tick))["rows"])
}

func TestFormat2RecordingsReplayAndResume(t *testing.T) {
	for file, end := range format2Ends {
		t.Run(file, func(t *testing.T) {
			m := inFormat2(t)
			has(t, m.Check(0, "replay", file), "ok=true "+end) // which reads every snapshot and asset too
			host, _ := m.Host("--resume", file)
			ready := host.Await("event=ready")
			has(t, ready, end)
			host.Say("step 2").Await(fmt.Sprint("event=paused tick=", ready.Int("tick")+2))
			testkit.Equal(t, "errors", host.Count("event=error"), 0)
		})
	}
}

func TestFormat2RecordingsHoldEveryKindOfEntry(t *testing.T) {
	const kinds = 19
	m := inFormat2(t)
	format, _ := stored.FormatOf(2)
	var seen [kinds]bool
	for file := range format2Ends {
		for log := readLog(t, filepath.Join(m.Dir, file)); len(log) > 0; {
			seen[log[0]] = true
			_, rest, err := format.ReadEntry(log)
			testkit.Must(t, err)
			log = rest
		}
	}
	for kind, occurs := range seen {
		testkit.Equal(t, fmt.Sprint("an entry of kind ", kind), occurs, true)
	}
}

// readLog joins the pieces of a recording's log.
func readLog(t *testing.T, path string) (log []byte) {
	db, err := sql.Open("sqlite3", path)
	testkit.Must(t, err)
	defer db.Close()
	var version int
	testkit.Must(t, db.QueryRow("PRAGMA user_version").Scan(&version))
	testkit.Equal(t, "the format of "+path, version, 2)
	testkit.Must(t, db.QueryRow("SELECT unhex(group_concat(hex(entries), '' ORDER BY id)) FROM log").Scan(&log))
	return log
}

func TestAFormat2RecordingHasEachSideOfItsUpgrade(t *testing.T) {
	const query = "SELECT *, (SELECT speed FROM kind) FROM Moth WHERE entity_id IN (-3, 4097, 70000)"
	m := inFormat2(t)
	for _, file := range []string{"reloads-host.tick", "reloads-client.tick"} {
		testkit.Equal(t, "before the upgrade", rowsAt(m, file, 69, query),
			"[[-3 2 <nil> 2.64129300952945 30.0] [4097 2 1 <nil> 30.0] [70000 1 <nil> 6.610037686803473 30.0]]")
		testkit.Equal(t, "after it", rowsAt(m, file, 71, query),
			"[[-3 2 <nil> 2.689865647064498 7 45.0] [4097 2 1 <nil> 7 45.0] [70000 1 <nil> 6.641741075589287 7 45.0]]")
	}
	host, _ := m.Host("--resume", "reloads-host.tick", "--at", "70")
	has(t, host.Await("event=ready"), "tick=70 hash=933f6446a969d2da")
}

func TestAFormat2SaveKeepsItsWaitingInputAndItsBanThroughAnUpgrade(t *testing.T) {
	m := inFormat2(t)
	host, _ := m.Host("--resume", "save.tick", "--game", "../"+moths)
	host.Say("step").Await("event=paused tick=31")
	testkit.Equal(t, "the migrated moths", host.SQL("SELECT count(crowd), min(age) FROM Moth"), "[[22 7]]")
	testkit.Equal(t, "the lamps", host.SQL("SELECT player_id, x, y FROM lamp"), "[[1 600.0 20.0] [2 0.1 333.3]]")
	testkit.Has(t, host.Say("unkick bob").Await("event=notice").Text("message"), "bob may join")
}

func TestAFormat2RecordingGivesAJoinerTheAssetsOfItsTick(t *testing.T) {
	const (
		font      = "c437a319ba7126ae141800489622290d6199d6b7d5ac91c0dc212787d8874f29"
		sound     = "3d416da223eed935681a3ef932fee3790b2293b0c101350c2636d393ffd6f425"
		image     = "9e1e692fb5ef990bea655a6f1c5423d5277919267f2cff4818a7101bab4f1f0c"
		nextImage = "f744338e60675ee240e2b24f081efc346f06df5c79a56b14d2ed88d9431dd8c4"
	)
	m := inFormat2(t)
	for tick, sums := range map[string][]string{"89": {font, sound, image}, "90": {font, sound, nextImage}} {
		_, invite := m.Host("--resume", "reloads-client.tick", "--at", tick)
		cache := filepath.Join(m.Dir, "cache-"+tick)
		testkit.Equal(t, "exit status", m.Client(invite, "--cache", cache).Say("quit").Exit(), 0)
		for _, sum := range sums {
			data, err := os.ReadFile(filepath.Join(cache, sum))
			testkit.Must(t, err)
			testkit.Equal(t, "an asset's sum", fmt.Sprintf("%x", sha256.Sum256(data)), sum)
		}
	}
}

// Its peer ran ticks 31 to 35 as a host that nobody heard, with an input that the next host ran on tick 41.
func TestAFormat2RecordingLeavesOutItsUndoneTicks(t *testing.T) {
	m := inFormat2(t)
	testkit.Has(t, m.Check(2, "sql", "hosts-undone.tick", "SELECT 1", "--tick", "31").Text("message"), "no tick 31")
	testkit.Equal(t, "before the input", rowsAt(m, "hosts-undone.tick", 40, "SELECT said, echoes FROM tally"), "[[<nil> 0]]")
	testkit.Equal(t, "after it", rowsAt(m, "hosts-undone.tick", 41, "SELECT said, echoes FROM tally"), "[[again 3]]")
	has(t, m.Check(0, "diff", "hosts-undone.tick", "hosts-killed.tick"), format2Ends["hosts-killed.tick"])
}

func TestAFormat2DumpShowsItsDesync(t *testing.T) {
	m := inFormat2(t)
	testkit.Equal(t, "the cells", fmt.Sprint(m.Check(1, "diff", "dump.tick")["diffs"]),
		"[map[change:changed column:lamp_id host:1 peer:<nil> rowid:4097 table:Moth]"+
			" map[change:changed column:glow host:<nil> peer:1.5 rowid:4097 table:Moth]]")
}

func TestAReleasedStateFolderGoesOnWithItsInviteAndSeats(t *testing.T) {
	m := inFormat2(t)
	host, invite := m.Host("--state", "state")
	has(t, host.Await("event=ready"), format2Ends["state/state-000002.tick"])

	released := readLines(t, "testdata/format2/invite.txt")[0]
	if !isFree(addrOf(released)) { // the host has that port or, if another program does, any other
		released = withAddr(released, addrOf(invite))
	}
	testkit.Equal(t, "the invite", invite, released)
	has(t, m.Start("client", invite, "--headless", "--key", "ada.key").Await("event=ready"), "player=2")
}

func isFree(addr string) bool {
	conn, err := net.ListenPacket("udp", addr)
	return err == nil && conn.Close() == nil
}

func TestANewerFormatIsRefusedAndLeftAsItIs(t *testing.T) {
	m := inFormat2(t)
	const newest = "state/state-000002.tick"
	db, err := sql.Open("sqlite3", filepath.Join(m.Dir, newest))
	testkit.Must(t, err)
	_, err = db.Exec(fmt.Sprint("PRAGMA user_version = ", stored.Version+1))
	testkit.Must(t, err)
	testkit.Must(t, db.Close())

	for _, line := range []string{"check replay " + newest, "host --listen 127.0.0.1:0 --state state"} {
		words := strings.Fields(line)
		p := m.Start(words[0], words[1:]...)
		testkit.Equal(t, "exit status of "+line, p.Exit(), 2)
		testkit.Has(t, p.Stderr(), "newer than this program's", "update Tickbase")
	}
	recordings, err := filepath.Glob(filepath.Join(m.Dir, "state", "*.tick*"))
	testkit.Must(t, err)
	testkit.Equal(t, "recordings in the folder", len(recordings), 2)
}
