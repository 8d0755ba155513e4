// Reading and writing many rows with one call from Go.
#include "columns.h"

static char *run_of(const tb_edit *edits, tb_span span, int lane, int width, int drafts) {
  return (char *)tb_values(drafts ? edits[span.piece].draft : edits[span.piece].base, lane) + span.first * width;
}

// This copies the runs of a lane in many small chunks to room, or back from it. They lie all over memory.
void tb_copy_runs(uintptr_t edits, const tb_span *spans, int count, int lane, int width, char *room, int drafts, int back) {
  enum { CACHE_LINE = 64, FIRST_BYTES = 512 };
  for (int i = -TB_AHEAD; i < count; i++) {
    if (i + TB_AHEAD < count) {
      char *later = run_of((tb_edit *)edits, spans[i + TB_AHEAD], lane, width, drafts);
      for (int at = 0; at < FIRST_BYTES && at < spans[i + TB_AHEAD].count * width + CACHE_LINE; at += CACHE_LINE) __builtin_prefetch(later + at);
    }
    if (i < 0) continue;
    char *run = run_of((tb_edit *)edits, spans[i], lane, width, drafts);
    memcpy(back ? run : room, back ? room : run, spans[i].count * width);
    room += spans[i].count * width;
  }
}

// merge writes what a draft changed onto rows that have been changed in other ways since it began.
static int merge(tb_table *t, tb_edit edit) {
  tb_cell cells[TB_MAX_COLUMNS];
  int rc = SQLITE_OK;
  for (int row = 0; !rc && row < edit.base->rows; row++) {
    for (int i = 0; i < t->column_count; i++) {
      tb_cell old = tb_get(edit.base, &t->columns[i], row);
      cells[i] = tb_get(edit.draft, &t->columns[i], row);
      if (cells[i].kind == old.kind && cells[i].bits == old.bits) cells[i].kind = TB_KEEP;
    }
    rc = tb_update(t, tb_id(edit.base, row), cells, SQLITE_ABORT);
  }
  return rc;
}

// This takes each draft that it uses out of its edit. It can fail only for want of memory.
int tb_install(tb_table *t, uintptr_t edits, i64 count) {
  int rc = SQLITE_OK;
  for (tb_edit *e = (tb_edit *)edits; !rc && e < (tb_edit *)edits + count; e++) {
    if (!e->draft) continue;
    if (tb_chunk_of(t, e->base->key) == e->base) {
      rc = tb_replace(t, e->base->key, e->draft);
      e->draft = 0;
    } else {
      rc = merge(t, *e);
    }
  }
  return rc;
}

// This ends a pass. If that held its tables, it lets go of them.
void tb_drop_edits(tb_table *t, uintptr_t edits, i64 count, int held) {
  for (tb_edit *e = (tb_edit *)edits; e < (tb_edit *)edits + count; e++) {
    tb_drop_chunk(t, e->draft);
    if (held) tb_drop_chunk(t, e->base);
  }
  t->pins -= held;
}

// sources says, for each column, which cell of a row it gets; 0 for none.
static int put_row(tb_table *t, const tb_cell *row, const int32_t *sources, int adding, int on_conflict) {
  tb_cell cells[TB_MAX_COLUMNS];
  i64 id = row->bits;
  int inserting = adding && tb_find(t, id) < 0;
  for (int i = 0; i < t->column_count; i++) cells[i] = sources[i] ? row[sources[i]] : (tb_cell){.kind = inserting ? SQLITE_NULL : TB_KEEP};
  if (!inserting) return tb_update(t, id, cells, on_conflict);
  int rc = tb_insert(t, *row, cells, on_conflict, &id);
  if (!rc) sqlite3_set_last_insert_rowid(t->store->conn->db, id);
  return rc;
}

// This inserts a row that starts with its id, or overwrites the columns that it has.
int tb_add(tb_table *t, const tb_cell *row, const int32_t *sources) {
  int rc = tb_in_transaction(t->store);
  return rc ? rc : put_row(t, row, sources, 1, SQLITE_REPLACE);
}

