package world

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Derived is data computed from some tables, such as a navigation grid. Each
// world keeps its own copy and rebuilds it when those tables change, so unlike
// a hand-made cache it is right after a restore or a rollback too.
type Derived[T any] struct {
	from  derivation
	build func(Reader) (T, error)
}

type derivation struct{ tables []string }

type derivedValue struct {
	hash  uint64
	value any
}

// Derive declares data that is a pure function of the named tables.
// The function can read no others. Declare it once, as a package variable.
func Derive[T any](build func(Reader) (T, error), tables ...string) *Derived[T] {
	d := &Derived[T]{build: build}
	for _, table := range tables {
		d.from.tables = append(d.from.tables, sqltext.Fold(table))
	}
	return d
}

// Get returns the data for the tables as they are now. Do not change what it returns.
func (d *Derived[T]) Get(r Reader) (value T, err error) {
	sc := r.reader()
	sc.lock()
	defer sc.unlock()
	if sc.fatal != nil {
		return value, sc.fatal
	}
	if sc.every > 1 && slices.Contains(d.from.tables, "input") {
		return value, errMissed
	}
	if sc.derivedFrom != nil {
		if err := sc.derivedFrom.covers(d.from.tables); err != nil {
			return value, err
		}
	}
	hash, err := sc.w.store.HashOf(d.from.tables)
	if err != nil {
		return value, sc.failed(err)
	}
	own := sc.w.derived
	if sc.w.predicting { // it must not push out what the next real tick needs
		own = sc.w.foreseen
	}
	for _, values := range [...]map[*derivation]derivedValue{sc.w.derived, own} {
		if kept, ok := values[&d.from]; ok && kept.hash == hash {
			value, _ = kept.value.(T)
			return value, nil
		}
	}
	inner := &scope{w: sc.w, readOnly: true, inTick: sc.inTick, derivedFrom: &d.from}
	value, err = d.build(inner)
	if inner.fatal != nil {
		sc.fatal = inner.fatal
		err = inner.fatal
	}
	inner.expire()
	if err == nil {
		own[&d.from] = derivedValue{hash: hash, value: value}
	}
	return value, err
}

func (d *derivation) permits(st *store.Statement) error {
	if st.UsesTick != "" {
		return guard.Refuse(st.UsesTick+"() in derived data", "it depends on more than the tables")
	}
	return d.covers(st.Reads)
}

func (d *derivation) covers(tables []string) error {
	for _, table := range tables {
		if !slices.Contains(d.tables, table) {
			return guard.Refuse(fmt.Sprintf("reading %s in derived data", table), "name that table in Derive")
		}
	}
	return nil
}
