package sqlite

// #include "shim.h"
import "C"

import (
	"io"
	"runtime/cgo"
	"unsafe"
)

// OpenInPlace starts a database that reads a file where it is, and cannot be written. Its Image is empty.
func OpenInPlace(file *io.SectionReader) (*Conn, error) {
	conn, err := Open(nil)
	if err != nil {
		return nil, err
	}
	conn.c.file.source = C.uintptr_t(cgo.NewHandle(file))
	conn.c.file.source_size = C.i64(file.Size())
	return conn, nil
}

//export tb_read_source
func tb_read_source(source C.uintptr_t, out unsafe.Pointer, size C.int, offset C.i64) C.int {
	into := unsafe.Slice((*byte)(out), size)
	n, _ := cgo.Handle(source).Value().(*io.SectionReader).ReadAt(into, int64(offset))
	if n < len(into) {
		clear(into[n:])
		return C.SQLITE_IOERR_SHORT_READ
	}
	return C.SQLITE_OK
}

//export tb_close_source
func tb_close_source(source C.uintptr_t) { cgo.Handle(source).Delete() }
