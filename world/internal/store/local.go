package store

// One peer's own database. It is on a second connection, which reads the world's pages and components in place.
// So one query can join the two, and yet no name in a system can ever mean a table of local.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqlite"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// maxLocalBytes bounds the database local.
const maxLocalBytes = 256 << 20

const localSettings = `
PRAGMA writable_schema = RESET; PRAGMA local.page_size = %d; PRAGMA local.max_page_count = %d;
PRAGMA local.journal_mode = MEMORY; PRAGMA local.synchronous = OFF; PRAGMA foreign_keys = ON; PRAGMA main.cache_size = %d;`

// LocalContent is what a local store holds of its own.
type LocalContent struct {
	image []byte
	// temp makes the TEMP views and triggers, which last only as long as a connection.
	temp string
}

// LocalContent copies it.
func (s *Store) LocalContent() *LocalContent {
	return &LocalContent{image: bytes.Clone(s.Conn.LocalFile().Image()), temp: s.schema.temp}
}

// OpenLocal returns a store that reads this one as of its last commit or Flush, and has the database local, which starts as a
// copy of kept, or else as builtIn makes it. That store only runs statements, within this one's [Store.Bounded]. Close it first.
func (s *Store) OpenLocal(kept *LocalContent, builtIn string) (*Store, error) {
	conn, err := s.Conn.OpenBeside()
	if err != nil {
		return nil, err
	}
	local := newStore(conn, maxLocalBytes)
	local.world = s
	if err := local.attachLocal(kept, builtIn); err != nil {
		local.Close()
		return nil, err
	}
	return local, nil
}

func (s *Store) attachLocal(kept *LocalContent, builtIn string) error {
	if err := s.world.columns.ShowTo(s.Conn); err != nil {
		return err
	}
	if _, err := s.Trusted("PRAGMA temp_store = MEMORY; ATTACH 'local' AS local"); err != nil {
		return err
	}
	script := builtIn
	if kept != nil {
		script = kept.temp
		if err := s.Conn.LocalFile().Fill(kept.image); err != nil {
			return err
		}
	}
	if _, err := s.Trusted(fmt.Sprintf(localSettings, sqlite.PageSize, maxLocalBytes/sqlite.PageSize, fewCachedPages) + script); err != nil {
		return err
	}
	return s.loadLocalSchema()
}

// FollowWorld must come before a local store is used, since the world's schema may have changed.
func (s *Store) FollowWorld() error {
	if s.schemaLoads == s.world.schemaLoads {
		return nil
	}
	s.forgetStatements()
	if _, err := s.Trusted("PRAGMA writable_schema = RESET"); err != nil {
		return err
	}
	return s.loadLocalSchema()
}

// loadLocalSchema is loadSchema for a local store. Its own schema has only the views, for [Store.Audit].
func (s *Store) loadLocalSchema() error {
	s.forgetStatements()
	const listAll = `SELECT 'main', type, name, sql, rootpage FROM main.sqlite_schema
		UNION ALL SELECT 'local', type, name, sql, rootpage FROM local.sqlite_schema
		UNION ALL SELECT 'temp', type, name, sql, rootpage FROM temp.sqlite_schema`
	rows, err := s.Trusted(listAll)
	if err != nil {
		return err
	}
	s.schema = &schema{}
	text, connect := rows.Bytes(), ""
	var guarded []guard.Object
	for i := range rows.Len() {
		row := rows.Row(i)
		database, name := row[0].In(text), row[2].In(text)
		o := object{kind: row[1].In(text), name: name, table: name, sql: row[3].In(text), root: uint32(row[4].Int())}
		guarded = append(guarded, guard.Object{Kind: o.kind, Name: o.name, SQL: o.sql, Local: database != "main"})
		if o.virtual() { // as in connectVirtualTables
			connect += "SELECT * FROM " + database + "." + sqltext.Quote(name) + " LIMIT 0;"
		}
		if o.kind == "view" && database != "main" {
			s.schema.objects = append(s.schema.objects, o)
		}
		if database == "temp" {
			s.schema.temp += "CREATE TEMP" + strings.TrimPrefix(o.sql, "CREATE") + "\n;"
		}
	}
	s.guard = guard.NewLocal(guarded)
	if _, err := s.Trusted(connect); err != nil {
		return err
	}
	s.schemaLoads = s.world.schemaLoads
	return nil
}

// TransactLocal runs work on a local store in one transaction, which commits whole or not at all.
func (s *Store) TransactLocal(ctx context.Context, budget Budget, work func() error) error {
	return s.InLocalTransaction(func() error {
		if err := s.world.Bounded(ctx, budget, work); err != nil {
			return err
		}
		return s.Exec(s.commit, nil)
	})
}

// InLocalTransaction runs work on a local store in one transaction, and takes back whatever the work has not committed.
func (s *Store) InLocalTransaction(work func() error) (err error) {
	if err := s.Exec(s.begin, nil); err != nil {
		return err
	}
	defer func() {
		if s.Conn.InTransaction() {
			err = errors.Join(err, s.Exec(s.rollback, nil))
		}
	}()
	return work()
}
