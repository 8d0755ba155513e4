package store

// An UPDATE of a component runs in the first of three ways that it can: on columns; as a SELECT of the new
// values, which are then written in bulk; or as it stands, through the virtual table.

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/vector"
)

// ColumnUse says how some statements have updated components.
type ColumnUse struct {
	Updates bool
	// WhyNot is about the first update that did not run on columns; empty if all did.
	WhyNot string
}

// Note adds an update, at a line if that is not 0. It ran on columns if whyNot is empty. A nil ColumnUse notes nothing.
func (u *ColumnUse) Note(line int, whyNot string) {
	if u == nil {
		return
	}
	u.Updates = true
	if u.WhyNot == "" && whyNot != "" && line > 0 {
		whyNot = fmt.Sprintf("line %d: %s", line, whyNot)
	}
	u.WhyNot = cmp.Or(u.WhyNot, whyNot)
}

// Foresee adds what is known of a statement without running it.
func (u *ColumnUse) Foresee(st *Statement) {
	switch {
	case u == nil || u.WhyNot != "":
	case st.update != nil:
		u.Note(st.Line, st.update.whyNot)
	case st.UpdatesComponentIn != "":
		u.Note(st.Line, "it updates a component in the trigger "+st.UpdatesComponentIn)
	}
}

// update holds the first two ways. A statement is nil if its way is closed.
type update struct {
	*vector.Update
	plan    *vector.Plan
	scalars *sqlite.Stmt
	whyNot  string // there are no scalars
	query   *sqlite.Stmt
	sources columns.Sources
}

// prepareUpdate takes a statement that SQLite and the guard have passed.
func (s *Store) prepareUpdate(st *Statement) *update {
	parsed, err := vector.Parse(st.Text, s.Component)
	if err != nil {
		return &update{whyNot: err.Error()}
	}
	u := &update{Update: parsed}
	if u.OnConflict != 0 {
		var query string
		query, u.sources = u.Query()
		u.query, _, _ = s.Conn.Prepare(query)
	}
	if err := s.planColumns(u, st); err != nil {
		u.whyNot = err.Error()
	}
	return u
}

func (s *Store) planColumns(u *update, st *Statement) (err error) {
	if st.UsesOrder != "" {
		return fmt.Errorf("it uses %s(), which depends on the order of the rows: use rand(entity_id)", st.UsesOrder)
	}
	u.plan, err = u.Plan(st.Params)
	if err != nil {
		return err
	}
	scalars, _, err := s.Conn.Prepare(u.plan.Scalars)
	if err != nil {
		return errors.New("it has a subquery that reads the row")
	}
	proof, _, err := s.Conn.Prepare(u.plan.Proof)
	if err != nil {
		scalars.Close()
		return errors.New("it aggregates its rows")
	}
	proof.Close()
	u.scalars = scalars
	return nil
}

func (u *update) close() {
	for _, stmt := range []*sqlite.Stmt{u.scalars, u.query} {
		if stmt != nil {
			stmt.Close()
		}
	}
}

func (s *Store) runUpdate(st *Statement, args *sqlite.Values) error {
	u := st.update
	if u.scalars != nil && !s.RowByRow {
		err := s.runOnColumns(u, args)
		declined, steppedAside := errors.AsType[vector.Declined](err)
		s.Use.Note(st.Line, string(declined))
		if !steppedAside {
			return err
		}
	}
	if u.query != nil {
		return u.Table.UpdateFrom(u.query, args, u.sources, u.OnConflict)
	}
	return st.Run(args, nil, 0)
}

func (s *Store) runOnColumns(u *update, args *sqlite.Values) error {
	if u.Table.Len() == 0 { // a scalar that no row needs must cost nothing
		return s.columns.SetChanges(0)
	}
	if err := u.scalars.Run(args.First(len(u.scalars.Params)), &s.scalars, MaxResultBytes); err != nil {
		if s.Stopped() != nil {
			return err
		}
		return vector.Declined("a part of it fails: " + err.Error()) // which matters only if a row needs that part
	}
	outcome, err := s.engine.Run(u.plan, vector.Setting{
		Scalars: &s.scalars, Scope: s.Conn.Scope(), Cores: cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), Stopped: s.Stopped,
	})
	if err != nil {
		return err
	}
	if err := s.columns.SetChanges(outcome.Changes); err != nil {
		return err
	}
	s.Conn.AllowSteps(s.Conn.StepsLeft() - int64(outcome.Visited))
	return s.Stopped()
}
