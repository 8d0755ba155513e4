// Making and freeing a connection's store and its tables.
#include "search.h"

tb_store *tb_attach(tb_conn *conn) {
  tb_store *s = calloc(1, sizeof *s);
  if (!s) return 0;
  s->conn = conn;
  s->changes_total = -1;
  if (tb_add_module(s, conn) || tb_add_journal(s) || tb_watch_entities(s)) {
    free(s);
    return 0;
  }
  return s;
}

// Call this before the connection closes, and tb_free_store after: closing still calls the virtual tables.
void tb_detach(tb_store *s) {
  sqlite3_finalize(s->touch_journal);
  sqlite3_finalize(s->find_entity);
}

void tb_free_store(tb_store *s) {
  tb_forget(&s->journal);
  tb_forget(&s->past);
  while (tb_table_count(s)) tb_free_table(tb_tables(s)[0]);
  tb_trim_spares(s, 1);
  tb_release(&s->tables);
  tb_release(&s->marks);
  tb_release(&s->collected);
  tb_release(&s->doubted);
  sqlite3_free(s->error);
  free(s);
}

// Go fills in the definition.
tb_table *tb_new_table(tb_store *s) {
  tb_table *t = calloc(1, sizeof *t);
  if (!t || tb_append(&s->tables, &t, sizeof t)) {
    free(t);
    return 0;
  }
  t->store = s;
  return t;
}

void tb_free_table(tb_table *t) {
  tb_store *s = t->store;
  tb_table **place = tb_tables(s);
  while (*place != t) place++;
  *place = tb_tables(s)[tb_table_count(s) - 1];
  s->tables.size -= sizeof t;

  for (i64 i = 0; i < tb_chunk_count(t); i++) tb_drop_chunk(t, tb_entries(t)[i].chunk);
  for (int i = 0; i < TB_GRIDS; i++) tb_drop_index(&t->indexes[i]);
  for (int i = 0; i < t->column_count; i++) {
    free(t->columns[i].name);
    free(t->columns[i].type);
  }
  tb_release(&t->doomed);
  tb_release(&t->entries);
  free(t->name);
  free(t->declaration);
  free(t);
}

// The message is from sqlite3_mprintf. Whoever reports the code takes it from the store.
int tb_fail(tb_store *s, int code, char *message) {
  sqlite3_free(s->error);
  s->error = message;
  return code;
}
