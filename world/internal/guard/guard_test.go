package guard_test

// Package world tests that each refusal reaches a game's author. These tests are
// of what cannot be seen from there: the facts, the lines, and the near misses.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

const firstLine = 10

const schema = `PRAGMA journal_mode = MEMORY;
	CREATE TABLE input(id); CREATE TABLE player(id); CREATE TABLE a(id, v); CREATE TABLE B(id, w); CREATE TABLE c(id);
	CREATE VIEW joined AS SELECT v FROM a JOIN input USING (id);
	CREATE TRIGGER roll AFTER INSERT ON c BEGIN SELECT random(); END;
	CREATE TRIGGER tally AFTER DELETE ON c BEGIN SELECT total_changes(); END`

// database gives the guard what SQLite's real authorizer says.
type database struct {
	t     *testing.T
	conn  *sqlite.Conn
	guard *guard.Guard
}

func open(t *testing.T) database {
	conn, err := sqlite.Open(nil)
	testkit.Must(t, err)
	t.Cleanup(conn.Close)
	var rows sqlite.Rows
	defer rows.Free()
	conn.Trust(true)
	for _, st := range sqltext.Split(schema + "; SELECT type, name, sql FROM sqlite_schema") {
		stmt, _, err := conn.Prepare(st.Text)
		testkit.Must(t, err)
		testkit.Must(t, stmt.Run(&sqlite.Values{}, &rows, 1<<20))
		stmt.Close()
	}
	conn.Trust(false)
	var objects []guard.Object
	for _, row := range rows.Values() {
		objects = append(objects, guard.Object{Kind: row[0].(string), Name: row[1].(string), SQL: row[2].(string)})
	}
	return database{t: t, conn: conn, guard: guard.New(objects)}
}

func (db database) prepare(sql string) (sqltext.Statement, []sqlite.Access) {
	db.t.Helper()
	stmt, accesses, err := db.conn.Prepare(sql)
	if err != nil {
		db.t.Fatalf("%s: %v", sql, err)
	}
	stmt.Close()
	return sqltext.Statement{Text: sql, Line: firstLine}, accesses
}

// verdict is "" for no error, and else the line if there is one, and what was refused.
func verdict(err error) string {
	if err == nil {
		return ""
	}
	text := err.Error()
	if errors.Is(err, guard.ErrRefused) {
		text, _, _ = strings.Cut(text, " is not allowed")
		text += " refused"
	}
	if at, ok := errors.AsType[*sqltext.LineError](err); ok {
		return fmt.Sprintf("%d: %s", at.Line, text)
	}
	return text
}

