package sqlite

// #include "shim.h"
import "C"

import (
	"strings"

	driver "github.com/mattn/go-sqlite3"
)

// Action is a kind of [Access]. https://sqlite.org/c3ref/c_alter_table.html lists them all, with their two arguments.
type Action int

// The actions that callers tell apart.
const (
	ActionAlterTable         Action = driver.SQLITE_ALTER_TABLE
	ActionCreateIndex        Action = driver.SQLITE_CREATE_INDEX
	ActionCreateTable        Action = driver.SQLITE_CREATE_TABLE
	ActionCreateTempTrigger  Action = driver.SQLITE_CREATE_TEMP_TRIGGER
	ActionCreateTempView     Action = driver.SQLITE_CREATE_TEMP_VIEW
	ActionCreateTrigger      Action = driver.SQLITE_CREATE_TRIGGER
	ActionCreateView         Action = driver.SQLITE_CREATE_VIEW
	ActionCreateVirtualTable Action = driver.SQLITE_CREATE_VTABLE
	ActionDelete             Action = driver.SQLITE_DELETE
	ActionDropIndex          Action = driver.SQLITE_DROP_INDEX
	ActionDropTable          Action = driver.SQLITE_DROP_TABLE
	ActionDropTrigger        Action = driver.SQLITE_DROP_TRIGGER
	ActionDropView           Action = driver.SQLITE_DROP_VIEW
	ActionDropVirtualTable   Action = driver.SQLITE_DROP_VTABLE
	ActionFunction           Action = driver.SQLITE_FUNCTION
	ActionInsert             Action = driver.SQLITE_INSERT
	ActionPragma             Action = driver.SQLITE_PRAGMA
	ActionRead               Action = driver.SQLITE_READ
	ActionReindex            Action = driver.SQLITE_REINDEX
	ActionSelect             Action = driver.SQLITE_SELECT
	ActionUpdate             Action = driver.SQLITE_UPDATE
	ActionRecursive          Action = 33 // the driver has no name for it
)

// Access is one thing that a statement does, as SQLite's authorizer words it.
type Access struct {
	Action        Action
	First, Second string // the action's arguments, such as a table and its column
	Database      string
	Within        string // the trigger or view that does it
}

// accesses decodes the list that on_access in conn.c made while a statement was prepared.
func (c *Conn) accesses() []Access {
	var list []Access
	for rest := string(view[byte](&c.c.accesses)); rest != ""; {
		a := Access{Action: Action(rest[0])}
		rest = rest[1:]
		for _, field := range []*string{&a.First, &a.Second, &a.Database, &a.Within} {
			*field, rest, _ = strings.Cut(rest, "\x00")
		}
		list = append(list, a)
	}
	return list
}
