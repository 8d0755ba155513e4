// The part of SQLite's stable C interface that the shim uses. go-sqlite3
// compiles the library, but cgo cannot include another module's header.
#pragma once

typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;
typedef struct sqlite3_context sqlite3_context;
typedef struct sqlite3_value sqlite3_value;
typedef long long i64;
typedef unsigned long long u64;

enum {
  SQLITE_OK = 0, SQLITE_ERROR = 1, SQLITE_DENY = 1, SQLITE_NOMEM = 7, SQLITE_INTERRUPT = 9, SQLITE_IOERR = 10, SQLITE_NOTFOUND = 12,
  SQLITE_CANTOPEN = 14, SQLITE_ROW = 100, SQLITE_DONE = 101, SQLITE_IOERR_SHORT_READ = 522,
  SQLITE_INTEGER = 1, SQLITE_FLOAT = 2, SQLITE_TEXT = 3, SQLITE_BLOB = 4, SQLITE_NULL = 5,
  SQLITE_UTF8 = 1, SQLITE_DETERMINISTIC = 0x800, SQLITE_DIRECTONLY = 0x80000, SQLITE_INNOCUOUS = 0x200000,
  SQLITE_OPEN_READONLY = 1, SQLITE_OPEN_READWRITE = 2, SQLITE_OPEN_CREATE = 4, SQLITE_OPEN_MAIN_DB = 0x100, SQLITE_OPEN_NOMUTEX = 0x8000,
  SQLITE_DELETE = 9, SQLITE_PRAGMA = 19, SQLITE_ATTACH = 24,
  SQLITE_LIMIT_LENGTH = 0, SQLITE_LIMIT_ATTACHED = 7, SQLITE_LIMIT_LIKE_PATTERN_LENGTH = 8,
  SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER = 1004, SQLITE_DBCONFIG_ENABLE_QPSG = 1007, SQLITE_DBCONFIG_DEFENSIVE = 1010,
  SQLITE_FCNTL_FILE_POINTER = 7, SQLITE_DBSTATUS_DEFERRED_FKS = 10,
};
#define SQLITE_TRANSIENT ((void (*)(void *))-1)

typedef struct sqlite3_file { const struct sqlite3_io_methods *methods; } sqlite3_file;

typedef struct sqlite3_io_methods {
  int version;
  int (*close)(sqlite3_file *);
  int (*read)(sqlite3_file *, void *, int, i64);
  int (*write)(sqlite3_file *, const void *, int, i64);
  int (*truncate)(sqlite3_file *, i64);
  int (*sync)(sqlite3_file *, int);
  int (*size)(sqlite3_file *, i64 *);
  int (*lock)(sqlite3_file *, int);
  int (*unlock)(sqlite3_file *, int);
  int (*reserved)(sqlite3_file *, int *);
  int (*control)(sqlite3_file *, int, void *);
  int (*sector_size)(sqlite3_file *);
  int (*characteristics)(sqlite3_file *);
} sqlite3_io_methods;

typedef struct sqlite3_vfs {
  int version, file_size, max_path;
  struct sqlite3_vfs *next;
  const char *name;
  void *data;
  int (*open)(struct sqlite3_vfs *, const char *, sqlite3_file *, int, int *);
  int (*remove)(struct sqlite3_vfs *, const char *, int);
  int (*access)(struct sqlite3_vfs *, const char *, int, int *);
  int (*full_path)(struct sqlite3_vfs *, const char *, int, char *);
  void *dl_open, *dl_error, *dl_sym, *dl_close;
  int (*randomness)(struct sqlite3_vfs *, int, char *);
  int (*sleep)(struct sqlite3_vfs *, int);
  int (*current_time)(struct sqlite3_vfs *, double *);
  int (*last_error)(struct sqlite3_vfs *, int, char *);
} sqlite3_vfs;

typedef void sql_function(sqlite3_context *, int, sqlite3_value **);

