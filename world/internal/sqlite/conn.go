// Package sqlite is a thin C shim over the SQLite that go-sqlite3 compiles.
//
// It adds what the driver lacks or does slowly: a database file in memory that
// reports its changed pages, rows moved in bulk, SQL functions in C, and a list
// of what each statement touches. One goroutine at a time may use a Conn.
package sqlite

/*
#cgo LDFLAGS: -lm
#include "shim.h"
*/
import "C"

import (
	"errors"
	"io"
	"math"
	"sync"
	"unsafe"

	driver "github.com/mattn/go-sqlite3"
)

// What is the same on every connection.
const (
	PageSize      = C.TB_PAGE_SIZE
	MaxValueBytes = C.TB_MAX_VALUE_BYTES
	// WallClock is the message for SQL that asks for the time or the time zone.
	WallClock = C.TB_WALL_CLOCK
)

var registerVFS = sync.OnceValue(func() C.int { return C.tb_register_vfs() })

// Version is the version of the SQLite library.
func Version() string {
	version, _, _ := driver.Version()
	return version
}

// MemoryUsed is the number of bytes that SQLite holds in the whole process.
func MemoryUsed() int64 { return int64(C.sqlite3_memory_used()) }

// LimitMemory bounds SQLite's memory in the whole process, so only a main function may call it.
// It is the one limit that holds within a single row.
func LimitMemory(bytes int64) { C.sqlite3_hard_heap_limit64(C.i64(bytes)) }

// Conn is a connection to a private database in memory.
type Conn struct {
	c *C.tb_conn
}

// Open starts a database from a copy of a file image, or empty from nil.
func Open(image *io.SectionReader) (*Conn, error) {
	conn := &Conn{(*C.tb_conn)(C.calloc(1, C.sizeof_tb_conn))}
	conn.AllowSteps(math.MaxInt64)
	conn.Enter(Scope{Every: 1, Hz: 1})
	if registerVFS() != 0 || C.tb_open(conn.c, conn.c) != 0 {
		conn.Close()
		return nil, errors.New("SQLite could not open a database in memory")
	}
	if err := conn.load(image); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Close frees the database. Close its statements first.
func (c *Conn) Close() {
	C.tb_close(c.c)
	c.c = nil
}

// Pointer is the tb_conn, for other C code.
func (c *Conn) Pointer() unsafe.Pointer { return unsafe.Pointer(c.c) }

// Scope is what turn, turn_dt, rand and random know of the running system.
type Scope struct {
	Stream    Stream
	Tick      int64
	Every, Hz int
}

// Enter sets the scope and starts random() from the beginning of its stream.
func (c *Conn) Enter(s Scope) {
	c.c.stream = C.u64(s.Stream)
	c.c.draws = 0
	c.c.tick, c.c.every, c.c.hz = C.i64(s.Tick), C.i64(s.Every), C.i64(s.Hz)
}

// Scope is what Enter was last given.
func (c *Conn) Scope() Scope {
	return Scope{Stream: Stream(c.c.stream), Tick: int64(c.c.tick), Every: int(c.c.every), Hz: int(c.c.hz)}
}

// SkipDraws moves random() on along its stream.
func (c *Conn) SkipDraws(n uint64) { c.c.draws += C.u64(n) }

// ForgetLastWrite sets last_insert_rowid() and changes() to 0. Call it in a transaction.
func (c *Conn) ForgetLastWrite() { C.tb_forget_last_write(c.c) }

// LastRowID is SQL's last_insert_rowid().
func (c *Conn) LastRowID() int64 { return int64(C.sqlite3_last_insert_rowid(c.c.db)) }

// InTransaction reports whether a transaction is open.
func (c *Conn) InTransaction() bool { return C.sqlite3_get_autocommit(c.c.db) == 0 }

// BreaksDeferredKey reports whether a commit would fail on a deferred foreign key.
func (c *Conn) BreaksDeferredKey() bool {
	var current, highest C.int
	C.sqlite3_db_status(c.c.db, C.SQLITE_DBSTATUS_DEFERRED_FKS, &current, &highest, 0)
	return current != 0
}

// AllowSteps interrupts statements after about that many more steps of SQLite's machine.
func (c *Conn) AllowSteps(steps int64) { c.c.steps_left = C.i64(steps) }

// StepsLeft is negative once the steps have run out.
func (c *Conn) StepsLeft() int64 { return int64(c.c.steps_left) }

// Stop starts or ends interrupting every statement. Any goroutine may call it.
func (c *Conn) Stop(stop bool) { C.tb_stop(c.c, flag(stop)) }

// Trust allows or refuses pragmas and ATTACH.
func (c *Conn) Trust(trusted bool) { c.c.trusted = flag(trusted) }

func flag(on bool) C.int {
	if on {
		return 1
	}
	return 0
}

// view shows a C buffer in place, until C next changes it.
func view[T any](b *C.tb_buffer) []T {
	var item T
	return unsafe.Slice((*T)(unsafe.Pointer(b.data)), int(b.size)/int(unsafe.Sizeof(item)))
}
