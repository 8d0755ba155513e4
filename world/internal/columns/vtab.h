// The part of SQLite's stable C interface that virtual tables use. See also api.h in package sqlite.
#pragma once
#include "../sqlite/api.h"

enum {
  SQLITE_FULL = 13, SQLITE_CONSTRAINT = 19,
  SQLITE_IGNORE = 2, SQLITE_ABORT = 4, SQLITE_REPLACE = 5, SQLITE_INSERT = 18,
  SQLITE_INDEX_CONSTRAINT_EQ = 2, SQLITE_INDEX_CONSTRAINT_GT = 4, SQLITE_INDEX_CONSTRAINT_LE = 8,
  SQLITE_INDEX_CONSTRAINT_LT = 16, SQLITE_INDEX_CONSTRAINT_GE = 32, SQLITE_INDEX_CONSTRAINT_IS = 72, SQLITE_INDEX_SCAN_UNIQUE = 1,
  SQLITE_VTAB_CONSTRAINT_SUPPORT = 1, SQLITE_VTAB_INNOCUOUS = 2,
};

typedef struct sqlite3_vtab {
  const struct sqlite3_module *module;
  int unused;
  char *error;
} sqlite3_vtab;

typedef struct { sqlite3_vtab *vtab; } sqlite3_vtab_cursor;

typedef struct {
  int constraint_count;
  struct { int column; unsigned char op, usable; int unused; } *constraints;
  int order_count;
  struct { int column; unsigned char descending; } *orders;
  struct { int argument; unsigned char omit; } *usage;
  int number;
  char *text;
  int free_text, order_consumed;
  double cost;
  i64 rows;
  int flags;
  u64 columns_used;
} sqlite3_index_info;

typedef int vtab_connect(sqlite3 *, void *, int, const char *const *, sqlite3_vtab **, char **);

typedef struct sqlite3_module {
  int version;
  vtab_connect *create, *connect;
  int (*best_index)(sqlite3_vtab *, sqlite3_index_info *);
  int (*disconnect)(sqlite3_vtab *);
  int (*destroy)(sqlite3_vtab *);
  int (*open)(sqlite3_vtab *, sqlite3_vtab_cursor **);
  int (*close)(sqlite3_vtab_cursor *);
  int (*filter)(sqlite3_vtab_cursor *, int, const char *, int, sqlite3_value **);
  int (*next)(sqlite3_vtab_cursor *);
  int (*eof)(sqlite3_vtab_cursor *);
  int (*column)(sqlite3_vtab_cursor *, sqlite3_context *, int);
  int (*rowid)(sqlite3_vtab_cursor *, i64 *);
  int (*update)(sqlite3_vtab *, int, sqlite3_value **, i64 *);
  int (*begin)(sqlite3_vtab *);
  int (*sync)(sqlite3_vtab *);
  int (*commit)(sqlite3_vtab *);
  int (*rollback)(sqlite3_vtab *);
  void *find_function, *rename;
  int (*savepoint)(sqlite3_vtab *, int);
  int (*release)(sqlite3_vtab *, int);
  int (*rollback_to)(sqlite3_vtab *, int);
} sqlite3_module;

int sqlite3_create_module(sqlite3 *, const char *, const sqlite3_module *, void *);
int sqlite3_declare_vtab(sqlite3 *, const char *);
int sqlite3_vtab_config(sqlite3 *, int, ...);
int sqlite3_vtab_on_conflict(sqlite3 *);
int sqlite3_vtab_in(sqlite3_index_info *, int, int);
int sqlite3_vtab_in_first(sqlite3_value *, sqlite3_value **);
int sqlite3_vtab_in_next(sqlite3_value *, sqlite3_value **);
int sqlite3_vtab_rhs_value(sqlite3_index_info *, int, sqlite3_value **);
i64 sqlite3_total_changes64(sqlite3 *);
void *sqlite3_malloc64(u64);
void sqlite3_free(void *);
char *sqlite3_mprintf(const char *, ...);