func TestTheFactsOfAStatement(t *testing.T) {
	db := open(t)
	for sql, want := range map[string]guard.Facts{
		"SELECT 1":                          {},
		"SELECT v, w, v FROM A, b":          {Reads: []string{"a", "b"}},
		"SELECT count(*) FROM input":        {Reads: []string{"input"}, ReadsInput: true},
		"SELECT value FROM json_each('[]')": {},
		"SELECT RAND(1)":                    {UsesTick: "rand"},
		"SELECT randomblob(1)":              {UsesTick: "randomblob", UsesOrder: "randomblob"},
		"INSERT INTO c VALUES (1)":          {Writes: []string{"c"}, UsesTick: "random", UsesOrder: "random"}, // through its trigger
		"INSERT INTO a VALUES (1, 2)":       {Writes: []string{"a"}},
		"SELECT print(1)":                   {Prints: true},
		"INSERT INTO Player VALUES (1)":     {Writes: []string{"player"}, WritesReadOnly: "player"},
		"EXPLAIN SELECT 1":                  {Explains: true},
		"CREATE VIEW Few AS SELECT 1":       {DDL: true},
		"ALTER TABLE a RENAME TO z":         {DDL: true, Alters: true},
		"DROP TABLE a":                      {DDL: true},
	} {
		got, err := db.guard.Judge(db.prepare(sql))
		testkit.Must(t, err)
		testkit.Equal(t, sql, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

// SQLite's authorizer is silent on a table whose only use is to be joined by name.
func TestATableThatIsOnlyJoinedCountsAsRead(t *testing.T) {
	db := open(t)
	for sql, want := range map[string]string{
		"SELECT v FROM a JOIN b USING (id)":                                    "[a b]",
		"SELECT v FROM a NATURAL JOIN main.'B'":                                "[a b]",
		"SELECT v FROM (b JOIN (c) USING (id)) JOIN a USING (id)":              "[a b c]",
		"SELECT 1 FROM (SELECT 1 AS one), b NATURAL JOIN c":                    "[b c]",
		"SELECT * FROM joined":                                                 "[a input]",
		"SELECT v AS c FROM a JOIN b USING (id) ORDER BY v, c":                 "[a b]",
		"SELECT v AS c FROM a JOIN b USING (id) WHERE v IS DISTINCT FROM c":    "[a b]",
		"SELECT v AS c FROM a JOIN b USING (id) JOIN a AS z USING (v) LIMIT 1": "[a b]",
	} {
		facts, err := db.guard.Judge(db.prepare(sql))
		testkit.Must(t, err)
		testkit.Equal(t, sql, fmt.Sprint(slices.Sorted(slices.Values(facts.Reads))), want)
	}
}

func TestOwnSQLIsJudgedOnlyByTheTriggersThatItFires(t *testing.T) {
	db := open(t)
	for _, c := range []struct{ sql, asGames, asOwn string }{
		{sql: "SELECT 1,\n\n tickbase_fed(1)", asGames: "12: tickbase_fed() refused"},
		{sql: "SELECT\n rootpage FROM sqlite_schema", asGames: "10: rootpage refused"},
		{sql: "DELETE FROM c", asGames: "10: in tally: total_changes() refused", asOwn: "10: in tally: total_changes() refused"},
	} {
		_, err := db.guard.Judge(db.prepare(c.sql))
		testkit.Equal(t, "a game's "+c.sql, verdict(err), c.asGames)
		_, err = db.guard.JudgeOwn(db.prepare(c.sql))
		testkit.Equal(t, "own "+c.sql, verdict(err), c.asOwn)
	}
}

func TestWhatALaterSQLiteAddsIsRefused(t *testing.T) {
	for want, access := range map[string]sqlite.Access{
		"10: this statement refused": {Action: 99},
		"10: novel() refused":        {Action: sqlite.ActionFunction, Second: "novel"},
		"10: novel refused":          {Action: sqlite.ActionRead, First: "novel", Second: "column"},
	} {
		_, err := guard.New(nil).Judge(sqltext.Statement{Text: "SELECT 1", Line: firstLine}, []sqlite.Access{access})
		testkit.Equal(t, fmt.Sprintf("%+v", access), verdict(err), want)
	}
}

func TestTheTextOfAStatement(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT 1,\n current_date":               "11: CURRENT_DATE refused",
		"SELECT strftime(printf('%s', 'a'))":     "10: strftime() without a time refused",
		"SELECT date(max(1, 2), '+1 day','UTC')": "10: date() with 'utc' refused",
		"SELECT time('subsec')":                  "10: time() with 'subsec' refused",
		"Vacuum":                                 "10: VACUUM refused",
		"CREATE /**/ Temporary TABLE t(v)":       "10: TEMP refused",
		"SELEKT 1":                               `10: near "SELEKT": syntax error`,

		"SELECT 'current_date', [current_time]": "",
		"SELECT 1 -- date('now')":               "",
		"SELECT date, time FROM time":           "",
		"SELECT strftime('now', 0)":             "",
		"SELECT time(0, 'subsec')":              "",
		"SELECT date(nullif('now', 'now'))":     "",
		"SELECT date(now) FROM t":               "",
		"CREATE TABLE temperature(temp)":        "",
	} {
		testkit.Equal(t, sql, verdict(guard.JudgeText(sqltext.Statement{Text: sql, Line: firstLine})), want)
	}
}

func TestTheDefinitionOfATable(t *testing.T) {
	functions := map[string]bool{"abs": true, "total_changes": true, "match": true}
	for sql, want := range map[string]string{
		"CREATE TABLE t(v DEFAULT (total_changes()))":   "table t: total_changes() refused",
		"CREATE TABLE t(v DEFAULT CURRENT_TIME)":        "table t: CURRENT_TIME refused",
		"CREATE VIRTUAL TABLE t USING fts5(v)":          "table t: a virtual table of kind fts5 refused",
		"CREATE VIRTUAL TABLE t USING RTree(id, a, b)":  "",
		"CREATE TABLE t(v VARCHAR(9) CHECK (abs(v)))":   "",
		"CREATE TABLE t(total_changes)":                 "",
		"CREATE TABLE match(v REFERENCES match(rowid))": "",
	} {
		table := guard.Object{Kind: "table", Name: "t", SQL: sql, Virtual: strings.Contains(sql, "VIRTUAL")}
		testkit.Equal(t, sql, verdict(guard.New([]guard.Object{table}).JudgeTables(functions)), want)
	}
}
