package world

// What all loops share. One over component tables alone goes on in loop_columns.go, and any other in loop_rows.go.

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// job is what a loop is asked to do.
type job struct {
	// ctx is nil for a loop that only reads.
	ctx      *Ctx
	turn     Turn
	parallel bool
	visit    func(*batch)
}

// batch is some entities in order of id, and for each component the start of an array of their items.
type batch struct {
	// An id is firstID plus one of ids.
	firstID int64
	ids     []int64
	items   []unsafe.Pointer
	task    *task
	// lender is the worker's, and holderAt what holder has taken from it.
	lender   *lender
	holderAt unsafe.Pointer
}

// holder is memory for one value, the same for each batch of a worker.
func (b *batch) holder(t reflect.Type) unsafe.Pointer {
	if b.holderAt == nil {
		b.holderAt = b.lender.take(t, 1).UnsafePointer()
	}
	return b.holderAt
}

func itemsOf[T any](b *batch, component int) []T {
	return unsafe.Slice((*T)(b.items[component]), len(b.ids))
}

// task is a run of neighbouring entities that one worker visits.
type task struct {
	ctx   *Ctx
	later []deferred
	// keepsItems is set when something that runs later may point to the batch's items.
	keepsItems bool
	panicked   error
}

// deferred is a function, or else an entity to despawn.
type deferred struct {
	change  func() error
	despawn int64
}

// loop is one pass over components: read, visit, write back what changed. Later loops reuse its memory.
type loop struct {
	job
	scope      *scope
	components []*component
	tasks      []task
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

func (sc *scope) loop(j job, types ...reflect.Type) error {
	return sc.loopOver(j, func(into []*component) ([]*component, error) {
		for _, t := range types {
			comp, err := sc.component(t)
			if err != nil {
				return nil, err
			}
			into = append(into, comp)
		}
		return into, nil
	})
}

// loopOver runs a job on the components that find appends.
func (sc *scope) loopOver(j job, find func(into []*component) ([]*component, error)) (err error) {
	if sc.parallel != nil {
		return errNestedLoop
	}
	if err := cmp.Or(sc.fatal, j.turn.err); err != nil {
		return err
	}
	w := sc.w
	if err := w.store.Stopped(); err != nil {
		return sc.failed(err)
	}
	l := w.takeLoop()
	defer w.giveBackLoop(l)
	l.job, l.scope = j, sc
	l.components, err = find(l.components[:0])
	for _, comp := range l.components {
		err = cmp.Or(err, sc.mayRead(comp))
	}
	switch {
	case err != nil:
	case !slices.ContainsFunc(l.components, (*component).isOrdinary):
		err = l.overColumns()
	default:
		err = l.overRows()
	}
	if err != nil {
		return err
	}
	return l.runDeferred()
}

func (w *World) takeLoop() *loop {
	n := len(w.spareLoops)
	if n == 0 {
		return &loop{}
	}
	l := w.spareLoops[n-1]
	w.spareLoops = w.spareLoops[:n-1]
	return l
}

func (w *World) giveBackLoop(l *loop) {
	for i := range l.tasks {
		clear(l.tasks[i].later)
	}
	for _, worker := range l.workers {
		worker.lender.reclaim()
		worker.batch.holderAt = nil
	}
	l.job, l.tasks = job{}, l.tasks[:0]
	w.spareLoops = append(w.spareLoops, l)
}

// hire readies the loop's workers, and returns their number.
func (l *loop) hire() int {
	count := 1
	if l.parallel {
		count = cmp.Or(l.scope.w.Probe.Workers, runtime.GOMAXPROCS(0))
	}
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
	l.tasks = make([]task, tasks)
	for i := range l.tasks {
		l.tasks[i].ctx = l.ctx
		if i < len(earlier) {
			l.tasks[i].later, earlier[i].later = earlier[i].later[:0], nil
		}
	}
	if !l.parallel {
		for i := range tasks {
			do(0, i)
		}
		return
	}
	l.scope.parallel = new(sync.Mutex)
	defer func() { l.scope.parallel = nil }()
	var left atomic.Int64
	left.Store(int64(tasks))
	work := func(worker int) {
		// Tasks go last to first, so that the checker sees code that leans on
		// their order even when the workers happen to run one after another.
		for i := int(left.Add(-1)); i >= 0; i = int(left.Add(-1)) {
			l.tasks[i].panicked = catch(func() error {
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
		l.scope.fatal = cmp.Or(l.scope.fatal, l.tasks[i].panicked)
	}
}

func (l *loop) runDeferred() (err error) {
	for i := range l.tasks {
		for n := 0; n < len(l.tasks[i].later) && err == nil; n++ { // not a range: a change may add to the list
			if d := l.tasks[i].later[n]; d.change != nil {
				err = d.change()
			} else {
				err = l.ctx.Despawn(d.despawn)
			}
		}
	}
	return err
}
