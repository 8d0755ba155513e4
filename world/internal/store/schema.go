package store

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/guard"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// This text is hashed with the schema, so recordings depend on every byte of it.
const builtInSchema = `
CREATE TABLE time(tick INTEGER NOT NULL, delta REAL NOT NULL, uptime REAL NOT NULL);
INSERT INTO time VALUES (0, 0, 0);
CREATE TRIGGER tickbase_time_insert BEFORE INSERT ON time BEGIN SELECT RAISE(ABORT, 'time has exactly one row'); END;
CREATE TRIGGER tickbase_time_delete BEFORE DELETE ON time BEGIN SELECT RAISE(ABORT, 'time has exactly one row'); END;
CREATE TABLE entity(id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, parent_id INTEGER REFERENCES entity(id) ON DELETE CASCADE);
CREATE INDEX tickbase_entity_parent ON entity(parent_id) WHERE parent_id IS NOT NULL;
CREATE TABLE player(id INTEGER PRIMARY KEY, name TEXT NOT NULL, connected INTEGER NOT NULL);
CREATE TABLE input(id INTEGER PRIMARY KEY, player_id INTEGER NOT NULL, action TEXT NOT NULL, x REAL, y REAL, data);
CREATE TABLE held(player_id INTEGER NOT NULL, action TEXT NOT NULL, PRIMARY KEY (player_id, action)) WITHOUT ROWID;
CREATE TABLE pointer(player_id INTEGER PRIMARY KEY, x REAL, y REAL)`

// SchemaTable is the name under which the schema's own hash is listed.
const SchemaTable = "sqlite_schema"

// object is a row of sqlite_schema.
type object struct {
	kind, name, table, sql string
	root                   uint32
}

func (o object) virtual() bool { return o.kind == "table" && o.root == 0 }

func (o object) component() bool {
	if !o.virtual() {
		return false
	}
	_, isComponent := columns.Arguments(o.sql)
	return isComponent
}

// hasOption looks for a word among those that follow a table's columns.
func (o object) hasOption(word string) bool {
	for _, token := range slices.Backward(sqltext.Code(o.sql)) {
		if token.Is(word) || token.Is(")") {
			return token.Is(word)
		}
	}
	return false
}

type schema struct {
	objects    []object
	byName     map[string]object // tables and views, by folded name
	stored     []string          // tables that have pages, in order of name
	roots      []uint32          // their root pages
	components []*columns.Table  // in order of name
	names      []string          // of both, in order
	sum        uint64
	hasRTree   bool
	// temp is as in [LocalContent], for a local store.
	temp string
	// randomNames are those that SQLite has put there in the running transaction.
	randomNames []randomName
}

// loadSchema also drops every prepared statement, so that the guard sees each
// again together with the triggers and views that it now involves.
func (s *Store) loadSchema() error {
	s.forgetStatements()
	s.tracker = nil
	s.schemaLoads++
	rows, err := s.Trusted("SELECT type, name, tbl_name, sql, rootpage FROM sqlite_schema ORDER BY name, type")
	if err != nil {
		return err
	}
	sc := &schema{byName: map[string]object{}}
	bytes := rows.Bytes()
	var hashed []byte
	var guarded []guard.Object
	for i := range rows.Len() {
		var o object
		row := rows.Row(i)
		for column, field := range []*string{&o.kind, &o.name, &o.table, &o.sql} {
			if row[column].Size > 0 {
				*field = row[column].In(bytes)
			}
			hashed = append(binary.AppendUvarint(hashed, uint64(len(*field))), *field...)
		}
		o.root = uint32(row[4].Int())
		sc.objects = append(sc.objects, o)
		guarded = append(guarded, guard.Object{Kind: o.kind, Name: o.name, SQL: o.sql, Virtual: o.virtual()})
		if o.kind == "table" || o.kind == "view" {
			sc.byName[sqltext.Fold(o.name)] = o
		}
		if o.kind == "table" && !o.virtual() {
			sc.stored = append(sc.stored, o.name)
			sc.roots = append(sc.roots, o.root)
		}
		if o.kind == "table" && (!o.virtual() || o.component()) {
			sc.names = append(sc.names, o.name)
		}
	}
	sc.sum = xxh3.Hash(hashed)
	if err := s.bindComponents(sc, guarded); err != nil {
		return err
	}
	sc.inheritRandomNames(s.schema)
	s.schema = sc
	s.guard = guard.New(guarded)
	if err := s.connectVirtualTables(); err != nil {
		return err
	}
	return s.watchEntities()
}

// connectVirtualTables lets each R*Tree prepare its inner statements now, so
// that the guard does not take them for a game's.
func (s *Store) connectVirtualTables() error {
	for _, o := range s.schema.objects {
		if o.virtual() {
			s.schema.hasRTree = s.schema.hasRTree || !o.component()
			if _, err := s.Trusted("SELECT * FROM " + sqltext.Quote(o.name) + " LIMIT 0"); err != nil {
				return err
			}
		}
	}
	return nil
}

// Column describes a column of a table or view.
type Column struct {
	Name      string
	Type      string
	Affinity  Affinity
	KeyPart   int // its place in the primary key, from 1
	Generated bool

	virtual     bool // generated on each read, and so not stored
	notNull     bool
	defaultText string
}

// Columns lists the columns of a table or view; none if there is no such thing.
func (s *Store) Columns(table string) ([]Column, error) {
	rows, err := s.Trusted("PRAGMA table_xinfo(" + sqltext.Quote(table) + ")")
	if err != nil {
		return nil, err
	}
	const generatedVirtual = 2
	strict := s.schema.byName[sqltext.Fold(table)].hasOption("strict")
	list, bytes := make([]Column, rows.Len()), rows.Bytes()
	for i := range list {
		row := rows.Row(i)
		list[i] = Column{
			Name:        row[1].In(bytes),
			Type:        strings.ToUpper(row[2].In(bytes)),
			Affinity:    affinityOf(row[2].In(bytes), strict),
			KeyPart:     int(row[5].Int()),
			Generated:   row[6].Int() != 0,
			virtual:     row[6].Int() == generatedVirtual,
			notNull:     row[3].Int() != 0,
			defaultText: row[4].In(bytes),
		}
	}
	return list, nil
}

// SchemaSerial changes when the schema, or a table's place in the file, may have.
func (s *Store) SchemaSerial() uint64 { return s.schemaLoads }

// RowidRoot is the root page of a table that is keyed by rowid, else 0.
func (s *Store) RowidRoot(table string) (uint32, error) {
	rows, err := s.Trusted("PRAGMA index_list(" + sqltext.Quote(table) + ")")
	if err != nil {
		return 0, err
	}
	bytes := rows.Bytes()
	for i := range rows.Len() {
		if origin := rows.Row(i)[3].In(bytes); origin == "pk" {
			return 0, nil
		}
	}
	return s.schema.byName[sqltext.Fold(table)].root, nil
}

// TableNames shows the stored tables and the components, in order.
func (s *Store) TableNames() []string { return s.schema.names }
