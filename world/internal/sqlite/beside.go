package sqlite

// A second connection, beside a world's.

// #include "shim.h"
import "C"

import (
	"errors"
	"unsafe"
)

// OpenBeside starts a connection that reads this one's database in place, as it was last committed or flushed, and cannot write it.
// The two share their steps, their Stop, their scope and their prints. Close the new one first.
func (c *Conn) OpenBeside() (*Conn, error) {
	beside := &Conn{(*C.tb_conn)(C.calloc(1, C.sizeof_tb_conn))}
	if C.tb_open(beside.c, c.c) != 0 {
		beside.Close()
		return nil, errors.New("SQLite could not open a database in memory")
	}
	return beside, nil
}

// LocalFile is the file of the database that is attached as local.
type LocalFile struct{ f *C.tb_file }

// LocalFile must follow the ATTACH.
func (c *Conn) LocalFile() LocalFile { return LocalFile{C.tb_local_file(c.c)} }

// Image shows the file in place, until the next statement runs.
func (l LocalFile) Image() []byte { return view[byte](&l.f.image) }

// Writes counts the pages ever written to the file.
func (l LocalFile) Writes() int64 { return int64(l.f.writes) }

// Fill gives an empty file its content. SQLite must then be made to read the schema again.
func (l LocalFile) Fill(image []byte) error {
	if C.tb_append(&l.f.image, unsafe.Pointer(unsafe.SliceData(image)), C.i64(len(image))) != 0 {
		return &Error{Code: CodeNoMemory, Message: "out of memory", Offset: -1}
	}
	return nil
}
