package sqlite

/*
#include "shim.h"

enum { SQLITE_DBCONFIG_ENABLE_FKEY = 1002 };

// Go cannot call a variadic function.
static int tb_configure(tb_conn *c, int setting, int on) { return sqlite3_db_config(c->db, setting, on, (int *)0); }
*/
import "C"

// Defend says whether SQLite stops the SQL that could corrupt a file, such as a write to sqlite_schema. It does from the start.
func (c *Conn) Defend(on bool) error {
	return c.failure(C.tb_configure(c.c, C.SQLITE_DBCONFIG_DEFENSIVE, flag(on)))
}

// EnforceKeys is PRAGMA foreign_keys, but works within a transaction too, and for components.
func (c *Conn) EnforceKeys(on bool) error {
	c.c.keys_off = flag(!on)
	return c.failure(C.tb_configure(c.c, C.SQLITE_DBCONFIG_ENABLE_FKEY, flag(on)))
}
