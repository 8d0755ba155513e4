// Package structs moves rows between a world's tables and a game's Go structs. It does so by offset,
// since reflection would cost more than the query, and so it holds all of package world's unsafe code.
//
//   - layout.go and field.go: where each column lives in a struct, and how a value gets in and out.
//   - component.go and conversion.go: a struct matched to its table.
//   - single.go: reading and writing one entity.
//   - loop.go: visiting many, by loop_columns.go or loop_rows.go. batches.go gives those as slices.
//   - index.go: finding them by position.
package structs

import (
	"reflect"
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
)

// Tables is what one world knows of its game's structs, and the memory that it uses again.
type Tables struct {
	db           *store.Store
	components   map[reflect.Type]*Component
	batchLayouts map[reflect.Type]*batchLayout

	cells      sqlite.Values
	rows       sqlite.Rows
	spareLoops []*loop
	// spareIndexes holds, for each type T, pointers to Index[T].
	spareIndexes map[reflect.Type][]unsafe.Pointer
}

// New returns the Tables of a database. Free them when done.
func New(db *store.Store) *Tables {
	return &Tables{
		db:           db,
		components:   map[reflect.Type]*Component{},
		batchLayouts: map[reflect.Type]*batchLayout{},
		spareIndexes: map[reflect.Type][]unsafe.Pointer{},
	}
}

// Free gives back the memory that Go's collector cannot.
func (t *Tables) Free() {
	for _, l := range t.spareLoops {
		l.rows.Free()
	}
	t.rows.Free()
}

// Scope is whoever asks, such as a system or a drawing. It judges what may be done.
type Scope interface {
	// Fatal is the failure after which nothing more may be done, if there was one.
	Fatal() error
	// Failed returns err, after noting it if it is fatal.
	Failed(err error) error
	// MayRead judges a read of a table that goes by no SQL, and Permits judges a statement.
	MayRead(table string) error
	Permits(st *store.Statement) error
	// Run runs one statement, if it is permitted. Its rows go to out, which may be nil.
	Run(sql string, args *sqlite.Values, out *sqlite.Rows) error
	// InParallel lets the goroutines of work share the scope, for reading. An error of work is fatal.
	InParallel(work func() error)
}

// Access is the tables, as one scope may use them.
type Access struct {
	tables *Tables
	scope  Scope
}

// For gives a scope its access.
func (t *Tables) For(scope Scope) Access { return Access{tables: t, scope: scope} }
