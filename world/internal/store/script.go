package store

import (
	"cmp"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

const (
	// MaxResultBytes bounds the rows of one query, at 16 bytes a cell plus text.
	MaxResultBytes = 512 << 20
	// maxCachedScripts bounds the SQL texts kept prepared. Only code that
	// formats values into its SQL reaches it.
	maxCachedScripts = 2048
)

// Script is SQL of any number of statements, for one store.
type Script struct {
	Statements []*Statement
}

// Statement is prepared and judged on first use, and again after the schema changes.
type Statement struct {
	sqltext.Statement
	*sqlite.Stmt // nil until prepared
	guard.Facts
	own bool
	// update is set for an UPDATE of a component, while it is prepared.
	update *update
}

// Parse splits a game's SQL.
func Parse(sql string) *Script {
	script := &Script{}
	for _, text := range sqltext.Split(sql) {
		script.Statements = append(script.Statements, &Statement{Statement: text})
	}
	return script
}

// Own splits Tickbase's own SQL, of which the guard judges only the triggers that it fires.
func Own(sql string) *Script {
	script := Parse(sql)
	for _, st := range script.Statements {
		st.own = true
		st.Line = 0 // a game's file has no such line
	}
	return script
}

type scriptKey struct {
	sql string
	own bool
}

// Cached is Parse for SQL that comes again and again.
func (s *Store) Cached(sql string) *Script { return s.cached(scriptKey{sql: sql}, Parse) }

// CachedOwn is Own for SQL that comes again and again.
func (s *Store) CachedOwn(sql string) *Script { return s.cached(scriptKey{sql: sql, own: true}, Own) }

func (s *Store) cached(key scriptKey, parse func(string) *Script) *Script {
	script := s.scripts[key]
	if script == nil {
		if len(s.scripts) >= maxCachedScripts {
			s.forgetStatements()
			clear(s.scripts)
		}
		script = parse(key.sql)
		s.scripts[key] = script
	}
	return script
}

// Prepare readies a statement, or says why the guard refuses it.
func (s *Store) Prepare(st *Statement) error {
	if st.Stmt != nil {
		return nil
	}
	judge := s.guard.JudgeOwn
	if !st.own {
		if err := s.guard.JudgeText(st.Statement); err != nil {
			return withHint(err)
		}
		judge = s.guard.Judge
	}
	stmt, accesses, err := s.Conn.Prepare(st.Text)
	facts, refusal := judge(st.Statement, s.withoutWatcher(accesses))
	if refusal == nil && facts.ReadsDefinitions {
		refusal = s.JudgeNames() // else a name could be copied out before its table is dropped
	}
	if err == nil && refusal == nil {
		st.Stmt, st.Facts = stmt, facts
		s.prepared[st] = true
		if facts.UpdatesComponent && !facts.Explains {
			st.update = s.prepareUpdate(st)
		}
		return nil
	}
	if stmt != nil {
		stmt.Close()
	}
	if refusal != nil {
		return refusal
	}
	return s.locate(st, withHint(s.guard.Explain(st.Text, err)))
}

// CheckSyntax is for a statement whose tables are not there yet. SQLite stops at the first that is missing, so it finds only some faults.
func (s *Store) CheckSyntax(st *Statement) error {
	if err := guard.JudgeText(st.Statement); err != nil {
		return withHint(err)
	}
	stmt, _, err := s.Conn.Prepare(st.Text)
	if err == nil {
		stmt.Close()
	} else if isSyntaxError(err) {
		return s.locate(st, withHint(err))
	}
	return nil
}

// Release frees a statement that will not run again soon.
func (s *Store) Release(st *Statement) {
	if st.Stmt != nil {
		st.Close()
		st.Stmt = nil
		delete(s.prepared, st)
	}
	if st.update != nil {
		st.update.close()
		st.update = nil
	}
}

// ReleaseAll frees every prepared statement. Each is prepared again if it is used.
func (s *Store) ReleaseAll() { s.forgetStatements() }

func (s *Store) forgetStatements() {
	for st := range s.prepared {
		s.Release(st)
	}
}

var noArgs sqlite.Values

// Run runs a prepared statement. Its rows replace those of out, which may be nil.
func (s *Store) Run(st *Statement, args *sqlite.Values, out *sqlite.Rows) error {
	if err := s.Stopped(); err != nil {
		return &sqltext.LineError{Line: st.Line, Err: err}
	}
	if args == nil {
		args = &noArgs
	}
	s.Use.Foresee(st)
	switch {
	case st.update != nil:
		out.Clear()
		return s.locate(st, s.runUpdate(st, args))
	case st.DDL && s.world != nil:
		return s.locate(st, cmp.Or(st.Run(args, out, MaxResultBytes), s.loadLocalSchema()))
	case st.DDL:
		return s.runDDL(st, args, out)
	}
	return s.finished(st, st.Run(args, out, MaxResultBytes))
}

func (s *Store) runDDL(st *Statement, args *sqlite.Values, out *sqlite.Rows) error {
	s.ranDDL = true
	if st.CreatesComponent != "" {
		if err := s.readyToCreate(st); err != nil {
			return s.locate(st, err)
		}
	}
	before := s.schema
	s.Conn.Trust(st.Alters) // ALTER TABLE checks its own work with a pragma
	err := s.finished(st, st.Run(args, out, MaxResultBytes))
	s.Conn.Trust(false)
	if err == nil {
		err = s.locate(st, s.loadSchema())
	}
	if err == nil {
		err = s.locate(st, s.judgeTables())
	}
	if err == nil {
		err = s.locate(st, s.noteRandomNames(st, before))
	}
	return err
}

// RunFed is Run for a bulk UPDATE.
func (s *Store) RunFed(st *Statement, ranges, rows *sqlite.Values, width int) error {
	return s.finished(st, st.RunFed(ranges, rows, width))
}

// Exec prepares and runs every statement of a script with the same arguments.
func (s *Store) Exec(script *Script, args *sqlite.Values) error {
	for _, st := range script.Statements {
		if err := s.Prepare(st); err != nil {
			return err
		}
		if err := s.Run(st, args, nil); err != nil {
			return err
		}
	}
	return nil
}

// Trusted runs Tickbase's own SQL once, unjudged. It returns the rows of the
// last statement, which are valid until it is next called.
func (s *Store) Trusted(sql string) (*sqlite.Rows, error) {
	s.Conn.Trust(true)
	defer s.Conn.Trust(false)
	for _, text := range sqltext.Split(sql) {
		stmt, _, err := s.Conn.Prepare(text.Text)
		if err == nil {
			err = stmt.Run(&noArgs, &s.scratch, MaxResultBytes)
			stmt.Close()
		}
		if err != nil {
			return nil, s.locate(&Statement{}, err)
		}
	}
	return &s.scratch, nil
}