static int update_rows(tb_table *t, const tb_cell *rows, i64 count, i64 width, const int32_t *sources, int on_conflict, i64 *changes) {
  tb_store *s = t->store;
  int several = count > 1;  // one row is checked before it is written, and needs no way back
  int rc = several ? tb_begin_statement(s) : tb_in_transaction(s);
  if (rc) return rc;
  for (const tb_cell *row = rows; !rc && row < rows + count * width; row += width) {
    if (row->kind == TB_KEEP) continue;
    rc = put_row(t, row, sources, 0, on_conflict);
    *changes += !rc;
    if (rc == SQLITE_CONSTRAINT && on_conflict == SQLITE_IGNORE) rc = tb_fail(s, SQLITE_OK, 0);
  }
  return several ? tb_end_statement(s, rc) : rc;
}

// Each row starts with its id, or with TB_KEEP if it is to be passed over. It is all or nothing.
int tb_update_rows(tb_table *t, const tb_cell *rows, i64 count, i64 width, const int32_t *sources) {
  i64 changes = 0;
  return update_rows(t, rows, count, width, sources, SQLITE_ABORT, &changes);
}

// A collected row's first cell has its place in the result as its size.
static int by_id_and_place(const void *a, const void *b) {
  const tb_cell *x = a, *y = b;
  if (x->bits != y->bits) return (i64)x->bits < (i64)y->bits ? -1 : 1;
  return x->size < y->size ? -1 : 1;
}

// put_in_order sorts rows by id. Of those that share one, the last counts, as in an ordinary table.
static void put_in_order(tb_cell *rows, i64 count, i64 width) {
  i64 rising = 1;
  while (rising < count && (i64)rows[(rising - 1) * width].bits < (i64)rows[rising * width].bits) rising++;
  if (rising >= count) return;
  qsort(rows, count, width * sizeof *rows, by_id_and_place);
  for (i64 i = 1; i < count; i++)
    if (rows[(i - 1) * width].bits == rows[i * width].bits) rows[(i - 1) * width].kind = TB_KEEP;
}

// This runs an UPDATE as a query of the id and the new values. SQLite would put those through a temporary table.
int tb_update_from(tb_table *t, sqlite3_stmt *query, const int32_t *sources, int on_conflict) {
  tb_buffer *collected = &t->store->collected;
  i64 width = sqlite3_column_count(query), count = 0, changes = 0;
  int rc;
  t->store->conn->saw_clock = 0;
  while ((rc = sqlite3_step(query)) == SQLITE_ROW) {
    if (tb_reserve(collected, (count + 1) * width * sizeof(tb_cell))) rc = SQLITE_NOMEM;
    if (count * width * (i64)sizeof(tb_cell) > TB_MAX_UPDATE_BYTES) rc = TB_TOO_MANY_ROWS;
    if (rc != SQLITE_ROW) break;
    tb_cell *row = (tb_cell *)collected->data + count * width;
    for (int i = 0; i < width; i++) row[i] = tb_number(sqlite3_column_value(query, i));
    row->size = count;
    if (row->kind == SQLITE_INTEGER) count++;  // an aggregate over no rows has no id
  }
  sqlite3_reset(query);
  if (rc != SQLITE_DONE) {
    rc = tb_fail(t->store, t->store->conn->saw_clock ? TB_READ_CLOCK : rc, sqlite3_mprintf("%s", sqlite3_errmsg(t->store->conn->db)));
  } else {
    put_in_order((tb_cell *)collected->data, count, width);
    rc = update_rows(t, (tb_cell *)collected->data, count, width, sources, on_conflict, &changes);
  }
  if (collected->capacity > TB_KEPT_UPDATE_BYTES) tb_release(collected);
  int counted = tb_set_changes(t->store, rc ? 0 : changes);
  return rc ? rc : counted;
}
