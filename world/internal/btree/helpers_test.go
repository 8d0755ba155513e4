package btree_test

import (
	"fmt"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type cleanT interface {
	testkit.T
	Cleanup(func())
}

// database is SQLite itself, which writes the pages under test and says what they hold.
type database struct {
	*sqlite.Conn
	t testkit.T
}

func open(t cleanT, setup string) database {
	t.Helper()
	conn, err := sqlite.Open(nil)
	testkit.Must(t, err)
	t.Cleanup(conn.Close)
	conn.Trust(true)
	db := database{Conn: conn, t: t}
	db.run("PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY;" + setup)
	return db
}

// run returns the rows of the last statement.
func (db database) run(sql string) [][]any {
	db.t.Helper()
	var rows sqlite.Rows
	defer rows.Free()
	for _, st := range sqltext.Split(sql) {
		stmt, _, err := db.Prepare(st.Text)
		testkit.Must(db.t, err)
		err = stmt.Run(&sqlite.Values{}, &rows, 1<<30)
		stmt.Close()
		testkit.Must(db.t, err)
	}
	return rows.Values()
}

func (db database) root(table string) uint32 {
	return uint32(db.run("SELECT rootpage FROM sqlite_schema WHERE name = '" + table + "'")[0][0].(int64))
}

// counting is a table of one column, i, that counts up from first.
func counting(first, count int) string {
	return fmt.Sprintf("(WITH RECURSIVE n(i) AS (SELECT %d UNION ALL SELECT i + 1 FROM n LIMIT %d) SELECT i FROM n)", first, count)
}
