package store_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
	"github.com/tickbase/tickbase/world/internal/vector"
)

// FuzzStatement gives the parsers any text. If SQLite takes it too, it must do the same with column operations and without.
func FuzzStatement(f *testing.F) {
	const seed = 4
	examples := newGenerator(seed)
	setup := examples.setup()
	for range 60 {
		f.Add(examples.update())
	}
	f.Add("WITH w(v) AS (SELECT ?) UPDATE main.A AS z SET (a0) = (z.a0 + 1e-5 * v) FROM w JOIN B ON B.rowid > 0 WHERE z.rowid = B.rowid")
	f.Add("CREATE VIRTUAL TABLE D USING component(x REAL DEFAULT (1 + .5) NOT NULL, [y z] INT NULL)")
	onColumns, rowByRow := newStore(f), newStore(f)
	rowByRow.RowByRow = true
	for _, db := range []*store.Store{onColumns, rowByRow} {
		testkit.Must(f, db.Transact(background, ample, func() error {
			for _, st := range setup {
				testkit.Equal(f, st.sql, run(db, st.sql, nil).err, "")
			}
			return nil
		}))
	}
	f.Fuzz(func(t *testing.T, sql string) {
		if update, err := vector.Parse(sql, []string{":p", "?2"}, onColumns.Component); err == nil {
			update.Query()
			_, _ = update.Plan()
		}
		got, hash := tryOn(onColumns, sql)
		want, wantedHash := tryOn(rowByRow, sql)
		dependsOnPlan := slices.ContainsFunc([]string{"limit exceeded", "overflow", "turns"}, func(part string) bool {
			return strings.Contains(got.err+want.err, part)
		})
		if !dependsOnPlan && (!agree(got, want) || hash != wantedHash) {
			t.Fatalf("%s\ngives %v and the hash %x\nwant  %v and the hash %x", sql, got, hash, want, wantedHash)
		}
	})
}

func tryOn(db *store.Store, sql string) (o outcome, hash uint64) {
	_ = db.Transact(background, store.Budget{Steps: 200_000, Time: time.Second}, func() error {
		db.Conn.Enter(sqlite.Scope{Every: 1, Hz: 60})
		db.Conn.ForgetLastWrite()
		o = run(db, sql, []sqlite.Cell{sqlite.IntCell(2), sqlite.FloatCell(0.5)})
		if db.Rehash() == nil {
			hash = db.Hash()
		}
		return errUndo
	})
	return o, hash
}