int sqlite3_vfs_register(sqlite3_vfs *, int);
int sqlite3_open_v2(const char *, sqlite3 **, int, const char *);
int sqlite3_close_v2(sqlite3 *);
int sqlite3_db_config(sqlite3 *, int, ...);
int sqlite3_db_status(sqlite3 *, int, int *, int *, int);
int sqlite3_limit(sqlite3 *, int, int);
int sqlite3_file_control(sqlite3 *, const char *, int, void *);
int sqlite3_drop_modules(sqlite3 *, const char **);
int sqlite3_db_cacheflush(sqlite3 *);
int sqlite3_get_autocommit(sqlite3 *);
i64 sqlite3_memory_used(void);
i64 sqlite3_hard_heap_limit64(i64);
i64 sqlite3_changes64(sqlite3 *);
i64 sqlite3_last_insert_rowid(sqlite3 *);
void sqlite3_set_last_insert_rowid(sqlite3 *, i64);
const char *sqlite3_errmsg(sqlite3 *);
int sqlite3_error_offset(sqlite3 *);
int sqlite3_stricmp(const char *, const char *);
int sqlite3_strnicmp(const char *, const char *, int);
void sqlite3_progress_handler(sqlite3 *, int, int (*)(void *), void *);
void *sqlite3_update_hook(sqlite3 *, void (*)(void *, int, const char *, const char *, i64), void *);
int sqlite3_set_authorizer(sqlite3 *, int (*)(void *, int, const char *, const char *, const char *, const char *), void *);

int sqlite3_prepare_v2(sqlite3 *, const char *, int, sqlite3_stmt **, const char **);
int sqlite3_prepare_v3(sqlite3 *, const char *, int, unsigned, sqlite3_stmt **, const char **);
int sqlite3_step(sqlite3_stmt *);
int sqlite3_reset(sqlite3_stmt *);
int sqlite3_finalize(sqlite3_stmt *);
int sqlite3_stmt_readonly(sqlite3_stmt *);
int sqlite3_bind_parameter_count(sqlite3_stmt *);
const char *sqlite3_bind_parameter_name(sqlite3_stmt *, int);
int sqlite3_bind_null(sqlite3_stmt *, int);
int sqlite3_bind_int64(sqlite3_stmt *, int, i64);
int sqlite3_bind_double(sqlite3_stmt *, int, double);
int sqlite3_bind_text(sqlite3_stmt *, int, const char *, int, void (*)(void *));
int sqlite3_bind_blob(sqlite3_stmt *, int, const void *, int, void (*)(void *));
int sqlite3_bind_value(sqlite3_stmt *, int, const sqlite3_value *);
int sqlite3_column_count(sqlite3_stmt *);
const char *sqlite3_column_name(sqlite3_stmt *, int);
sqlite3_value *sqlite3_column_value(sqlite3_stmt *, int);

int sqlite3_create_function(sqlite3 *, const char *, int, int, void *, sql_function *, sql_function *, void (*)(sqlite3_context *));
void *sqlite3_user_data(sqlite3_context *);
int sqlite3_value_type(sqlite3_value *);
int sqlite3_value_numeric_type(sqlite3_value *);
i64 sqlite3_value_int64(sqlite3_value *);
double sqlite3_value_double(sqlite3_value *);
const void *sqlite3_value_blob(sqlite3_value *);
int sqlite3_value_bytes(sqlite3_value *);
void sqlite3_result_int64(sqlite3_context *, i64);
void sqlite3_result_double(sqlite3_context *, double);
void sqlite3_result_text(sqlite3_context *, const char *, int, void (*)(void *));
void sqlite3_result_blob(sqlite3_context *, const void *, int, void (*)(void *));
void sqlite3_result_value(sqlite3_context *, sqlite3_value *);
void sqlite3_result_error(sqlite3_context *, const char *, int);
void sqlite3_result_error_toobig(sqlite3_context *);
void sqlite3_result_error_code(sqlite3_context *, int);
void sqlite3_result_error_nomem(sqlite3_context *);
void sqlite3_free(void *);
char *sqlite3_mprintf(const char *, ...);

// Virtual tables.

enum {
  SQLITE_CONSTRAINT = 19, SQLITE_VTAB_INNOCUOUS = 2, SQLITE_PREPARE_NO_VTAB = 4,
  SQLITE_INDEX_CONSTRAINT_EQ = 2, SQLITE_INDEX_CONSTRAINT_GT = 4, SQLITE_INDEX_CONSTRAINT_LE = 8,
  SQLITE_INDEX_CONSTRAINT_LT = 16, SQLITE_INDEX_CONSTRAINT_GE = 32,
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
