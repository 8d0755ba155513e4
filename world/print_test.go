package world_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestPrintTellsOfWhatCommitsAndOfNothingElse(t *testing.T) {
	w := fromFile(t, `-- @setup
		CREATE VIRTUAL TABLE P USING component(x REAL); CREATE TABLE t(v NOT NULL);
		INSERT INTO entity(id) VALUES (1), (2); INSERT INTO P SELECT id, id FROM entity;
		SELECT print('ready');
		-- @on say
		INSERT INTO t VALUES (ifnull(print(:data, 1, 2.5, NULL, x'00ff'), :x));
		-- @system move
		UPDATE P SET x = x + ifnull(print('step'), 1);
		-- @draw
		SELECT 'rect' AS shape, print('drawn') AS x`)
	prints := func() string { return fmt.Sprint(w.Prints()) }
	testkit.Equal(t, "the setup", prints(), "[{0 @setup ready}]")

	say := world.Input{Player: 1, Action: "say", Data: "hi"}
	must(t, w.Step(background, say))
	const tick = "[{1 on say hi 1 2.5 NULL x'00ff'} {1 move step} {1 move step}]"
	testkit.Equal(t, "a tick", prints(), tick)
	expect(t, w, "SELECT x FROM P", "2 3")

	must(t, w.Try(background, 1, say).Err)
	must(t, w.View(background, func(v *world.View) error { _, err := v.Shapes(nil); return err }))
	testkit.Equal(t, "after a trial and a drawing", prints(), tick)

	say.NoX = true
	errorHas(t, w.Step(background, say), "NOT NULL")
	testkit.Equal(t, "a tick that failed", prints(), "[]")
}

func TestPrintIsBoundedInLinesAndInTheirLength(t *testing.T) {
	w := fromGo(t, "", world.Go("g", func(c *world.Ctx) error {
		c.Print("x"+strings.Repeat("é", 5000), 3)
		return c.Exec("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1500) SELECT print(i) FROM n")
	}))
	steps(t, w, 1)
	lines := w.Prints()
	testkit.Equal(t, "lines", len(lines), 1001)
	testkit.Equal(t, "the long one", lines[0].Text, "x"+strings.Repeat("é", 2047)+"\ufffd")
	testkit.Has(t, lines[1000].Text, "501 more lines")
}

const ward = `-- @setup
CREATE TABLE unit(id INTEGER PRIMARY KEY, name, hp); INSERT INTO unit VALUES (1, 'ant', 3), (2, 'bee', 9);
-- @system dip
UPDATE unit SET hp = hp - 100;
-- @system mend
UPDATE unit SET hp = hp + 100;
-- @system hurt
UPDATE unit SET hp = hp - 2;
-- @system idle
SELECT 1;
-- @assert nobody is below zero
SELECT * FROM unit WHERE hp < 0;
-- @assert few players
SELECT id FROM player WHERE id > 1`

func TestAFailedAssertionNamesItsTickItsRowsAndTheSystemSinceWhichItHasFailed(t *testing.T) {
	w := fromFile(t, ward)
	w.History().Keep(1 << 20)
	steps(t, w, 1)
	must(t, w.Assert(background))
	steps(t, w, 1)
	hash := w.Hash()
	err := w.Assert(background)
	testkit.Equal(t, "is an assertion's", errors.Is(err, world.ErrAssertion), true)
	testkit.Equal(t, "error", err.Error(),
		`g.sql:12: @assert nobody is below zero: tick 2: it has failed since system "hurt" of tick 2: (id: 1, name: 'ant', hp: -1)`)
	testkit.Equal(t, "hash", w.Hash(), hash)
	steps(t, w, 1)
	errorHas(t, w.Assert(background), `tick 3: it has failed since system "hurt" of tick 2`, "hp: -3")
}

func TestAnAssertionSaysWhenNoSystemIsTheCause(t *testing.T) {
	w := fromFile(t, ward)
	w.History().Keep(1 << 20)
	must(t, w.Step(background, world.Input{Kind: world.Join, Player: 2}))
	errorHas(t, w.Assert(background), "@assert few players", "since the time and the inputs of tick 1")

	w = fromFile(t, ward)
	steps(t, w, 2)
	errorHas(t, w.Assert(background), "it has failed: (id: 1")
}

func TestAnAssertionIsCheckedAtLoadAndMayBeGo(t *testing.T) {
	_, err := load("-- @assert a\nDELETE FROM entity", world.Limits{})
	errorHas(t, err, "g.sql:2: @assert a: writing is not allowed")

	early := world.AssertGo("early", func(v *world.View) error { return fmt.Errorf("it is tick %d", v.Tick) })
	w, err := world.New(background, world.Game{Name: "g", Assertions: []world.Assertion{early}}, world.Options{})
	must(t, err)
	defer w.Close()
	steps(t, w, 1)
	errorHas(t, w.Assert(background), "@assert early", "it is tick 1")
}

func TestAnExpectationShowsWhatItGotAndNoSceneSeesLocal(t *testing.T) {
	w := fromFile(t, "-- @setup\nCREATE TABLE rejected(hp); INSERT INTO rejected VALUES (5), (4)")
	local := world.Local{Player: 2}
	local.Reject(world.Input{Player: 2, Action: "buy"}, "it's too dear")
	for query, want := range map[string]string{
		"SELECT hp > 3, '1', :player = 2 FROM rejected":                                              "",
		"SELECT player_id = 2 AND action = 'buy' AND message = 'it''s too dear' FROM local.rejected": "",

		"SELECT 1;\nSELECT 1 WHERE 0":                  "g.sql:2: @test: expected a row",
		"SELECT hp = 5 FROM rejected":                  "got (hp = 5: 0); hp is 4",
		"SELECT sum(hp) BETWEEN 1 AND 2 FROM rejected": "sum(hp) is 9",
		"SELECT NULL AS n":                             "got (n: NULL)",
		"SELECT 'yes' AS word":                         "got (word: 'yes')",
		"DELETE FROM local.rejected":                   "writing is not allowed",
	} {
		if err := local.Expect(background, w, query); want == "" {
			must(t, err)
		} else {
			errorHas(t, err, want)
		}
	}
	errorHas(t, w.ExecTest(background, "SELECT count(*) FROM local.pragma_table_list"), "not allowed")
	errorHas(t, w.ExecTest(background, "SELECT * FROM local.rejected"), "no such table")
}
