package world

// A game's own tests, and what a world does for one. Package check runs them.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Test tries a game's rules on a fresh world with seed 1. Players 1 to the highest that it names join first, on a tick of their own.
type Test struct {
	Name  string
	Steps []TestStep
}

// TestStep is one step of a [Test]. Set one of Do, Input, Run and Expect.
type TestStep struct {
	// Do is SQL that sets the scene, as for [World.Exec].
	Do string
	// Input goes into the next tick.
	Input *Input
	// Run is a number of ticks.
	Run int64
	// Expect is as for [Local.Expect], with the state of Player.
	Expect string
	Player int
}

// rejection is a row of local.rejected.
type rejection struct {
	player          int
	action, message string
}

// Reject notes, for a test's queries, that an input was turned down.
func (l *Local) Reject(in Input, message string) {
	l.rejected = append(l.rejected, rejection{player: in.Player, action: in.Action, message: message})
}

// ExecTest is [World.Exec] for the SQL of the game's own tests. Its error is an [*Error].
func (w *World) ExecTest(ctx context.Context, sql string) error {
	return w.blame(testName, w.execAs(ctx, testName, sql, nil))
}

// Expect runs read-only queries, each of which must return at least one row, and only true values.
// Its error is an [*Error] that shows the rows.
func (l *Local) Expect(ctx context.Context, w *World, sql string) error {
	err := l.View(ctx, w, func(v *View) error { return v.query(sql, nil, &w.rows, v.demandTruth) })
	if err != nil {
		return w.inTick(w.blame(testName, err), w.tick)
	}
	return nil
}

// demandTruth looks at the rows of a statement that has just run.
func (v *View) demandTruth(st *store.Statement) error {
	rows := &v.w.rows
	if rows.Len() == 0 {
		return errors.New("expected a row, and the query has none")
	}
	for row := range rows.Len() {
		for column := range rows.Width {
			if isTrue(rows.Value(row, column)) {
				continue
			}
			shown := showRows(st.Columns, rows, row)
			return fmt.Errorf("expected only true values, and got %s%s", shown, v.leftSide(st, row, column))
		}
	}
	return nil
}

// isTrue takes text for true only if it is a number, and not 0.
func isTrue(value sqlite.Value) bool {
	if value.Kind == sqlite.Text {
		number, err := strconv.ParseFloat(strings.TrimSpace(value.Copy().(string)), 64)
		return err == nil && number != 0
	}
	return value.Kind != sqlite.Null && value.Kind != sqlite.Blob && value.Float() != 0
}

var (
	comparisons = []string{"=", "<", ">", "!", "is", "not", "in", "between", "like", "glob"}
	// A column with one of these is more than a comparison.
	connectives = []string{"or", "case", "as", "distinct"}
)

// leftSide tells what was compared, as in "; hp is 4" for "SELECT hp = 5", by running the query with that alone.
// It is empty for a query of any other form.
func (v *View) leftSide(st *store.Statement, row, column int) string {
	code := sqltext.Code(st.Text)
	start, end := sqltext.Find(code, "select")+1, sqltext.Find(code, "from")
	if start >= end {
		return ""
	}
	items := sqltext.SplitAt(code[start:end], ",")
	if len(items) != len(st.Columns) {
		return ""
	}
	item, cut := items[column], -1
	for i, token := range sqltext.Outermost(item) {
		if slices.ContainsFunc(connectives, token.Is) || token.Is("and") && sqltext.Find(item, "between") > i {
			return ""
		}
		if cut < 0 && slices.ContainsFunc(comparisons, token.Is) {
			cut = i
		}
	}
	if cut < 1 {
		return ""
	}
	last := item[len(item)-1]
	query := st.Text[:item[cut].Offset] + st.Text[last.Offset+len(last.Text):]
	if v.query(query, nil, &v.w.rows, nil) != nil || row >= v.w.rows.Len() {
		return ""
	}
	return fmt.Sprintf("; %s is %s", shorten(sqltext.Span(st.Text, item[:cut])), showValue(v.w.rows.Value(row, column)))
}
