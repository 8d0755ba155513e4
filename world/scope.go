package world

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
	"github.com/tickbase/tickbase/world/internal/structs"
)

// scope is who runs SQL, and so what that SQL may do.
type scope struct {
	w *World
	// local, if set, is the database that its queries may also use.
	local *Local
	// writesLocal lifts readOnly for that database.
	writesLocal bool
	// named gives the values of parameters such as :player.
	named func(name string, args *sqlite.Values) (sqlite.Cell, bool)

	every           int // the interval of the running system
	inTick          bool
	readOnly        bool
	mayWriteBuiltIn bool
	inSetup         bool
	// migrating is set in a migration, and written then lists the tables that its SQL has written.
	migrating   bool
	written     []string
	derivedFrom *derivation
	// parallel is set during a parallel loop, whose workers share the connection through it.
	parallel *sync.Mutex

	// fatal fails the tick even if Go code goes on: a limit may not be hit on
	// every peer, a refused write may have been made, in whole or in part, and a rollback leaves no transaction.
	fatal error
	// atEnd gives back what was borrowed until the scope expires.
	atEnd []func()
}

func (sc *scope) reader() *scope { return sc }

var (
	errExpired    = errors.New("a Ctx or View was used after the function that it was given to had returned")
	errParallel   = errors.New("a parallel loop may only read the world: change it with Entity.Later")
	errNestedLoop = errors.New("a loop cannot run inside a parallel loop: read the rows before it, with Select or Nearby")
	errOnlyReads  = guard.Refuse("writing", "drawing, bots and queries only read; change the world in a system")
	errMissed     = guard.Refuse("reading input",
		"a system with an interval would miss most inputs; read them in a system that runs every tick")
)

// lock takes the connection for one worker of a parallel loop, until unlock.
func (sc *scope) lock() {
	if sc.parallel != nil {
		sc.parallel.Lock()
	}
}

func (sc *scope) unlock() {
	if sc.parallel != nil {
		sc.parallel.Unlock()
	}
}

// expire ends the scope, once the function that it was given to has returned.
func (sc *scope) expire() {
	sc.fatal = errExpired
	for _, end := range sc.atEnd {
		end()
	}
	sc.atEnd = nil
}

// runOwn runs one of Tickbase's statements on a game's behalf, with arguments that are cells already.
func (sc *scope) runOwn(sql string, args *sqlite.Values, out *sqlite.Rows) error {
	if sc.fatal != nil {
		return sc.fatal
	}
	db := sc.w.store
	st := db.Cached(sql).Statements[0]
	if err := db.Prepare(st); err != nil {
		return err
	}
	if err := sc.permits(st); err != nil {
		return err
	}
	return sc.failed(db.Run(st, args, out))
}

// query is run for a game's SQL that comes again and again. It alone can see local.
func (sc *scope) query(sql string, args []any, out *sqlite.Rows, each func(*store.Statement) error) (err error) {
	db := sc.w.store
	if sc.fatal == nil && sc.local != nil {
		db, err = sc.local.open(sc.w)
	}
	if err := cmp.Or(sc.fatal, err); err != nil {
		return err
	}
	return sc.runOn(db, db.Cached(sql), args, out, each)
}

// reading gives a function each statement's rows, which must be in w.rows. It passes nil on.
func (sc *scope) reading(read func(*rowReader) error) func(*store.Statement) error {
	if read == nil {
		return nil
	}
	return func(st *store.Statement) error { return read(newRowReader(st, &sc.w.rows)) }
}

// run runs a script on the world, and calls each, if set, while out holds a statement's rows.
func (sc *scope) run(script *store.Script, args []any, out *sqlite.Rows, each func(*store.Statement) error) error {
	return sc.runOn(sc.w.store, script, args, out, each)
}

func (sc *scope) runOn(db *store.Store, script *store.Script, args []any, out *sqlite.Rows, each func(*store.Statement) error) error {
	params := 0
	for _, st := range script.Statements {
		if sc.migrating {
			if ran, err := sc.w.store.AlterComponent(st); err != nil {
				sc.fatal = err
				return err
			} else if ran {
				continue
			}
		}
		if err := sc.ready(db, st, args); err != nil {
			return err
		}
		if sc.migrating {
			sc.written = append(sc.written, st.Writes...)
		}
		params = max(params, len(st.Params))
		if len(args) > params && st == script.Statements[len(script.Statements)-1] {
			return fmt.Errorf("%d arguments for %d parameters", len(args), params)
		}
		err := db.Run(st, &sc.w.args, out)
		if err == nil && each != nil && st.Stmt != nil {
			if err = each(st); err != nil {
				err = &sqltext.LineError{Line: st.Line, Err: err}
			}
		}
		if err != nil {
			return sc.failed(err)
		}
	}
	return nil
}

