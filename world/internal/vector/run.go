package vector

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// workPerWorker is the least that is worth waking another core for: about 150 µs.
const workPerWorker = 500_000

// Engine runs plans, one at a time, and keeps their memory for the next.
type Engine struct {
	run     run
	pass    columns.Pass
	workers []*worker
}

// Setting is what a plan needs of the world that runs it.
type Setting struct {
	// Scalars is the result of the plan's query.
	Scalars *sqlite.Rows
	Scope   sqlite.Scope
	Cores   int
	// Stopped says why the work must end, if it must. Any goroutine may call it.
	Stopped func() error
}

// run is what the workers of one statement share.
type run struct {
	plan    *Plan
	scope   sqlite.Scope
	cells   []sqlite.Cell
	bytes   string
	scalars []value
	failed  atomic.Bool
}

// Outcome is what an update has done.
type Outcome struct {
	// Changes counts the rows that it wrote, and Visited about those that it looked at.
	Changes, Visited int
}

// Run updates the table. After a [Declined], nothing has changed.
func (e *Engine) Run(plan *Plan, setting Setting) (Outcome, error) {
	switch setting.Scalars.Len() {
	case 0:
		return Outcome{}, nil
	case 2:
		return Outcome{}, Declined("what its FROM has besides components gives more than one row")
	}
	r := &e.run
	if err := r.start(plan, setting); err != nil {
		return Outcome{}, err
	}
	low, high := r.idRange()
	e.pass.Start(plan.tables, low, high)
	defer e.pass.End()
	workers := e.ready(min(max(e.pass.Rows()*plan.work/workPerWorker, 1), setting.Cores))
	e.work(workers, setting.Stopped)
	outcome := Outcome{Visited: e.pass.Rows()}
	for _, w := range workers {
		if w.err != nil {
			return Outcome{}, w.err
		}
		outcome.Changes += w.changes
	}
	return outcome, e.pass.Commit()
}

func (r *run) start(plan *Plan, setting Setting) error {
	r.plan, r.scope, r.cells, r.bytes = plan, setting.Scope, setting.Scalars.Row(0), setting.Scalars.Bytes()
	r.failed.Store(false)
	r.scalars = r.scalars[:0]
	for _, cell := range r.cells {
		v := null
		if cell.Kind == sqlite.Integer || cell.Kind == sqlite.Float {
			v = value{bits: cell.Bits, whole: cell.Kind == sqlite.Integer}
		}
		r.scalars = append(r.scalars, v)
	}
	isText := func(n *node) bool {
		_, isText := r.text(n)
		return isText
	}
	usesText := slices.ContainsFunc(plan.values, isText)
	for _, n := range plan.nodes {
		usesText = usesText || n.kind != kindRand && slices.ContainsFunc(n.args, isText)
		r.classify(n)
	}
	if usesText {
		return Declined("it computes with text or a blob")
	}
	return nil
}

// text is the content of a scalar that is text or a blob.
func (r *run) text(n *node) (content string, isText bool) {
	if n.kind != kindScalar || r.cells[n.scalar].Kind != sqlite.Text && r.cells[n.scalar].Kind != sqlite.Blob {
		return "", false
	}
	return r.cells[n.scalar].In(r.bytes), true
}

// classify finds out what a node can give, from its arguments.
func (r *run) classify(n *node) {
	n.real, n.exact = false, false
	switch n.kind {
	case kindScalar:
		n.real, n.exact = !r.scalars[n.scalar].whole, math.Abs(r.scalars[n.scalar].float()) < 0x1p53
	case kindColumn:
		n.real = n.column.Real
	case kindArithmetic:
		n.real = n.args[0].real || n.args[1].real
	case kindExtreme, kindChoice, kindIfNull:
		a, b := n.args[len(n.args)-2], n.args[len(n.args)-1]
		n.real, n.exact = a.real && b.real, a.exact && b.exact
	case kindAbs:
		n.real = n.args[0].real
	case kindMaths:
		n.real = !n.maths.keepsIntegers || n.args[0].real
	case kindToReal, kindRand, kindTurnDt:
		n.real = true
	}
	n.exact = n.exact || n.real
}

// idRange holds all the ids that the filters can pass.
func (r *run) idRange() (low, high int64) {
	low, high = math.MinInt64, math.MaxInt64
	for _, n := range r.plan.lowIDs {
		low = max(low, r.scalars[n.scalar].integer())
	}
	for _, n := range r.plan.highIDs {
		high = min(high, r.scalars[n.scalar].integer())
	}
	return low, high
}

func (e *Engine) ready(count int) []*worker {
	rows := e.pass.SetBatches(8 * len(e.run.plan.nodes))
	for len(e.workers) < count {
		e.workers = append(e.workers, &worker{run: &e.run})
	}
	for _, w := range e.workers[:count] {
		w.changes, w.err, w.batchRows = 0, nil, rows
		w.edited.Fit(rows)
		for len(w.registers) < len(e.run.plan.nodes) {
			w.registers = append(w.registers, new(register))
		}
		for _, r := range w.registers[:len(e.run.plan.nodes)] {
			r.filled = 0
			r.result.Fit(rows)
		}
	}
	return e.workers[:count]
}

func (e *Engine) work(workers []*worker, stopped func() error) {
	tasks := e.pass.Divide(len(workers))
	var taken atomic.Int64
	work := func(number int) {
		w := workers[number]
		for task := int(taken.Add(1)) - 1; task < tasks && !w.failed.Load(); task = int(taken.Add(1)) - 1 {
			w.err = stopped()
			e.pass.Do(number, task, w.update)
			if w.err != nil {
				w.failed.Store(true)
			}
		}
	}
	var others sync.WaitGroup
	for number := 1; number < len(workers); number++ {
		others.Go(func() { work(number) })
	}
	work(0)
	others.Wait()
}

// update does one batch, and reports whether to go on.
func (w *worker) update(cursor *columns.Cursor) bool {
	w.cursor = cursor
	for _, filter := range w.plan.filters {
		cursor.Keep(w.truths(filter))
		if cursor.Len() == 0 {
			return w.err == nil
		}
	}
	if err := cursor.Draft(0, true, w.plan.columns...); err != nil {
		w.err = err
		return false
	}
	for i, column := range w.plan.columns {
		edited := cursor.Edit(0, column, &w.edited, true)
		if !w.store(&edited, w.plan.values[i]) {
			w.stepAside("a value does not fit the column " + column.Name)
		}
		cursor.Save(0, edited)
	}
	w.changes += cursor.Len()
	return w.err == nil
}

func (w *worker) store(into *columns.Values, n *node) (fits bool) {
	if into.Column.Real {
		return !w.storeFloats(columns.As[float64](into.Bits), n) || !into.Column.NotNull
	}
	b := w.evaluate(n)
	if b.form == integers {
		copy(into.Bits, b.bits)
		clear(into.Nulls)
		return true
	}
	for i := range b.bits {
		if !into.Set(i, b.at(i).cell()) {
			return false
		}
	}
	return true
}

// storeFloats does x + a * b, by which things move, in one loop.
func (w *worker) storeFloats(stored []float64, n *node) (anyNull bool) {
	isSum := n.kind == kindArithmetic && (n.operator.reals == addReals || n.operator.reals == subtractReals)
	if isSum && n.args[1].kind == kindArithmetic && n.args[1].real && n.args[1].operator.reals == multiplyReals {
		return n.operator.reals.store(stored, w.floats(n.args[0]), w.floats(n.args[1].args[0]), w.floats(n.args[1].args[1]))
	}
	x := w.floats(n)
	return noKernel.store(stored, x, x, x)
}
