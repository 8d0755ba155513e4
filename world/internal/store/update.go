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

// update holds the first two ways. A statement is nil if its way is closed.
type update struct {
	*vector.Update
	plan    *vector.Plan
	scalars *sqlite.Stmt
	whyNot  string // why it cannot run on columns, if scalars is nil
	query   *sqlite.Stmt
	sources columns.Sources
}

// prepareUpdate takes a statement that SQLite and the guard have passed.
func (s *Store) prepareUpdate(st *Statement) *update {
	parsed, err := vector.Parse(st.Text, st.Params, s.Component)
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
	if st.Prints {
		return errors.New("it uses print()")
	}
	u.plan, err = u.Plan()
	if err != nil {
		return err
	}
	scalars, _, err := s.Conn.Prepare(u.plan.Scalars)
	if err != nil {
		return errors.New("it has a subquery that reads the row") // the query has every name but those of the row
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
	if err := s.findScalars(u, args); err != nil {
		return err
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

// findScalars gives its query about the steps that the update would take row by row. The query does all that any row
// might need, and knows no condition on rows, so it can cost far more than the statement does.
func (s *Store) findScalars(u *update, args *sqlite.Values) error {
	const leastSteps, stepsPerRow = 100_000, 40
	before := s.Conn.StepsLeft()
	allowed := min(before, leastSteps+stepsPerRow*int64(u.Table.Len()))
	s.Conn.AllowSteps(allowed)
	err := u.scalars.Run(args.First(len(u.scalars.Params)), &s.scalars, MaxResultBytes)
	left := s.Conn.StepsLeft()
	s.Conn.AllowSteps(before - (allowed - left))
	switch {
	case err == nil || s.Stopped() != nil:
		return err
	case left < 0:
		return vector.Declined("its subqueries or ordinary tables take more work than its rows")
	}
	return vector.Declined("a part of it fails: " + err.Error()) // which matters only if a row needs that part
}
