// Opening a world's connection, and the hooks that watch it.
#include "shim.h"

// SQLite interrupts the statement when this returns true. sqlite3_interrupt would not do:
// it lasts while an R*Tree keeps its blob open, and so fails the ROLLBACK too.
static int on_progress(void *conn) {
  tb_conn *c = conn;
  c->steps_left -= TB_STEPS_PER_CHECK;
  return c->steps_left < 0 || tb_stopping(c);
}

static void on_update(void *conn, int op, const char *db, const char *table, i64 rowid) {
  tb_conn *c = conn;
  // Once a table holds the highest rowid, SQLite picks new ones at random.
  if (rowid == INT64_MAX && op != SQLITE_DELETE) c->saw_last_rowid = 1;
  if (c->on_write) c->on_write(c->watcher, op, table, rowid);
}

// Lists what a statement touches, for Go to judge. Pragmas cannot wait for
// that: they act while being prepared. Only reading the page size is let through,
// since an R*Tree does it.
static int on_access(void *conn, int action, const char *first, const char *second, const char *db, const char *within) {
  tb_conn *c = conn;
  if (c->listing) {
    char code = action;
    const char *texts[] = {first, second, db, within && !*within ? "\"\"" : within};  // a trigger's name can be empty
    if (tb_append(&c->accesses, &code, 1)) return SQLITE_DENY;
    for (int i = 0; i < 4; i++) {
      const char *text = texts[i] ? texts[i] : "";
      if (tb_append(&c->accesses, text, strlen(text) + 1)) return SQLITE_DENY;
    }
  }
  if (action == SQLITE_PRAGMA && !c->trusted && (second || sqlite3_stricmp(first, "page_size"))) return SQLITE_DENY;
  return action == SQLITE_ATTACH && !c->trusted ? SQLITE_DENY : SQLITE_OK;
}

int tb_open(tb_conn *c, tb_conn *owner) {
  static const char *kept_modules[] = {"rtree", "rtree_i32", "json_each", "json_tree", 0};
  int beside = owner != c;
  c->owner = owner;
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  int rc = sqlite3_open_v2(beside ? TB_SHOWN_NAME : "world", &c->db, flags, "tickbase");
  if (rc) return rc;
  sqlite3_limit(c->db, SQLITE_LIMIT_LENGTH, TB_MAX_VALUE_BYTES);
  sqlite3_limit(c->db, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, TB_MAX_PATTERN_BYTES);
  sqlite3_limit(c->db, SQLITE_LIMIT_ATTACHED, beside);
  sqlite3_progress_handler(c->db, TB_STEPS_PER_CHECK, on_progress, owner);
  if (!beside) sqlite3_update_hook(c->db, on_update, c);
  rc = sqlite3_file_control(c->db, "main", SQLITE_FCNTL_FILE_POINTER, &c->file);
  if (!rc && beside) c->file->shown = owner->file;
  if (!rc) rc = sqlite3_db_config(c->db, SQLITE_DBCONFIG_DEFENSIVE, 1, (int *)0);
  if (!rc) rc = sqlite3_db_config(c->db, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, (int *)0);
  // A plan, and so a row order, must not depend on which values were bound before.
  if (!rc) rc = sqlite3_db_config(c->db, SQLITE_DBCONFIG_ENABLE_QPSG, 1, (int *)0);
  if (!rc) rc = sqlite3_drop_modules(c->db, kept_modules);
  if (!rc) rc = sqlite3_set_authorizer(c->db, on_access, c);
  if (!rc) rc = tb_add_print(c);
  if (!rc) rc = tb_add_feed_functions(c);
  if (!rc) rc = tb_add_tick_functions(c);
  if (!rc) rc = tb_add_checked_functions(c);
  if (!rc) rc = tb_add_maths_functions(c);
  if (!rc) rc = tb_add_series(c);
  return rc;
}

tb_file *tb_local_file(tb_conn *c) {
  tb_file *f = 0;
  sqlite3_file_control(c->db, "local", SQLITE_FCNTL_FILE_POINTER, &f);
  return f;
}

void tb_close(tb_conn *c) {
  for (int i = 0; i < TB_CHECKED_FUNCTIONS; i++) sqlite3_finalize(c->checked[i].stmt);
  sqlite3_finalize(c->no_change);
  sqlite3_close_v2(c->plain);
  sqlite3_close_v2(c->db);
  tb_release(&c->accesses);
  tb_release(&c->printed);
  free(c);
}

// changes() has no setter, so a statement that changes nothing resets it.
void tb_forget_last_write(tb_conn *c) {
  sqlite3_set_last_insert_rowid(c->db, 0);
  if (sqlite3_changes64(c->db) == 0) return;
  if (!c->no_change) sqlite3_prepare_v2(c->db, "DELETE FROM held WHERE 0", -1, &c->no_change, 0);
  sqlite3_step(c->no_change);
  sqlite3_reset(c->no_change);
}
