package sqlite

/*
#include "shim.h"

// Go cannot call a variadic function.
static int tb_defend(tb_conn *c, int on) { return sqlite3_db_config(c->db, SQLITE_DBCONFIG_DEFENSIVE, on, (int *)0); }
*/
import "C"

// Defend says whether SQLite stops the SQL that could corrupt a file, such as a write to sqlite_schema. It does from the start.
func (c *Conn) Defend(on bool) error { return c.failure(C.tb_defend(c.c, flag(on))) }
