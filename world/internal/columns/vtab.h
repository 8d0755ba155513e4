// The part of SQLite's stable C interface that only component tables use. The rest is in api.h in package sqlite.
#pragma once
#include "../sqlite/api.h"

enum {
  SQLITE_FULL = 13, SQLITE_IGNORE = 2, SQLITE_ABORT = 4, SQLITE_REPLACE = 5, SQLITE_INSERT = 18,
  SQLITE_INDEX_CONSTRAINT_IS = 72, SQLITE_INDEX_SCAN_UNIQUE = 1, SQLITE_VTAB_CONSTRAINT_SUPPORT = 1,
};

int sqlite3_vtab_on_conflict(sqlite3 *);
int sqlite3_vtab_in(sqlite3_index_info *, int, int);
int sqlite3_vtab_in_first(sqlite3_value *, sqlite3_value **);
int sqlite3_vtab_in_next(sqlite3_value *, sqlite3_value **);
int sqlite3_vtab_rhs_value(sqlite3_index_info *, int, sqlite3_value **);
i64 sqlite3_total_changes64(sqlite3 *);
void *sqlite3_malloc64(u64);
