package store

// SQLite's hook tells package columns of most entities that go. These triggers tell it of the rest: one whose id
// changes, and one that a REPLACE removes through a unique index. They are TEMP, and so no part of the world.

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

var idNames = []string{"id", "rowid", "oid", "_rowid_"}

// watchEntities makes the triggers anew, for the present schema.
func (s *Store) watchEntities() error {
	if s.watcher == "" && !s.hasComponents() {
		return nil
	}
	if s.watcher == "" {
		s.watcher = "tickbase_" + rand.Text() // the guard passes over these, so no game may guess their names
	}
	var doubts string
	for _, o := range s.schema.objects {
		if o.kind == "index" && sqltext.Fold(o.table) == "entity" {
			doubts += doubtsFor(o.sql)
		}
	}
	changed := ""
	if doubts != "" { // a game's trigger may put an entity in the way after those have looked
		changed = "SELECT tickbase_doubt(NEW.id);"
	}
	for i, trigger := range []struct{ when, body string }{
		{"AFTER UPDATE OF " + strings.Join(idNames, ", "), "SELECT tickbase_renumbered(OLD.id, NEW.id) WHERE OLD.id <> NEW.id;"},
		{"BEFORE UPDATE OF " + strings.Join(idNames, ", "), "SELECT tickbase_doubt(NEW.id);"}, // it may replace its own parent, and go too
		{"BEFORE INSERT", doubts},
		{"BEFORE UPDATE", doubts},
		{"AFTER INSERT", changed},
		{"AFTER UPDATE", changed},
	} {
		name := fmt.Sprint(s.watcher, i)
		script := "DROP TRIGGER IF EXISTS temp." + name + ";"
		if s.hasComponents() && trigger.body != "" {
			script += fmt.Sprintf("CREATE TEMP TRIGGER %s %s ON main.entity BEGIN %s END", name, trigger.when, trigger.body)
		}
		if _, err := s.Trusted(script); err != nil {
			return err
		}
	}
	return nil
}

// doubtsFor is a statement that finds the entities which are in NEW's way in an index; none if that is not unique.
// For an index on lower(name), it is
//
//	SELECT tickbase_doubt(id) FROM main.entity WHERE (lower(name)) = (SELECT lower(name) FROM (SELECT NEW.name AS name, …));
func doubtsFor(index string) string {
	statements := sqltext.Split(index)
	if len(statements) == 0 {
		return ""
	}
	index = statements[0].Text
	code := sqltext.Code(index)
	open, where := slices.IndexFunc(code, func(t sqltext.Token) bool { return t.Is("(") }), sqltext.Find(code, "where")
	if open < 2 || open+1 >= where || !code[1].Is("unique") {
		return ""
	}
	conditions := []string{"1"}
	if where < len(code) {
		conditions[0] = "(" + sqltext.Span(index, code[where+1:]) + ")"
	}
	for _, key := range sqltext.SplitAt(code[open+1:where-1], ",") {
		key = key[:min(sqltext.Find(key, "asc"), sqltext.Find(key, "desc"))]
		if len(key) == 1 && slices.Contains(idNames, key[0].Bare()) {
			return "" // only an entity of the same id is in the way
		}
		if !slices.ContainsFunc(key, func(t sqltext.Token) bool { return slices.Contains(idNames, t.Bare()) }) { // NEW may have no id yet
			const same = "(%s) = (SELECT %[1]s FROM (SELECT NEW.name AS name, NEW.parent_id AS parent_id))"
			conditions = append(conditions, fmt.Sprintf(same, sqltext.Span(index, key)))
		}
	}
	return "SELECT tickbase_doubt(id) FROM main.entity WHERE " + strings.Join(conditions, " AND ") + ";"
}

// withoutWatcher drops what the triggers do from a statement's accesses.
func (s *Store) withoutWatcher(accesses []sqlite.Access) []sqlite.Access {
	return slices.DeleteFunc(accesses, func(a sqlite.Access) bool { return s.watcher != "" && strings.HasPrefix(a.Within, s.watcher) })
}
