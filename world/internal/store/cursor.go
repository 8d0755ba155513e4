package store

import "github.com/tickbase/tickbase/world/internal/sqlite"

// cursorBytes is about how much of its result a cursor holds.
const cursorBytes = 256 << 10

// Cursor goes through a result of any size. The zero Cursor has no rows.
type Cursor struct {
	store     *Store
	statement *Statement
	err       error
	// part holds count rows, of which the present one is at.
	part      sqlite.Rows
	at, count int
	moreParts bool
}

// Cursor starts one query of Tickbase's own, and stands on its first row. Close it when done.
func (s *Store) Cursor(query string) Cursor {
	c := Cursor{store: s, statement: Own(query).Statements[0]}
	c.err = s.Prepare(c.statement)
	if c.err == nil {
		c.readPart()
	}
	return c
}

func (c *Cursor) readPart() {
	c.at, c.count = 0, 0
	c.err = c.store.Stopped()
	if c.err != nil {
		return
	}
	more, err := c.statement.RunPart(&c.part, cursorBytes)
	c.moreParts, c.err = more, c.store.locate(c.statement, err)
	if err == nil {
		c.count = c.part.Len()
	}
}

// HasRow is false at the end, and after an error.
func (c *Cursor) HasRow() bool { return c.at < c.count }

// Next moves on by a row.
func (c *Cursor) Next() {
	c.at++
	if c.at == c.count && c.moreParts {
		c.readPart()
	}
}

// Err is why the rows ended early, if they did.
func (c *Cursor) Err() error { return c.err }

// Width is the number of columns.
func (c *Cursor) Width() int { return c.part.Width }

// Column is the name of one.
func (c *Cursor) Column(i int) string { return c.statement.Columns[i] }

// Value shows a cell of the present row, until Next.
func (c *Cursor) Value(column int) sqlite.Value { return c.part.Value(c.at, column) }

// Values copies the present row's cells from one column up to another.
func (c *Cursor) Values(from, to int) []any {
	values := make([]any, to-from)
	for i := range values {
		values[i] = c.Value(from + i).Copy()
	}
	return values
}

// Close frees the statement and its rows.
func (c *Cursor) Close() {
	if c.statement != nil {
		c.store.Release(c.statement)
	}
	c.part.Free()
}
