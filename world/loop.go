package world

import (
	"cmp"
	"errors"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

const chunksPerWorker = 8

// loop is one pass over components: gather, visit, write back what changed.
type loop struct {
	ctx        *Ctx
	components []*component
	// grid holds, for each entity, its id and then every field as it is stored.
	grid grid

	// Memory that later loops reuse.
	rows         sqlite.Rows
	scanned      sqlite.Values
	feed, ranges sqlite.Values
}

// chunk is a run of neighbouring entities that one worker visits.
type chunk struct {
	ctx   *Ctx
	later []func() error
	err   error
}

func (c *Ctx) gather(turn Turn, types []reflect.Type, use func(l *loop, count int) error) error {
	if c.parallel != nil {
		return errors.New("a loop cannot run inside a parallel loop: read the rows with Select before it")
	}
	if err := cmp.Or(c.fatal, turn.err); err != nil {
		return err
	}
	w := c.w
	l := &loop{}
	if n := len(w.spareLoops); n > 0 {
		l, w.spareLoops = w.spareLoops[n-1], w.spareLoops[:n-1]
	}
	defer func() { w.spareLoops = append(w.spareLoops, l) }()
	l.ctx = c
	l.components = l.components[:0]
	for _, t := range types {
		comp, err := c.component(t)
		if err != nil {
			return err
		}
		l.components = append(l.components, comp)
	}
	if err := l.read(turn.group); err != nil {
		return err
	}
	return use(l, l.grid.len())
}

func (l *loop) run(parallel bool, visit func(Entity, int), spans ...span) error {
	column := 1
	for i, comp := range l.components {
		if err := spans[i].decode(comp.fields, l.grid, column); err != nil {
			return err
		}
		column += len(comp.fields)
	}
	chunks := []chunk{{}}
	if parallel {
		chunks = l.visitInParallel(visit)
	} else {
		l.visit(&chunks[0], 0, l.grid.len(), visit)
	}
	for i := range chunks {
		l.ctx.fatal = cmp.Or(l.ctx.fatal, chunks[i].err)
	}
	column = 1
	for i, comp := range l.components {
		if err := l.writeBack(comp, spans[i], column); err != nil {
			return err
		}
		column += len(comp.fields)
	}
	for i := range chunks {
		for n := 0; n < len(chunks[i].later); n++ { // not a range: a change may add to the list
			if err := chunks[i].later[n](); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loop) visit(ch *chunk, from, to int, visit func(Entity, int)) {
	ch.ctx = l.ctx
	for i := from; i < to; i++ {
		visit(Entity{ID: l.grid.cells[i*l.grid.width].Int(), chunk: ch}, i)
	}
}

func (l *loop) visitInParallel(visit func(Entity, int)) []chunk {
	count := l.grid.len()
	workers := cmp.Or(l.ctx.w.Probe.Workers, runtime.GOMAXPROCS(0))
	chunks := make([]chunk, min(count, workers*chunksPerWorker))
	l.ctx.parallel = new(sync.Mutex)
	defer func() { l.ctx.parallel = nil }()
	var left atomic.Int64
	left.Store(int64(len(chunks)))
	work := func() {
		// Chunks go last to first, so that the checker sees code that leans on
		// their order even when the workers happen to run one after another.
		for i := int(left.Add(-1)); i >= 0; i = int(left.Add(-1)) {
			chunks[i].err = catch(func() error {
				l.visit(&chunks[i], i*count/len(chunks), (i+1)*count/len(chunks), visit)
				return nil
			})
		}
	}
	var others sync.WaitGroup
	for range min(workers, len(chunks)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return chunks
}
