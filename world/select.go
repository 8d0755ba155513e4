package world

import (
	"errors"
	"reflect"

	"github.com/tickbase/tickbase/world/internal/store"
	"github.com/tickbase/tickbase/world/internal/structs"
)

// Reader is something to read a world through: a [*Ctx], a [*View], or what
// [Derive] passes to its function.
type Reader interface{ reader() *scope }

// Select runs a query and returns its rows. T is a struct with a field for each
// column, or a number, bool, string or []byte for a single column. The fields of an embedded
// struct count as T's own, and a tag on it, such as `db:"target"`, goes before their names. Parameters
// are as for [Ctx.Exec]. The rows are a copy: other queries may run while you loop over them.
func Select[T any](r Reader, sql string, args ...any) ([]T, error) {
	sc := r.reader()
	sc.lock()
	defer sc.unlock()
	return selectRows[T](sc, sql, args)
}

func selectRows[T any](sc *scope, sql string, args []any) (items []T, err error) {
	if sc.fatal != nil {
		return nil, sc.fatal
	}
	rowLayout, err := structs.LayoutOf(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	rows := &sc.w.rows
	err = sc.query(sql, args, rows, func(st *store.Statement) error {
		if len(st.Columns) == 0 {
			return nil
		}
		fields, err := rowLayout.ForColumns(st.Columns)
		if err != nil && sc.w.store.HasRandomName(st) { // the error would quote it, and a system may store an error
			return errors.New("the query has six columns of one name: " + store.RandomNameAdvice)
		}
		if err != nil {
			return err
		}
		items, err = structs.Append(items, fields, rows)
		return err
	})
	return items, err
}
