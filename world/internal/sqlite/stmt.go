package sqlite

// #include "shim.h"
import "C"

import (
	"unsafe"
)

// Result codes that callers tell apart.
const (
	CodeError       = 1
	CodeNoMemory    = 7
	CodeInterrupt   = 9
	CodeCorrupt     = 11
	CodeFull        = 13
	CodeTooManyRows = C.TB_TOO_MANY_ROWS
	CodeLastRowID   = C.TB_LAST_ROWID
	CodeReadClock   = C.TB_READ_CLOCK
)

// Error is a failure that SQLite reported.
type Error struct {
	Code    int
	Message string
	Offset  int // into the statement's text, or -1
}

func (e *Error) Error() string { return e.Message }

// Failure is the error of a result code that other C code has just had from this connection; nil for 0.
func (c *Conn) Failure(code int) error { return c.failure(C.int(code)) }

func (c *Conn) failure(code C.int) error {
	switch code {
	case 0:
		return nil
	case CodeTooManyRows:
		return &Error{Code: CodeTooManyRows, Message: "the result is too large", Offset: -1}
	case CodeLastRowID:
		return &Error{Code: CodeLastRowID, Message: "the highest rowid was used", Offset: -1}
	case CodeReadClock:
		return &Error{Code: CodeReadClock, Message: WallClock, Offset: -1}
	case CodeNoMemory:
		return &Error{Code: CodeNoMemory, Message: "out of memory", Offset: -1}
	}
	return &Error{Code: int(code), Message: C.GoString(C.sqlite3_errmsg(c.c.db)), Offset: int(C.sqlite3_error_offset(c.c.db))}
}

// Stmt is a prepared statement.
type Stmt struct {
	Columns  []string
	Params   []string // with their ":"; "" for "?"
	ReadOnly bool

	conn *Conn
	s    *C.sqlite3_stmt
}

// Prepare compiles exactly one statement and lists what it would do.
func (c *Conn) Prepare(sql string) (*Stmt, []Access, error) {
	text := C.CString(sql)
	defer C.free(unsafe.Pointer(text))
	var s *C.sqlite3_stmt
	var tail *C.char
	c.c.accesses.size = 0
	c.c.listing = 1
	code := C.tb_prepare(c.c, text, &s, &tail)
	c.c.listing = 0
	if code != 0 {
		return nil, c.accesses(), c.failure(code)
	}
	// SQLite stops after one statement, and would drop the rest of the text without a word.
	used := int(uintptr(unsafe.Pointer(tail)) - uintptr(unsafe.Pointer(text)))
	if s == nil || used != len(sql) {
		C.sqlite3_finalize(s)
		return nil, nil, &Error{Code: CodeError, Message: "expected exactly one statement", Offset: used}
	}
	stmt := &Stmt{conn: c, s: s, ReadOnly: C.sqlite3_stmt_readonly(s) != 0}
	for i := range C.sqlite3_column_count(s) {
		stmt.Columns = append(stmt.Columns, C.GoString(C.sqlite3_column_name(s, i)))
	}
	for i := range C.sqlite3_bind_parameter_count(s) {
		stmt.Params = append(stmt.Params, C.GoString(C.sqlite3_bind_parameter_name(s, i+1)))
	}
	return stmt, c.accesses(), nil
}

// Close frees the statement.
func (s *Stmt) Close() {
	C.sqlite3_finalize(s.s)
	s.s = nil
}

// Bind sets the parameters, and returns the sqlite3_stmt for other C code to run.
func (s *Stmt) Bind(args *Values) (unsafe.Pointer, error) {
	return unsafe.Pointer(s.s), s.conn.failure(C.tb_bind(s.s, args.cellData(), C.int(len(args.Cells)), args.byteData()))
}

// Run runs the statement to its end, with one cell of args for each parameter.
// Its rows replace those in out, which may be nil, up to maxBytes.
func (s *Stmt) Run(args *Values, out *Rows, maxBytes int64) error {
	var rows *C.tb_rows
	if out != nil {
		rows = out.reset(len(s.Columns))
	}
	return s.conn.failure(C.tb_run(s.conn.c, s.s, args.cellData(), C.int(len(args.Cells)), 1, args.byteData(), rows, C.i64(maxBytes)))
}

// RunFed runs an UPDATE once for each pair of cells in ranges. The statement
// reads rows, which are width cells wide and sorted by the id in their first;
// where that cell is of kind Keep, the row is not to be written.
//
//	tickbase_fed(id)                     is this row to be written?
//	tickbase_first(id, index[, stored])  a cell of that row, or stored for a Keep
//	tickbase_next(index[, stored])       another cell of the same row
func (s *Stmt) RunFed(ranges, rows *Values, width int) error {
	return s.conn.failure(C.tb_run_fed(s.conn.c, s.s, ranges.cellData(), C.i64(len(ranges.Cells)/2),
		rows.cellData(), C.i64(len(rows.Cells)/width), C.i64(width), rows.byteData()))
}
