package commands_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func TestADesyncIsReportedOnBothSidesAndItsDumpOpens(t *testing.T) {
	m := newMachine(t)
	// In steps, since a client that falls behind a running host is sent a snapshot, which wipes a change before it shows.
	host, invite := m.Host("--game", sparks, "--paused")
	ada := m.Client(invite, "--name", "ada", "--debug")
	ada.Say("corrupt UPDATE tally SET charged = 7", "step")
	for _, p := range []*harness.Process{host, ada} {
		desync := p.Await("event=desync name=ada")
		cell := "table=tally rowid=1 column=charged host=0 peer=7"
		testkit.Equal(t, fmt.Sprint(desync), harness.Event(desync["diffs"].([]any)[0].(map[string]any)).Has(cell), true)
		dump := desync.Text("file")
		testkit.Equal(t, "the dump's cells", fmt.Sprint(m.Check(1, "diff", dump)["diffs"]), fmt.Sprint(desync["diffs"]))
		testkit.Equal(t, "the peer's world", fmt.Sprint(m.Check(0, "sql", dump, "SELECT charged FROM tally", "--peer")["rows"]), "[[7]]")
	}
	for range 2 {
		ada.Await("event=resynced")
		ada.Say("corrupt UPDATE tally SET charged = 7", "step")
	}
	testkit.Equal(t, "exit status after three", ada.Exit(), 1)
}

func TestAKilledHostResumesFromItsRecordingAndPlayersReturn(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", sparks, "--key", "host.key", "--record", "night #1?.tick")
	ada := m.Client(invite, "--name", "ada", "--bot")
	var reached int64
	for reached < 150 {
		reached = ada.Await("event=applied").Int("tick")
	}
	host.Signal(os.Kill)
	host.Exit()
	replayed := m.Check(0, "replay", "night #1?.tick")
	if replayed.Int("tick") < reached-60 {
		t.Fatalf("the file ends on tick %v, after play reached %d", replayed["tick"], reached)
	}
	same := fmt.Sprint(" tick=", replayed["tick"], " hash=", replayed["hash"])
	addr := strings.Split(invite, "/")[2]
	resumed := m.Start("host", "--listen", addr, "--key", "host.key", "--resume", "night #1?.tick", "--record", "next.tick")
	resumed.Await("event=listening invite=" + invite)
	resumed.Await("event=joined player=1 name=ada")
	ada.Await("event=resynced" + same)
	ada.Say("speed 8", "step 30").Await(fmt.Sprint("event=paused tick=", replayed.Int("tick")+30))
	ada.Say("save ada.tick").Await("event=saved file=ada.tick")
	testkit.Equal(t, "exit status", resumed.Say("quit").Exit(), 0)
	m.Check(0, "replay", "next.tick")
	m.Check(0, "diff", "next.tick", "ada.tick")
}

func TestAFullDiskIsReportedAndPlayGoesOn(t *testing.T) {
	m := newMachine(t)
	m.Wrap = []string{"sh", "-c", `ulimit -f 128 && exec "$0" "$@"`}
	host, _ := m.Host("--game", sparks, "--wait", "0", "--speed", "64", "--record", "full.tick")
	testkit.Has(t, host.Await("event=error").Text("message"), "recording has stopped", "full.tick")
	host.Say("step 100").Await("event=paused")
	testkit.Equal(t, "exit status", host.Say("quit").Exit(), 0)
	m.Wrap = nil
	m.Check(0, "replay", "full.tick")
}

func TestAChangedRecordingGetsAClearError(t *testing.T) {
	m := newMachine(t)
	original, err := os.ReadFile("testdata/recordings/sparks.tick")
	must(t, err)
	path := filepath.Join(m.Dir, "changed.tick")
	rewrite := func(change string) {
		must(t, os.WriteFile(path, original, 0o600))
		db, err := sql.Open("sqlite3", path)
		must(t, err)
		_, err = db.Exec(change)
		must(t, err)
		must(t, db.Close())
	}
	for change, want := range map[string]string{
		"PRAGMA user_version = 99":  "format version 99",
		"PRAGMA application_id = 1": "not a Tickbase recording",
		"UPDATE log SET entries = substr(entries, 1, 20) || x'01' || substr(entries, 22)": "checksum",
		"DELETE FROM log WHERE id = 1":                          "missing",
		"UPDATE snapshot SET world = substr(world, 1, 300)":     "damaged",
		"UPDATE snapshot SET world = x'ffffffffff0f'":           "are allowed",
		"DROP TABLE log; CREATE VIEW log AS SELECT 1":           "damaged",
		"UPDATE game SET source = replace(source, '90', '91')":  "other rules",
		"UPDATE game SET source = '', name = 'someone else''s'": "does not have",
	} {
		rewrite(change)
		testkit.Has(t, m.Check(2, "replay", path).Text("message"), want)
	}
	rewrite("UPDATE game SET source = ''")
	m.Check(0, "sql", path, "SELECT 1") // its last tick needs no game
	must(t, os.WriteFile(path, original[:len(original)/2], 0o600))
	testkit.Has(t, m.Check(2, "replay", path).Text("message"), "damaged")
}

func TestAFlippedBitInTheLastSnapshotFailsTheCheckButNotAResume(t *testing.T) {
	m := newMachine(t)
	host, _ := m.Host("--game", sparks, "--wait", "0", "--speed", "64", "--ticks", "50", "--record", "new.tick")
	host.Exit()
	for _, source := range []string{filepath.Join(m.Dir, "new.tick"), filepath.Join(recordings, "sparks.tick")} { // each format
		end := m.Check(0, "replay", source)
		data, err := os.ReadFile(source)
		must(t, err)
		m.WriteFile("flipped.tick", string(data))
		db, err := sql.Open("sqlite3", filepath.Join(m.Dir, "flipped.tick"))
		must(t, err)
		table, column := "snapshot", "world"
		if filepath.Base(source) == "new.tick" {
			table, column = "part", "bytes"
		}
		var id int
		var packed []byte
		must(t, db.QueryRow(fmt.Sprintf("SELECT max(id), %s FROM %s", column, table)).Scan(&id, &packed))
		packed[len(packed)/2] ^= 4
		_, err = db.Exec(fmt.Sprintf("UPDATE %s SET %s = ? WHERE id = ?", table, column), packed, id)
		must(t, errors.Join(err, db.Close()))

		testkit.Has(t, m.Check(2, "replay", "flipped.tick").Text("message"), "damaged")
		resumed, _ := m.Host("--resume", "flipped.tick")
		testkit.Has(t, resumed.Await("event=notice").Text("message"), "flipped.tick", "damaged", fmt.Sprint("from tick ", end["tick"]))
		resumed.Await(fmt.Sprint("event=ready tick=", end["tick"], " hash=", end["hash"]))
		testkit.Equal(t, "exit status", resumed.Say("quit").Exit(), 0)
	}
}

func TestAResumeAtATickStartsThere(t *testing.T) {
	m := newMachine(t)
	host, _ := m.Host("--resume", filepath.Join(recordings, "sparks.tick"), "--at", "33")
	host.Await("event=paused tick=33")
	alone := m.Start("host", "--listen", "127.0.0.1:0", "--at", "33")
	testkit.Equal(t, "exit status without a file", alone.Exit(), 2)
	testkit.Has(t, alone.Stderr(), "--at", "--resume")
}
