package world_test

import (
	"testing"

	"github.com/tickbase/tickbase/world"
)

const (
	idTable = "CREATE TABLE a(id INTEGER PRIMARY KEY); INSERT INTO a VALUES (1);"
	sixIDs  = "SELECT * FROM a, a b, a c, a d, a e, a f"
)

// storingARandomName each leave a table t with a column that SQLite named at random.
var storingARandomName = []string{
	"DROP TABLE IF EXISTS t; CREATE TABLE t AS " + sixIDs,
	"CREATE TABLE t AS SELECT 1 x, 2 X, 3 x, 4 x, 5 x, 6 x",
	"CREATE TABLE t AS SELECT * FROM (" + sixIDs + ")",
	"CREATE TABLE t AS WITH six AS (" + sixIDs + ") SELECT * FROM six",
	"CREATE VIEW six AS " + sixIDs + "; SELECT * FROM six; CREATE TABLE t AS SELECT * FROM six",
	"CREATE TABLE u AS " + sixIDs + "; CREATE TABLE t AS SELECT * FROM u; DROP TABLE u",
	"CREATE TABLE u AS " + sixIDs + "; ALTER TABLE u RENAME TO t",
	"CREATE TABLE t AS " + sixIDs + "; CREATE TABLE u AS SELECT sql FROM sqlite_schema; DROP TABLE t",
}

func TestStoringAColumnThatSQLiteNamedAtRandomIsRefusedAtLoad(t *testing.T) {
	const setup = "-- @setup\n" + idTable + "\n"
	for _, sql := range storingARandomName {
		refusedAtLoad(t, setup+sql, "g.sql:3: @setup: table t, with six columns of one name", "AS")
		refusedAtLoad(t, setup+"-- @system s every 10\n"+sql+"\n-- @system later\nSELECT 1", `g.sql:4: system "s": table t, with six`)
		game := world.Game{Name: "g", Setup: idTable, Init: func(c *world.Ctx) error { return c.Exec(sql) }}
		_, err := world.New(background, game, world.Options{})
		errorHas(t, err, "table t, with six")
	}
}

func TestRepeatedColumnNamesAreAllowedWhereNoRandomOneIsKept(t *testing.T) {
	const (
		sums    = "CREATE TABLE IF NOT EXISTS sums AS SELECT `id:4` FROM "
		scratch = "CREATE TABLE t AS " + sixIDs + ";"
	)
	drop := func(c *world.Ctx) error { return c.Exec("DROP TABLE IF EXISTS t") }
	for name, systems := range map[string][]world.System{
		"five":        {world.SQL("s", "CREATE TABLE IF NOT EXISTS t AS SELECT * FROM a, a b, a c, a d, a e")},
		"spelt out":   {world.SQL("s", "CREATE TABLE IF NOT EXISTS t AS SELECT 1 `id:3141592`; CREATE TABLE IF NOT EXISTS u AS SELECT * FROM t")},
		"query":       {world.SQL("s", sixIDs+";"+sums+"("+sixIDs+")")},
		"view":        {world.SQL("s", "CREATE VIEW IF NOT EXISTS six AS "+sixIDs+";"+sums+"six")},
		"scratch":     {world.SQL("s", scratch+sums+"t; DROP TABLE t; SELECT sql FROM sqlite_schema")},
		"two systems": {world.SQL("make", scratch), world.SQL("drop", "DROP TABLE t")},
		"Go drops":    {world.SQL("make", scratch), world.Go("drop", drop)},
		"@on makes":   {world.SQL("drop", "DROP TABLE IF EXISTS t"), world.On("make", scratch)},
	} {
		t.Run(name, func(t *testing.T) {
			first, second := fromGo(t, idTable, systems...), fromGo(t, idTable, systems...)
			for range 2 {
				must(t, first.Step(background, world.Input{Action: "make"}))
				must(t, second.Step(background, world.Input{Action: "make"}))
			}
			if first.Hash() != second.Hash() {
				t.Error("two runs differ")
			}
		})
	}
}

func TestASystemIsNotToldARandomNameInAnError(t *testing.T) {
	for _, sql := range []string{"SELECT * FROM (" + sixIDs + ")", "CREATE TABLE t AS " + sixIDs + "; SELECT * FROM t"} {
		w := fromGo(t, idTable+"CREATE TABLE log(text)", world.Go("s", func(c *world.Ctx) error {
			_, err := world.Select[struct{ Missing int }](c, sql)
			return c.Exec("INSERT INTO log VALUES (?); DROP TABLE IF EXISTS t", err.Error())
		}))
		steps(t, w, 2)
		expect(t, w, "SELECT count(DISTINCT text), min(text LIKE '%six columns of one name%') FROM log", "1,1")
	}
}
