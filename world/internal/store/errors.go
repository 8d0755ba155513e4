package store

import (
	"errors"
	"fmt"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// locate gives an error its line, and a broken limit its name.
func (s *Store) locate(st *Statement, err error) error {
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return &sqltext.LineError{Line: st.Line, Err: err}
	}
	switch failure.Code {
	case sqlite.CodeReadClock:
		err = guard.Refuse("this date", sqlite.WallClock)
	case sqlite.CodeInterrupt:
		if reason := s.Stopped(); reason != nil {
			err = reason
		}
	case sqlite.CodeCorrupt:
		if st.Stmt != nil { // on a verified world, and not in the check of a snapshot
			err = ErrStaleIndex
		}
	case sqlite.CodeFull:
		what := "the world"
		if s.world != nil {
			what = "local"
		}
		err = fmt.Errorf("%w: %s would grow past %d bytes, or a table has run out of ids", ErrFull, what, s.maxBytes)
	case sqlite.CodeTooManyRows:
		err = fmt.Errorf("%w: a result of more than %d MiB; add a LIMIT", ErrRunaway, MaxResultBytes>>20)
	case sqlite.CodeLastRowID:
		err = guard.Refuse("rowid 9223372036854775807", "SQLite would pick later rowids at random; use a smaller id")
	case sqlite.CodeNoMemory:
		err = fmt.Errorf("%w: out of memory", ErrRunaway)
	}
	return &sqltext.LineError{Line: st.LineAt(failure.Offset), Err: err}
}
