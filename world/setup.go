package world

// Running a game's setup and its data.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqltext"
	"github.com/tickbase/tickbase/world/internal/store"
)

// setUp makes a world at tick 0, without checking the SQL of its systems.
func setUp(ctx context.Context, game Game, opts Options) (*World, error) {
	db, err := store.New(opts.Limits.WithDefaults().WorldBytes)
	if err != nil {
		return nil, err
	}
	w, err := assemble(game, opts, db)
	if err != nil {
		return nil, err
	}
	err = w.transact(ctx, w.limits.tick(), func() error {
		if err := w.writeTime(0, 1); err != nil {
			return err
		}
		return w.runSetup()
	})
	if err != nil {
		defer w.Close()
		return nil, w.placed(err, setupName)
	}
	return w, nil
}

func (w *World) runSetup() error {
	c := w.enterSystem(setupName, 0, 1, nil)
	c.inSetup = true
	keysRested := false
	for _, st := range store.Parse(w.game.Setup).Statements {
		code := sqltext.Code(st.Text)
		var err error
		if p := readPragma(code); p.name == "foreign_keys" && p.sets {
			keysRested = keysRested || !p.on
			err = w.store.EnforceKeys(p.on)
		} else if !needsNoRunning(code) {
			err = c.runOnce(st)
		}
		if err != nil {
			return w.blame(setupName, err)
		}
	}
	if keysRested {
		if err := w.store.CheckKeys(); err != nil {
			return w.blameSetup(err)
		}
	}
	if w.game.Data != "" {
		if err := w.runDataWithoutKeys(); err != nil {
			return err
		}
		c = w.enterSystem(setupName, 0, 1, nil)
	}
	if w.game.Init != nil {
		c.inSetup = false
		if err := c.call(setupName, w.game.Init); err != nil {
			return err
		}
	}
	return w.auditSchema()
}

// runOnce runs a statement that need not stay prepared.
func (sc *scope) runOnce(st *store.Statement) error {
	defer sc.w.store.Release(st)
	return sc.run(&store.Script{Statements: []*store.Statement{st}}, nil, nil, nil)
}

// auditSchema judges the views, triggers and names that a transaction has left.
func (w *World) auditSchema() error {
	if err := w.store.Audit(); err != nil {
		return w.blameSetup(err)
	}
	return w.blame(setupName, w.store.JudgeNames())
}

// blameSetup places an error about a table, view, index or trigger on the line that defines that.
func (w *World) blameSetup(err error) error { return w.blameDefinition(setupName, w.game.Setup, err) }

func (w *World) blameDefinition(section, sql string, err error) error {
	if fault, ok := errors.AsType[*store.ObjectError](err); ok {
		err = &sqltext.LineError{Line: definitionsIn(sql)[fault.Object()], Err: err}
	}
	return w.blame(section, err)
}

// definitionsIn finds the line of each CREATE.
func definitionsIn(sql string) map[sqltext.Object]int {
	lines := map[sqltext.Object]int{}
	for _, st := range sqltext.Split(sql) {
		if made, creates := sqltext.Created(sqltext.Code(st.Text)); creates {
			lines[made] = st.Line
		}
	}
	return lines
}

// runData returns the folded names of the tables that the game's data writes.
func (w *World) runData() (written []string, err error) {
	c := w.enterSystem(dataName, w.tick, 1, nil)
	for _, st := range store.Parse(w.game.Data).Statements {
		err := w.store.Prepare(st)
		if err == nil && st.DDL {
			refusal := guard.Refuse("changing the schema", "@data holds rows; define the table in the setup")
			err = &sqltext.LineError{Line: st.Line, Err: refusal}
		}
		if err == nil {
			err = c.runOnce(st)
		}
		if err != nil {
			return nil, w.blame(dataName, err)
		}
		written = append(written, st.Writes...)
	}
	return written, nil
}

func (w *World) runDataWithoutKeys() error {
	err := w.store.WithoutKeys(func() error {
		_, err := w.runData()
		return err
	})
	if err != nil {
		return w.placed(err, dataName)
	}
	return nil
}

// pragma is a statement that reads a setting, or sets it to a truth value. Anything else has no name.
type pragma struct {
	name     string
	sets, on bool
}

func readPragma(code []sqltext.Token) pragma {
	rest, isPragma := sqltext.Skip(code, "pragma")
	if !isPragma {
		return pragma{}
	}
	name, rest := sqltext.NameAtStart(rest)
	if len(rest) == 0 {
		return pragma{name: name}
	}
	if len(rest) == 2 && rest[0].Is("=") || len(rest) == 3 && rest[0].Is("(") && rest[2].Is(")") {
		switch rest[1].Bare() {
		case "on", "true", "yes", "1":
			return pragma{name: name, sets: true, on: true}
		case "off", "false", "no", "0":
			return pragma{name: name, sets: true}
		}
	}
	return pragma{}
}

// framing is what a dump has around its tables and rows. A setup is one transaction already, and every world has that table.
var framing = []string{
	"begin", "begin deferred", "begin immediate", "begin exclusive", "commit", "end",
	"create table if not exists sqlite_sequence ( name , seq )",
}

// needsNoRunning reports whether a statement of the setup is accepted, and passed over.
func needsNoRunning(code []sqltext.Token) bool {
	switch readPragma(code).name {
	case "foreign_keys", "recursive_triggers", "writable_schema": // the last is for sqlite_sequence, and opens nothing else
		return true
	}
	const longest = 11
	var words []string
	for _, token := range code[:min(len(code), longest+1)] {
		words = append(words, sqltext.Fold(token.Text))
	}
	return slices.Contains(framing, strings.TrimSuffix(strings.Join(words, " "), " transaction"))
}

// followPragmas gives the connection the setting that the setup asks for. No snapshot holds it, so a restored world needs this too.
func (w *World) followPragmas() error {
	recursive := false
	for _, st := range sqltext.Split(w.game.Setup) {
		if p := readPragma(sqltext.Code(st.Text)); p.name == "recursive_triggers" && p.sets {
			recursive = p.on
		}
	}
	_, err := w.store.Trusted(fmt.Sprint("PRAGMA recursive_triggers = ", recursive))
	return err
}
