package sqlite

// #include "shim.h"
import "C"

import "io"

// load reads a file, if there is one, straight into the image.
func (c *Conn) load(image *io.SectionReader) error {
	if image == nil {
		return nil
	}
	if C.tb_reserve(&c.c.file.image, C.i64(image.Size())) != 0 {
		return c.failure(CodeNoMemory)
	}
	c.c.file.image.size = C.i64(image.Size())
	_, err := io.ReadFull(image, c.Image())
	return err
}

// Writes counts the pages ever written to the image. It tells one moment of the image from another.
func (c *Conn) Writes() int64 { return int64(c.c.file.writes) }

// LastWrite is what Writes was just after a page, counted from 0, was last written; 0 if it never was.
func (c *Conn) LastWrite(page int) int64 {
	if stamps := view[int64](&c.c.file.stamps); page < len(stamps) {
		return stamps[page]
	}
	return 0
}

// Image shows the database file in place, until the next statement runs.
func (c *Conn) Image() []byte { return view[byte](&c.c.file.image) }

// Flush writes an open transaction's pages to the image, except page 1 and
// those under an open cursor.
func (c *Conn) Flush() error { return c.failure(C.sqlite3_db_cacheflush(c.c.db)) }

// Changed lists the pages written since ForgetChanges.
func (c *Conn) Changed() []uint32 { return view[uint32](&c.c.file.changed) }

// ForgetChanges empties the list of changed pages.
func (c *Conn) ForgetChanges() { C.tb_forget_changes(c.c.file) }

// Undo shows what turns the image back into that of the last checkpoint:
// the old bytes of the pages written since.
func (c *Conn) Undo() (pages []uint32, old []byte) {
	f := c.c.file
	return view[uint32](&f.undo_pages), view[byte](&f.undo_bytes)
}

// Checkpoint starts a new undo record, or stops keeping one.
func (c *Conn) Checkpoint(keepUndo bool) { C.tb_checkpoint(c.c.file, flag(keepUndo)) }
