package commands_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

const (
	arena = `-- @game arena
-- @setup
CREATE VIRTUAL TABLE Target USING component(hits INTEGER DEFAULT 0, score INTEGER DEFAULT 0);
INSERT INTO entity(id) VALUES (1);
INSERT INTO Target(entity_id) VALUES (1);
-- @include rules/score.sql
`
	arenaRules = "-- @on hit\nUPDATE Target SET hits = hits + 1;\n-- @system score\nUPDATE Target SET score = hits * 8;\n"
)

// saveAsAnEditor writes another file, and renames that.
func saveAsAnEditor(t *testing.T, m *harness.Machine, name, text string) {
	m.WriteFile(name+".tmp", text)
	must(t, os.Rename(filepath.Join(m.Dir, name+".tmp"), filepath.Join(m.Dir, name)))
}

func TestASavedEditReachesEveryPeerAndATypoChangesNothing(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("g/arena.sql", arena)
	m.WriteFile("g/rules/score.sql", arenaRules)
	host, invite := m.Host("--game", "g/arena.sql", "--reload", "--record", "night.tick")
	peers := []*harness.Process{host, m.Client(invite, "--record", "ada.tick"), m.Client(invite, "--game", "g/arena.sql")}
	follow := func(version int, want string) {
		t.Helper()
		first := host.Await(fmt.Sprint("event=reloaded version=", version))
		for _, p := range peers[1:] {
			p.Await(fmt.Sprint("event=reloaded tick=", first["tick"], " hash=", first["hash"]))
		}
		end := host.Say("step 3").Await("event=paused")
		for _, p := range peers[1:] {
			p.Await(fmt.Sprint("event=paused tick=", end["tick"], " hash=", end["hash"]))
			testkit.Equal(t, "the world", p.SQL("SELECT * FROM Target"), want)
		}
		host.Say("resume").Await("event=resumed")
	}

	saveAsAnEditor(t, m, "g/rules/score.sql", "-- only a remark\n"+arenaRules)
	follow(1, "[[1 0 0]]")
	peers[1].Say("input hit").Await("event=applied")

	saveAsAnEditor(t, m, "g/rules/score.sql", strings.Replace(arenaRules, "hits * 8", "hits * 9", 1))
	follow(1, "[[1 1 9]]")

	saveAsAnEditor(t, m, "g/rules/score.sql", strings.Replace(arenaRules, "hits * 8", "hits * bonus", 1))
	testkit.Has(t, host.Await("event=error").Text("message"), `g/rules/score.sql:4: system "score": no such column: bonus`)
	testkit.Equal(t, "after the typo", host.SQL("SELECT * FROM Target"), "[[1 1 9]]")

	m.WriteFile("g/arena.sql", strings.Replace(arena, "DEFAULT 0)", "DEFAULT 0, bonus INTEGER DEFAULT 20)", 1))
	follow(1, "[[1 1 20 20]]")

	m.WriteFile("next.sql", "-- @game arena\n-- @version 2\n-- @migrate 1\nALTER TABLE Target DROP COLUMN score;\n"+
		"ALTER TABLE Target DROP bonus;\n-- @setup\nCREATE TABLE Target(entity_id INTEGER PRIMARY KEY, hits)")
	testkit.Has(t, peers[1].Say("reload next.sql").Await("event=error").Text("message"), "only the host")
	host.Say("reload next.sql")
	follow(2, "[[1 1]]")

	end := host.Say("quit").Await("event=ended")
	for _, p := range peers {
		testkit.Equal(t, "exit status", p.Exit(), 0)
		testkit.Equal(t, "desyncs and leaves", p.Count("event=desync")+p.Count("event=left"), 0)
		testkit.Equal(t, "reloads", p.Count("event=reloaded"), 4)
	}
	must(t, os.RemoveAll(filepath.Join(m.Dir, "g")))
	for _, file := range []string{"night.tick", "ada.tick"} {
		testkit.Equal(t, "the replay's end", m.Check(0, "replay", file)["hash"], end["hash"])
	}
	m.Check(0, "diff", "night.tick", "ada.tick")

	m.WriteFile("named/arena.sql", arena+"-- @assert no hit\nSELECT hits FROM Target WHERE hits")
	m.WriteFile("named/rules/score.sql", arenaRules)
	found := m.Check(1, "replay", "night.tick", "--game", "named/arena.sql")
	testkit.Has(t, found.Text("message"), "@assert no hit", fmt.Sprint("every hash reproduces, up to tick ", end["tick"]))
}

func TestAStateFolderFollowsItsGameToANewVersionAndItsPlayersReturn(t *testing.T) {
	m := newMachine(t)
	m.WriteFile("arena.sql", arena)
	m.WriteFile("rules/score.sql", arenaRules)
	host, invite := m.Host("--game", "arena.sql", "--state", "state")
	ada := m.Client(invite)
	ada.Say("input hit").Await("event=applied")
	for !hasHit(m) {
		ada.Say("input wait").Await("event=applied")
	}
	kill(host)

	m.WriteFile("rules/score.sql", strings.Replace(arenaRules, "hits * 8", "hits * 9", 1))
	refused := m.Start("host", "--listen", "127.0.0.1:0", "--game", "arena.sql", "--state", "state")
	testkit.Equal(t, "exit status", refused.Exit(), 2)
	testkit.Has(t, refused.Stderr(), "raise @version")

	m.WriteFile("arena.sql", arena+"-- @version 2")
	m.Host("--game", "arena.sql", "--state", "state")
	ada.Await("event=reloaded version=2")
	ada.Say("input hit").Await("event=applied action=hit")
	testkit.Equal(t, "the world", ada.SQL("SELECT * FROM Target"), "[[1 2 18]]")
}

// hasHit reports whether the hit has reached the disk.
func hasHit(m *harness.Machine) bool {
	return fmt.Sprint(m.Check(0, "sql", "state/state-000001.tick", "SELECT hits FROM Target")["rows"]) == "[[1]]"
}

func TestARecordingOfTheFirstReleaseCanBeUpgraded(t *testing.T) {
	m := newMachine(t)
	released := filepath.Join(recordings, "sparks.tick")
	const count = "SELECT count(*), (SELECT count(*) FROM near) FROM Spark"
	before := m.Check(0, "sql", released, count)
	const table = "CREATE TABLE Spark(entity_id INTEGER PRIMARY KEY REFERENCES entity(id) ON DELETE CASCADE, "
	m.WriteFile("sparks.sql", "-- @version 3\n"+strings.Replace(readDoc(t, sparks), table, "CREATE VIRTUAL TABLE Spark USING component(", 1))
	host, _ := m.Host("--resume", released, "--game", "sparks.sql", "--record", "new.tick")
	testkit.Equal(t, "tick", host.Await("event=ready")["tick"], before["tick"])
	testkit.Equal(t, "sparks", host.SQL(count), fmt.Sprint(before["rows"]))
	testkit.Has(t, host.SQL("SELECT sql FROM sqlite_schema WHERE name = 'Spark'"), "USING component")
	host.Say("step 60").Await(fmt.Sprint("event=paused tick=", before.Int("tick")+60))
	host.Say("quit").Exit()
	m.Check(0, "replay", "new.tick")
}