// failed returns err, after noting it in sc.fatal if the tick cannot go on.
func (sc *scope) failed(err error) error {
	if err != nil && sc.writesLocal && sc.local != nil && !sc.local.db.Conn.InTransaction() {
		sc.fatal = err // what follows would commit by itself
	}
	if err == nil || !sc.inTick {
		return err
	}
	halfWritten := errors.Is(err, store.ErrStaleIndex)
	if halfWritten || errors.Is(err, ErrLimit) || errors.Is(err, ErrNotAllowed) || !sc.w.store.Conn.InTransaction() {
		sc.fatal = err
	}
	return err
}

// ready prepares a statement, checks it against the scope, and leaves its arguments in w.args.
func (sc *scope) ready(db *store.Store, st *store.Statement, args []any) error {
	if sc.fatal != nil {
		return sc.fatal
	}
	err := db.Prepare(st)
	if errors.Is(err, ErrNotAllowed) && sc.local != nil && sc.onlyReads() && slices.ContainsFunc(writingVerbs, sqltext.Code(st.Text)[0].Is) {
		return &sqltext.LineError{Line: st.Line, Err: errOnlyReads} // the guard's advice is for SQL that may write local
	}
	if err != nil {
		return err
	}
	err = sc.permits(st)
	if err == nil {
		err = sc.bind(st.Params, args)
	}
	if err != nil {
		return &sqltext.LineError{Line: st.Line, Err: err}
	}
	return nil
}

var writingVerbs = []string{"insert", "replace", "update", "delete", "create", "drop", "alter"}

func (sc *scope) onlyReads() bool { return sc.readOnly && (sc.local == nil || !sc.writesLocal) }

func (sc *scope) permits(st *store.Statement) error {
	writes := !st.ReadOnly || st.DDL
	switch {
	case sc.onlyReads() && writes:
		return errOnlyReads
	case sc.local != nil && st.DDL && !sc.inSetup:
		return guard.Refuse("changing the schema", "define tables and views in @local")
	case sc.w.predicting && st.DDL:
		return errUnforeseeable
	case sc.parallel != nil && writes:
		return errParallel
	case sc.parallel != nil && st.UsesOrder != "":
		return guard.Refuse(st.UsesOrder+"() in a parallel loop", "it depends on which worker comes first; use rand(key)")
	case st.WritesReadOnly != "" && !sc.mayWriteBuiltIn && (!sc.inSetup || st.WritesReadOnly != "sqlite_sequence"):
		return guard.ReadOnlyError(st.WritesReadOnly)
	case sc.every > 1 && st.ReadsInput:
		return errMissed
	case sc.inTick && st.Explains:
		return guard.Refuse("EXPLAIN", "it shows page numbers, which differ between peers; use it from the console")
	case sc.derivedFrom != nil:
		return sc.derivedFrom.permits(st)
	}
	return nil
}

const namedParams = "@on has :player, :x, :y and :data; @bot has :player and :pending; " +
	"@draw and @audio have :player, :pointer_x, :pointer_y, :view_x, :view_y, :view_w, :view_h, :screen_x, :screen_y, :paused and :speed; " +
	"@frame adds :dt to those, and @ui adds :action, :x, :y and :data"

func (sc *scope) bind(params []string, args []any) error {
	values := sc.w.args.Reset()
	for i, name := range params {
		var cell sqlite.Cell
		ok := false
		switch {
		case i < len(args):
			cell, ok = structs.CellOf(reflect.ValueOf(args[i]), values)
			if !ok {
				return fmt.Errorf("argument %d is a %s: use a number, bool, string, []byte or nil", i+1, reflect.TypeOf(args[i]))
			}
		case len(args) == 0 && sc.named != nil:
			cell, ok = sc.named(name, values)
		}
		if !ok && name != "" {
			return fmt.Errorf("the parameter %s has no value here; %s", name, namedParams)
		}
		if !ok {
			return fmt.Errorf("%d arguments for %d parameters", len(args), len(params))
		}
		values.Add(cell)
	}
	return nil
}
