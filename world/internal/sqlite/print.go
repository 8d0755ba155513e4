package sqlite

// #include "shim.h"
import "C"

import "strings"

// AllowPrints forgets what print() has listed, and lets it list that many more lines.
func (c *Conn) AllowPrints(lines int) {
	c.c.printed.size = 0
	c.c.prints_left = C.i64(lines)
}

// PrintsLeft is negative once print() has dropped lines, and then counts them.
func (c *Conn) PrintsLeft() int64 { return int64(c.c.prints_left) }

// TakePrints returns the lines that print() has listed since it was last called.
func (c *Conn) TakePrints() []string {
	listed := view[byte](&c.c.printed)
	if len(listed) == 0 {
		return nil
	}
	c.c.printed.size = 0
	return strings.Split(string(listed[:len(listed)-1]), "\x00")
}
