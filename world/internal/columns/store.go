package columns

// #include "columns.h"
import "C"

import (
	"unsafe"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// Store holds the components of one connection.
type Store struct {
	c    *C.tb_store
	conn *sqlite.Conn
	// tables are by definition. One that the schema lacks is empty, and stays while a rollback or the history may fill it.
	tables map[string]*Table
}

// Attach gives a connection the virtual table "component".
func Attach(conn *sqlite.Conn) (*Store, error) {
	c := C.tb_attach((*C.tb_conn)(conn.Pointer()))
	if c == nil {
		return nil, conn.Failure(sqlite.CodeNoMemory)
	}
	return &Store{c: c, conn: conn, tables: map[string]*Table{}}, nil
}

// ShowTo lets a connection that was opened beside the store's own read the components.
func (s *Store) ShowTo(conn *sqlite.Conn) error {
	return conn.Failure(int(C.tb_add_module(s.c, (*C.tb_conn)(conn.Pointer()))))
}

// Close closes the connection too. Free every [Undo] first.
func (s *Store) Close() {
	C.tb_detach(s.c)
	s.conn.Close()
	C.tb_free_store(s.c)
}

// Bind says which components the schema has, and returns their tables. SQLite can then create them or connect to them.
func (s *Store) Bind(definitions []Definition) ([]*Table, error) {
	for _, t := range s.tables {
		t.c.bound = 0
	}
	bound := make([]*Table, len(definitions))
	for i, d := range definitions {
		key := d.Name + "\x00" + d.TableSQL()
		if s.tables[key] == nil {
			t, err := s.newTable(d)
			if err != nil {
				return nil, err
			}
			s.tables[key] = t
		}
		bound[i] = s.tables[key]
		bound[i].c.bound = 1
	}
	for key, t := range s.tables {
		if t.c.bound == 0 && t.c.pins == 0 && t.Len() == 0 {
			C.tb_free_table(t.c)
			t.c = nil
			delete(s.tables, key)
		}
	}
	return bound, nil
}

// Bytes is the size of all rows, with an allowance for each chunk. It depends on the content alone.
func (s *Store) Bytes() int64 { return int64(s.c.bytes) }

// SetMaxBytes makes an insert fail once the rows and the database's file together are larger.
func (s *Store) SetMaxBytes(maxBytes int64) { s.c.max_bytes = C.i64(maxBytes) }

// Enlist makes the store follow the open transaction. Call it before a component or an entity is written.
func (s *Store) Enlist() error { return s.failure(C.tb_enlist(s.c)) }

// FinishStatement must follow each statement that may have written a component or the table entity, whether it failed or not.
func (s *Store) FinishStatement() error {
	if s.c.broken != 0 {
		return s.conn.Failure(sqlite.CodeNoMemory)
	}
	if s.c.doubted.size == 0 && s.c.has_doomed == 0 {
		return nil
	}
	return s.failure(C.tb_finish_statement(s.c))
}

// SetChanges sets SQL's changes().
func (s *Store) SetChanges(changes int) error {
	return s.failure(C.tb_set_changes(s.c, C.i64(changes)))
}

// failure words a result code of the store's C code.
func (s *Store) failure(code C.int) error {
	err := s.conn.Failure(int(code))
	if s.c.error != nil && code > 0 {
		err = &sqlite.Error{Code: int(code), Message: C.GoString(s.c.error), Offset: -1}
	}
	if s.c.error != nil {
		C.tb_fail(s.c, 0, nil)
	}
	return err
}

// view shows a C buffer in place, until C next changes it.
func view[T any](b *C.tb_buffer) []T {
	var item T
	return unsafe.Slice((*T)(unsafe.Pointer(b.data)), int(b.size)/int(unsafe.Sizeof(item)))
}

// As shows values of eight bytes as another such type.
func As[To, From ~uint64 | ~int64 | ~float64](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
