// The virtual table "component": connecting SQLite to a table of the store, and its writes.
#include "search.h"

// Go has read the definition already, and has bound a table to the name.
static int connect_table(sqlite3 *db, void *store, int argc, const char *const *argv, sqlite3_vtab **vtab, char **error) {
  tb_store *s = store;
  tb_table *t = 0;
  for (i64 i = 0; i < tb_table_count(s); i++)
    if (tb_tables(s)[i]->bound && !sqlite3_stricmp(tb_tables(s)[i]->name, argv[2])) t = tb_tables(s)[i];
  if (!t) {
    *error = sqlite3_mprintf("the definition of component %s cannot be read", argv[2]);
    return SQLITE_ERROR;
  }
  int rc = sqlite3_declare_vtab(db, t->declaration);
  if (!rc) rc = sqlite3_vtab_config(db, SQLITE_VTAB_CONSTRAINT_SUPPORT, 1);
  if (!rc) rc = sqlite3_vtab_config(db, SQLITE_VTAB_INNOCUOUS);
  tb_vtab *v = rc ? 0 : calloc(1, sizeof *v);
  if (!v) return rc ? rc : SQLITE_NOMEM;
  v->table = t;
  t->pins++;
  *vtab = &v->base;
  return SQLITE_OK;
}

// If the two were one function, SQLite would also offer a table by the module's own name.
static int create_table(sqlite3 *db, void *store, int argc, const char *const *argv, sqlite3_vtab **vtab, char **error) {
  return argc > 2 ? connect_table(db, store, argc, argv, vtab, error) : SQLITE_ERROR;
}

static int disconnect_table(sqlite3_vtab *vtab) {
  ((tb_vtab *)vtab)->table->pins--;
  free(vtab);
  return SQLITE_OK;
}

// A dropped table is an empty one, so a rollback brings it back as it does any rows.
static int drop_table(sqlite3_vtab *vtab) {
  int rc = tb_clear(((tb_vtab *)vtab)->table);
  return rc ? rc : disconnect_table(vtab);
}

// SQLite passes the old rowid, which is NULL for an insert. Unless the row is deleted, the new one follows, and then every column.
static int write_row(sqlite3_vtab *vtab, int argc, sqlite3_value **argv, i64 *inserted) {
  enum { OLD_ROWID, NEW_ROWID, ENTITY_ID, FIRST_COLUMN };
  tb_table *t = ((tb_vtab *)vtab)->table;
  tb_store *s = t->store;
  tb_cell cells[TB_MAX_COLUMNS];
  for (int i = FIRST_COLUMN; i < argc; i++) cells[i - FIRST_COLUMN] = tb_number(argv[i]);
  int rc, on_conflict = sqlite3_vtab_on_conflict(s->conn->db);
  if (argc == 1) {
    rc = tb_doom_row(t, sqlite3_value_int64(argv[OLD_ROWID]));
  } else if (tb_remove_doomed(s)) {
    rc = SQLITE_NOMEM;
  } else if (sqlite3_value_type(argv[OLD_ROWID]) != SQLITE_NULL) {
    rc = tb_update(t, sqlite3_value_int64(argv[OLD_ROWID]), cells, on_conflict);  // the guard lets no id change
  } else {
    int key = sqlite3_value_type(argv[ENTITY_ID]) == SQLITE_NULL ? NEW_ROWID : ENTITY_ID;
    rc = tb_insert(t, tb_number(argv[key]), cells, on_conflict, inserted);
  }
  if (rc) {
    sqlite3_free(vtab->error);
    vtab->error = s->error;
    s->error = 0;
  }
  return rc;
}

#define READING                                                                                                                  \
  .version = 1, .create = create_table, .connect = connect_table, .disconnect = disconnect_table, .best_index = tb_plan,         \
  .open = tb_open_cursor, .close = tb_close_cursor, .filter = tb_filter, .next = tb_next, .eof = tb_eof, .column = tb_cursor_column, \
  .rowid = tb_cursor_id

// Only the store's own connection can write.
int tb_add_module(tb_store *s, tb_conn *conn) {
  static const sqlite3_module own = {READING, .destroy = drop_table, .update = write_row}, shown = {READING};
  return sqlite3_create_module(conn->db, "component", conn == s->conn ? &own : &shown, s);
}
