package structs

// What all loops share. One over component tables alone goes on in loop_columns.go, and any other in loop_rows.go.

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tickbase/tickbase/clock"
	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/panics"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Job is what a loop is asked to do.
type Job struct {
	// System is nil for a loop that only reads.
	System System
	Turn   clock.Turn
	// Workers is 0 unless the loop is parallel.
	Workers int
	// InReadOnly means that nothing can change a table while the loop runs.
	InReadOnly bool
	// RowByRow makes each batch one row, so that a pointer which is kept, or anything else that depends on the batches, shows at once.
	RowByRow bool
	Visit    func(*Batch)
}

// System is the one that runs a loop, and does what its visits have put off.
type System interface{ Despawn(id int64) error }

// Batch is some entities in order of id, and for each component the start of an array of their items.
type Batch struct {
	// An id is FirstID plus one of IDs.
	FirstID int64
	IDs     []int64
	Task    *Task
	items   []unsafe.Pointer
	// lender is the worker's, and holderAt what holder has taken from it.
	lender   *lender
	holderAt unsafe.Pointer
}

// holder is memory for one value, the same for each batch of a worker.
func (b *Batch) holder(t reflect.Type) unsafe.Pointer {
	if b.holderAt == nil {
		b.holderAt = b.lender.take(t, 1).UnsafePointer()
	}
	return b.holderAt
}

// Items are a batch's items of the loop's nth component, whose type must be T.
func Items[T any](b *Batch, n int) []T {
	return unsafe.Slice((*T)(b.items[n]), len(b.IDs))
}

// Task is a run of neighbouring entities that one worker visits.
type Task struct {
	System System
	later  []deferred
	// keepsItems is set when something that runs later may point to the batch's items.
	keepsItems bool
	panicked   error
}

// Later has a function run after the loop. With keepsItems, it may use those of the present batch.
func (t *Task) Later(change func() error, keepsItems bool) {
	t.later = append(t.later, deferred{change: change})
	t.keepsItems = t.keepsItems || keepsItems
}

// Despawn has an entity deleted after the loop.
func (t *Task) Despawn(id int64) { t.later = append(t.later, deferred{despawn: id}) }

// deferred is a function, or else an entity to despawn.
type deferred struct {
	change  func() error
	despawn int64
}

// loop is one pass over components: read, visit, write back what changed. Later loops reuse its memory.
type loop struct {
	Job
	access     Access
	components []*Component
	tasks      []Task
	workers    []*loopWorker

	// For a loop over rows, grid holds each entity's id and then every field as it is stored.
	grid         grid
	ids          []int64
	rows         sqlite.Rows
	scanned      sqlite.Values
	feed, ranges sqlite.Values

	// For a loop over columns.
	tables []*columns.Table
	slots  []slot
	// floats are the slots of float64 fields over REAL columns, which take a quicker way.
	floats    []slot
	batchRows int
	pass      columns.Pass
}

// Loop runs a job on the entities that have the components of all those types.
func (a Access) Loop(j Job, types ...reflect.Type) error {
	return a.loopOver(j, func(into []*Component) ([]*Component, error) {
		for _, t := range types {
			comp, err := a.Component(t)
			if err != nil {
				return nil, err
			}
			into = append(into, comp)
		}
		return into, nil
	})
}

// loopOver runs a job on the components that find appends.
func (a Access) loopOver(j Job, find func(into []*Component) ([]*Component, error)) (err error) {
	if err := a.tables.db.Stopped(); err != nil {
		return a.scope.Failed(err)
	}
	l := a.tables.takeLoop()
	defer a.tables.giveBackLoop(l)
	l.Job, l.access = j, a
	l.components, err = find(l.components[:0])
	for _, comp := range l.components {
		err = cmp.Or(err, a.scope.MayRead(comp.folded))
	}
	switch {
	case err != nil:
	case !slices.ContainsFunc(l.components, (*Component).isOrdinary):
		err = l.overColumns()
	default:
		err = l.overRows()
	}
	if err != nil {
		return err
	}
	return l.runDeferred()
}

func (t *Tables) takeLoop() *loop {
	n := len(t.spareLoops)
	if n == 0 {
		return &loop{}
	}
	l := t.spareLoops[n-1]
	t.spareLoops = t.spareLoops[:n-1]
	return l
}

func (t *Tables) giveBackLoop(l *loop) {
	for i := range l.tasks {
		clear(l.tasks[i].later)
	}
	for _, worker := range l.workers {
		worker.lender.reclaim()
		worker.batch.holderAt = nil
	}
	l.Job, l.tasks = Job{}, l.tasks[:0]
	t.spareLoops = append(t.spareLoops, l)
}

func (l *loop) isParallel() bool { return l.Workers > 0 }

// hire readies the loop's workers, and returns their number.
func (l *loop) hire() int {
	count := max(l.Workers, 1)
	for len(l.workers) < count {
		worker := &loopWorker{loop: l}
		worker.batch.lender = &worker.lender
		l.workers = append(l.workers, worker)
	}
	return count
}

// share has the workers do that many tasks.
func (l *loop) share(workers, tasks int, do func(worker, task int)) {
	// They are new, so that an Entity which is kept after its loop reaches no other. Only the lists' memory is reused.
	earlier := l.tasks[:cap(l.tasks)]
	l.tasks = make([]Task, tasks)
	for i := range l.tasks {
		l.tasks[i].System = l.System
		if i < len(earlier) {
			l.tasks[i].later, earlier[i].later = earlier[i].later[:0], nil
		}
	}
	if !l.isParallel() {
		for i := range tasks {
			do(0, i)
		}
		return
	}
	l.access.scope.InParallel(func() error { return l.inParallel(workers, tasks, do) })
}

// inParallel returns the panic of the first task that had one.
func (l *loop) inParallel(workers, tasks int, do func(worker, task int)) (panicked error) {
	var left atomic.Int64
	left.Store(int64(tasks))
	work := func(worker int) {
		// Tasks go last to first, so that the checker sees code that leans on
		// their order even when the workers happen to run one after another.
		for i := int(left.Add(-1)); i >= 0; i = int(left.Add(-1)) {
			l.tasks[i].panicked = panics.Catch(func() error {
				do(worker, i)
				return nil
			})
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, tasks); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	for i := range l.tasks {
		panicked = cmp.Or(panicked, l.tasks[i].panicked)
	}
	return panicked
}

func (l *loop) runDeferred() (err error) {
	for i := range l.tasks {
		for n := 0; n < len(l.tasks[i].later) && err == nil; n++ { // not a range: a change may add to the list
			if d := l.tasks[i].later[n]; d.change != nil {
				err = d.change()
			} else {
				err = l.System.Despawn(d.despawn)
			}
		}
	}
	return err
}
