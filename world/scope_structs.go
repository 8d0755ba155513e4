package world

// What package structs asks of a scope.

import (
	"cmp"
	"sync"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/store"
	"github.com/tickbase/tickbase/world/internal/structs"
)

func (sc *scope) structs() structs.Access { return sc.w.structs.For(structScope{sc}) }

// structScope is a type of its own, or these methods would be those of every [Ctx] and [View].
type structScope struct{ *scope }

func (s structScope) Fatal() error                      { return s.fatal }
func (s structScope) Failed(err error) error            { return s.failed(err) }
func (s structScope) Permits(st *store.Statement) error { return s.permits(st) }

func (s structScope) MayRead(table string) error {
	if s.derivedFrom == nil {
		return nil
	}
	return s.derivedFrom.covers([]string{table})
}

func (s structScope) Run(sql string, args *sqlite.Values, out *sqlite.Rows) error {
	return s.runOwn(sql, args, out)
}

func (s structScope) InParallel(work func() error) {
	s.parallel = new(sync.Mutex)
	defer func() { s.parallel = nil }()
	err := work()
	s.fatal = cmp.Or(s.fatal, err)
}
