// Keeping components in step with the table entity, as a foreign key would. SQLite allows a virtual table none.
#include "columns.h"

static int remove_everywhere(tb_store *s, i64 id) {
  int rc = SQLITE_OK;
  for (i64 i = 0; !rc && i < tb_table_count(s); i++) rc = tb_doom_row(tb_tables(s)[i], id);
  return rc;
}

// SQLite does not report a row that REPLACE deletes. But an entity that is just inserted has no components,
// so any under its id are those of the one that it replaced.
static void on_write(void *store, int op, const char *table, i64 id) {
  tb_store *s = store;
  if (s->conn->keys_off) return;
  if ((op == SQLITE_DELETE || op == SQLITE_INSERT) && tb_table_count(s) && !strcmp(table, "entity") && remove_everywhere(s, id)) s->broken = 1;
}

int tb_entity_exists(tb_store *s, i64 id, int *exists) {
  int rc = SQLITE_OK;
  if (!s->find_entity) rc = sqlite3_prepare_v2(s->conn->db, "SELECT 1 FROM main.entity WHERE id = ?", -1, &s->find_entity, 0);
  if (rc) return rc;
  sqlite3_bind_int64(s->find_entity, 1, id);
  *exists = sqlite3_step(s->find_entity) == SQLITE_ROW;
  return sqlite3_reset(s->find_entity);
}

// tickbase_renumbered(old, new) is called when an entity's id has changed. The new one may have replaced another entity.
static void renumbered(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_store *s = sqlite3_user_data(ctx);
  if (s->conn->keys_off) return;
  tb_remove_doomed(s);  // a failure shows when the statement ends
  for (i64 i = 0; i < tb_table_count(s); i++) {
    if (tb_find(tb_tables(s)[i], sqlite3_value_int64(argv[0])) < 0) continue;
    sqlite3_result_error(ctx, "FOREIGN KEY constraint failed", -1);
    return;
  }
  if (remove_everywhere(s, sqlite3_value_int64(argv[1]))) sqlite3_result_error_nomem(ctx);
}

// tickbase_doubt(id) is called for an entity that is in the way of another, in a unique index.
static void doubt(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_store *s = sqlite3_user_data(ctx);
  i64 id = sqlite3_value_int64(argv[0]);
  if (!s->conn->keys_off && tb_append(&s->doubted, &id, sizeof id)) sqlite3_result_error_nomem(ctx);
}

// tb_finish_statement removes the doomed rows, and those of the doubted entities that are gone.
int tb_finish_statement(tb_store *s) {
  int rc = SQLITE_OK;
  for (i64 i = 0; !rc && i < s->doubted.size / (i64)sizeof(i64); i++) {
    i64 id = ((i64 *)s->doubted.data)[i];
    int exists;
    rc = tb_entity_exists(s, id, &exists);
    if (!rc && !exists) rc = remove_everywhere(s, id);
  }
  tb_release(&s->doubted);
  return rc ? rc : tb_remove_doomed(s);
}

int tb_watch_entities(tb_store *s) {
  s->conn->on_write = on_write;
  s->conn->watcher = s;
  int rc = sqlite3_create_function(s->conn->db, "tickbase_renumbered", 2, SQLITE_UTF8, s, renumbered, 0, 0);
  return rc ? rc : sqlite3_create_function(s->conn->db, "tickbase_doubt", 1, SQLITE_UTF8, s, doubt, 0, 0);
}
