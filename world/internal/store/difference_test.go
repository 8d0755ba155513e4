package store_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

var (
	seeds     = flag.Int("seeds", 60, "how many random schemas to compare")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first")
	logged    = flag.Int("logged", 3, "how many of the latest statements a failure shows")

	background = context.Background()
	ample      = store.Budget{Steps: math.MaxInt64 / 2, Time: time.Hour}
	errUndo    = errors.New("taken back on purpose")
)

const maxBytes = 256 << 20

func TestMain(m *testing.M) {
	testkit.ShortenTo("seeds", "15")
	testkit.Main(m)
}

func newStore(t testing.TB) *store.Store {
	db, err := store.New(maxBytes)
	testkit.Must(t, err)
	t.Cleanup(db.Close)
	return db
}

// outcome is all that a statement shows of itself.
type outcome struct {
	err  string
	rows []sqlite.Cell
	text string
}

func (o outcome) String() string {
	var cells []string
	for _, cell := range o.rows[:min(len(o.rows), 12)] {
		cells = append(cells, fmt.Sprintf("%v %v (%#x)", cell.Kind, cell.Float(), cell.Bits))
	}
	return fmt.Sprintf("error %q, %d cells %q, text %.200q", o.err, len(o.rows), cells, o.text)
}

func run(db *store.Store, sql string, given []sqlite.Cell) (o outcome) {
	var rows sqlite.Rows
	rows.Clear() // for SQL that has no statement
	defer rows.Free()
	for _, st := range store.Parse(sql).Statements {
		err := db.Prepare(st)
		if err == nil {
			args := &sqlite.Values{}
			for i := range st.Params {
				args.Add(given[i%len(given)])
			}
			err = db.Run(st, args, &rows)
		}
		db.Release(st)
		if err != nil {
			return outcome{err: err.Error()}
		}
	}
	return outcome{rows: slices.Clone(rows.Cells()), text: rows.Bytes()}
}

// agree allows two errors to differ where a statement has several faults, of which either may be met first.
func agree(a, b outcome) bool {
	mayComeLater := func(err string) bool {
		return strings.Contains(err, "overflow") || strings.Contains(err, "turns") || strings.Contains(err, "FOREIGN KEY")
	}
	if a.err != "" && b.err != "" && (mayComeLater(a.err) || mayComeLater(b.err)) {
		return true
	}
	return a.err == b.err && slices.Equal(a.rows, b.rows) && a.text == b.text
}

// comparison runs the same statements on ordinary tables, and on components with column operations and without.
type comparison struct {
	t *testing.T
	*generator
	ordinary, onColumns, rowByRow *store.Store
	args                          []sqlite.Cell
	log                           []string
	updates, ranOnColumns         int
}

func (c *comparison) all() []*store.Store { return []*store.Store{c.ordinary, c.onColumns, c.rowByRow} }

func (c *comparison) run(st statement) outcome {
	if st.ordinary == "" {
		st.ordinary = st.sql
	}
	want := c.runOrdinary(st.ordinary)
	for _, db := range c.all()[1:] {
		got := run(db, st.sql, c.args)
		if agree(got, want) {
			continue
		}
		for len(got.rows) > 0 && len(want.rows) > 0 && got.rows[0] == want.rows[0] {
			got.rows, want.rows = got.rows[1:], want.rows[1:]
		}
		c.t.Fatalf("with %v and RowByRow %v, after\n%s\n\n%s\ngives %v\nwant  %v", c.args, db.RowByRow, c.recent(), st.sql, got, want)
	}
	return want
}

// runOrdinary takes back a statement that has met a value of the wrong type. SQLite means to,
// but keeps the earlier rows where it saw no other way for the statement to fail.
func (c *comparison) runOrdinary(sql string) (o outcome) {
	_, _ = c.ordinary.Attempt(func() error {
		o = run(c.ordinary, sql, c.args)
		if strings.Contains(o.err, "cannot store") {
			return errUndo
		}
		return nil
	})
	return o
}

func (c *comparison) recent() string {
	return strings.Join(slices.Concat(c.log[:min(3, len(c.log))], c.log[max(len(c.log)-*logged, min(3, len(c.log))):]), ";\n")
}

func (c *comparison) compareTables() {
	for _, t := range c.tables {
		c.run(statement{sql: "SELECT * FROM " + t.name})
	}
}

