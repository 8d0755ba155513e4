package commands_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var (
	embers  = harness.Path("tests/commands/testdata/embers.sql")
	million = harness.Path("tests/commands/testdata/million.sql")
)

func TestALateJoinerVerifiesEveryTickOfAMillionEntities(t *testing.T) {
	testkit.Long(t)
	m := newMachine(t)
	host, invite := m.Host("--game", million, "--wait", "0", "--paused", "--max-tick-time", "1m")
	host.Say("step 30").Await("event=paused tick=30")
	late := m.Client(invite)
	for tick := 45; tick <= 90; tick += 15 { // in steps, so that a slow machine sends no second snapshot
		at := host.Say("step 15").Await(fmt.Sprint("event=paused tick=", tick))
		late.Await(fmt.Sprint("event=paused tick=", tick, " hash=", at["hash"]))
	}
	testkit.Equal(t, "rows", late.SQL("SELECT count(*), avg(x) BETWEEN 1.24 AND 1.26 FROM Position"), "[[1000000 1]]")
	testkit.Equal(t, "exit status", late.Say("quit").Exit(), 0)
	testkit.Equal(t, "desyncs and snapshots", late.Count("event=desync")+late.Count("event=resynced"), 0)
}

func TestComponentsAreMendedRecordedResumedAndExported(t *testing.T) {
	m := newMachine(t)
	host, invite := m.Host("--game", embers, "--paused", "--record", "night.tick")
	ada := m.Client(invite, "--name", "ada", "--bot", "--debug")
	ada.Say("step 20").Await("event=paused tick=20")
	const sums = "SELECT count(*), total(x * heat) FROM Position JOIN Ember USING (entity_id)"
	atTwenty := host.SQL(sums)
	ada.Say("corrupt UPDATE Ember SET near = 7 WHERE entity_id = 4400", "step")
	desync := host.Await("event=desync name=ada")
	cell := harness.Event(desync["diffs"].([]any)[0].(map[string]any))
	testkit.Equal(t, fmt.Sprint(cell), cell.Has("table=Ember rowid=4400 column=near peer=7"), true)
	testkit.Equal(t, "the dump's cells", fmt.Sprint(m.Check(1, "diff", desync.Text("file"))["diffs"]), fmt.Sprint(desync["diffs"]))
	ada.Await("event=resynced")
	end := ada.Say("speed 8", "step 79").Await("event=paused tick=100")
	testkit.Equal(t, "exit status", host.Say("quit").Exit(), 0)

	m.Check(0, "replay", "night.tick")
	testkit.Equal(t, "a tick that is sought", fmt.Sprint(m.Check(0, "sql", "night.tick", sums, "--tick", "20")["rows"]), atTwenty)
	resumed, _ := m.Host("--resume", "night.tick")
	resumed.Say("status").Await(fmt.Sprint("event=status tick=100 hash=", end["hash"]))

	m.Check(0, "export", "night.tick", "world.db", "--tick", "20")
	db, err := sql.Open("sqlite3", filepath.Join(m.Dir, "world.db")) // which knows nothing of components
	must(t, err)
	defer db.Close()
	var count int
	var total float64
	must(t, db.QueryRow(sums).Scan(&count, &total))
	testkit.Equal(t, "the exported rows", fmt.Sprintf("[[%d %s]]", count, strconv.FormatFloat(total, 'f', -1, 64)), atTwenty)
	_, err = db.Exec("INSERT INTO new_ember VALUES (1, 2); UPDATE Ember SET near = 'text'")
	testkit.ErrorHas(t, err, "cannot store TEXT value in INTEGER column Ember.near")
}

func TestCheckSaysWhatRunsOnColumnsAndComparesARunWithout(t *testing.T) {
	m := newMachine(t)
	testkit.Has(t, m.Check(0, "run", embers, "--ticks", "40").Text("message"), "without column operations")
	bench := m.Check(0, "bench", embers, "--ticks", "60")
	systems := bench["systems"].([]any)
	drift, cool := harness.Event(systems[1].(map[string]any)), harness.Event(systems[2].(map[string]any))
	testkit.Equal(t, fmt.Sprint(drift), drift.Has("name=drift on_columns=true") && drift["why_not"] == nil, true)
	testkit.Equal(t, fmt.Sprint(cool), cool.Has("name=cool on_columns=false"), true)
	testkit.Equal(t, "why not", cool.Text("why_not"), "line 26: it has a subquery that reads the row")
	testkit.Equal(t, "the worst tick is no better than the mean", bench.Int("worst_tick_ns") >= bench.Int("tick_ns"), true)
	testkit.Equal(t, "drawing is timed", bench.Int("draw_ns") > 0 && bench.Int("shapes") > 4000, true)
}