func (c *comparison) step(st statement) {
	c.args = []sqlite.Cell{
		pick(c.generator, sqlite.IntCell(2), sqlite.FloatCell(0.25), sqlite.Cell{Kind: sqlite.Null}, sqlite.IntCell(math.MinInt64)),
		pick(c.generator, sqlite.IntCell(-3), sqlite.FloatCell(math.Copysign(0, -1))),
	}
	scope := c.ordinary.Conn.Scope()
	for _, db := range c.all() {
		db.Conn.Enter(scope) // a statement that failed may have drawn more random numbers in one than in another
	}
	var use store.ColumnUse
	c.onColumns.Use = &use
	result := c.run(st)
	c.log = append(c.log, st.sql)
	if use.Updates && result.err == "" {
		c.updates++
	}
	if use.Updates && use.WhyNot(strconv.Itoa) == "" {
		c.ranOnColumns++
	}
	if result.err == "" && !strings.Contains(st.sql, "TABLE") {
		c.run(statement{sql: "SELECT changes(), last_insert_rowid()"})
	} else {
		c.run(statement{sql: "DELETE FROM held WHERE 0"})
		for _, db := range c.all() {
			db.Conn.ForgetLastWrite()
		}
	}
}

// within runs work inside what each store's open starts, such as a transaction.
func within(stores []*store.Store, open func(*store.Store, func() error) error, work func() error) error {
	if len(stores) == 0 {
		return work()
	}
	return open(stores[0], func() error { return within(stores[1:], open, work) })
}

func (c *comparison) transact(work func() error) {
	err := within(c.all(), func(db *store.Store, work func() error) error { return db.Transact(background, ample, work) }, work)
	if !errors.Is(err, errUndo) {
		testkit.Must(c.t, err)
	}
}

// steps has savepoints within savepoints, and takes back some.
func (c *comparison) steps(count int) error {
	for range count {
		if count > 1 && c.oneIn(8) {
			_ = within(c.all(), func(db *store.Store, work func() error) error {
				_, err := db.Attempt(work)
				return err
			}, func() error { return c.steps(count / 2) })
			c.log = append(c.log, "-- the end of a savepoint")
		} else {
			for _, st := range c.statements() {
				c.step(st)
			}
		}
		c.compareTables()
	}
	if c.oneIn(3) {
		return errUndo
	}
	return nil
}

func (c *comparison) play() {
	c.transact(func() error {
		for _, st := range c.setup() {
			c.step(st)
		}
		return nil
	})
	c.onColumns.KeepHistory(0, maxBytes)
	past := [][]byte{c.onColumns.Snapshot()}
	for tick := range int64(4) {
		for _, db := range c.all() {
			db.Conn.Enter(sqlite.Scope{Stream: sqlite.NewStream(1, tick, "s"), Tick: tick, Every: 1, Hz: 60})
		}
		c.transact(func() error { return c.steps(8) })
		c.onColumns.Remember(tick + 1)
		past = append(past, c.onColumns.Snapshot())
		testkit.Equal(c.t, "the hash without column operations", c.rowByRow.Hash(), c.onColumns.Hash())
		restored, err := store.Restore(background, bytes.NewReader(past[tick+1]), maxBytes, ample)
		testkit.Must(c.t, err)
		testkit.Equal(c.t, "the hash from scratch", restored.Hash(), c.onColumns.Hash())
		testkit.Equal(c.t, "the size from scratch", restored.Size(), c.onColumns.Size())
		restored.Close()
	}
	c.transact(func() error {
		c.compareTables()
		return nil
	})
	for tick, want := range past {
		past := c.onColumns.FreezeAt(int64(tick))
		got, err := io.ReadAll(io.NewSectionReader(past, 0, past.Size()))
		testkit.Must(c.t, err)
		testkit.Equal(c.t, fmt.Sprint("the history has tick ", tick), bytes.Equal(got, want), true)
	}
}

func TestAComponentGivesTheBitsOrTheFailureOfItsStrictTable(t *testing.T) {
	updates, onColumns := 0, 0
	for seed := *firstSeed; seed < *firstSeed+uint64(*seeds); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := &comparison{t: t, generator: newGenerator(seed), ordinary: newStore(t), onColumns: newStore(t), rowByRow: newStore(t)}
			c.onColumns.Workers, c.rowByRow.RowByRow = 3, true
			c.play()
			updates, onColumns = updates+c.updates, onColumns+c.ranOnColumns
		})
	}
	t.Logf("%d of %d updates ran on columns", onColumns, updates)
	if *seeds > 50 && onColumns < updates/2 {
		t.Error("too few updates ran on columns to show anything")
	}
}
