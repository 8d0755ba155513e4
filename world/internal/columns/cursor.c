// Going through the rows within some bounds, in order of id, a batch at a time.
#include "search.h"

// Batches start small, since a query may want only its first row.
enum { FIRST_BATCH = 32, LARGEST_BATCH = 1024 };

typedef struct {
  sqlite3_vtab_cursor base;
  tb_table *table;
  tb_bounds bounds;
  int descending;
  tb_search search;  // that a grid could answer, if wants_grid
  int wants_grid;

  i64 low, high;  // the ids that no batch has covered yet
  int covered;    // there are none
  int batch_size;
  tb_buffer batch;  // places, in order
  i64 taken;        // of those
  i64 version;      // of the table, when they were found

  int ended;
  i64 id;
  const tb_chunk *chunk;
  int row;
} cursor;

int tb_open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **out) {
  cursor *c = malloc(sizeof *c);
  if (!c) return SQLITE_NOMEM;
  c->table = ((tb_vtab *)vtab)->table;
  c->batch = (tb_buffer){0};
  c->ended = 1;
  *out = &c->base;
  return SQLITE_OK;
}

int tb_close_cursor(sqlite3_vtab_cursor *base) {
  tb_release(&((cursor *)base)->batch);
  free(base);
  return SQLITE_OK;
}

// rows_below counts a chunk's rows with a lower id.
static int rows_below(const tb_chunk *chunk, i64 id) {
  i64 key = id >> TB_CHUNK_BITS;
  return key < chunk->key ? 0 : key > chunk->key ? chunk->rows : tb_seek_row(chunk, tb_row_at(id));
}

// pass notes that all ids up to this one, in the cursor's direction, are covered.
static void pass(cursor *c, i64 id) {
  c->covered = c->descending ? id <= c->low : id >= c->high;
  if (c->covered) return;
  if (c->descending) c->high = id - 1;
  else c->low = id + 1;
}

// scan makes the next batch, which may be empty, from one chunk.
static int scan(cursor *c) {
  tb_table *t = c->table;
  tb_conn *conn = t->store->conn;
  if (conn->steps_left < 0 || tb_stopping(conn)) return SQLITE_INTERRUPT;
  if (tb_reserve(&c->batch, c->batch_size * sizeof(tb_place))) return SQLITE_NOMEM;
  c->batch.size = c->taken = 0;
  i64 at = c->descending ? tb_seek_chunk(t, (c->high >> TB_CHUNK_BITS) + 1) - 1 : tb_seek_chunk(t, c->low >> TB_CHUNK_BITS);
  if (at < 0 || at == tb_chunk_count(t)) {
    c->covered = 1;
    return SQLITE_OK;
  }
  const tb_chunk *chunk = tb_entries(t)[at].chunk;
  int from = rows_below(chunk, c->low), to = c->high == INT64_MAX ? chunk->rows : rows_below(chunk, c->high + 1);
  if (to - from <= c->batch_size) {
    pass(c, chunk->key * TB_CHUNK_ROWS + (c->descending ? 0 : TB_CHUNK_ROWS - 1));
  } else {
    if (c->descending) from = to - c->batch_size;
    else to = from + c->batch_size;
    pass(c, tb_id(chunk, c->descending ? from : to - 1));
  }
  if (c->batch_size < LARGEST_BATCH) c->batch_size *= 2;

  tb_place *places = (tb_place *)c->batch.data;
  int count = to - from;
  for (int i = 0; i < count; i++) places[i] = at * TB_CHUNK_ROWS + from + i;
  for (int i = 0; i < c->bounds.count; i++) count = tb_keep_within(t, &c->bounds.columns[i], chunk, places, count);
  c->batch.size = count * sizeof(tb_place);

  conn->steps_left -= 1 + (to - from) / TB_ROWS_PER_STEP;
  if (c->wants_grid) tb_blame_scan(t, &c->search, to - from, c->bounds.list_column ? 0 : count);
  return SQLITE_OK;
}

static void stand_on(cursor *c, tb_place place) {
  c->chunk = tb_chunk_at(c->table, place);
  c->row = tb_row_at(place);
  c->id = tb_id(c->chunk, c->row);
}

static int advance(cursor *c) {
  while (c->taken * (i64)sizeof(tb_place) == c->batch.size) {
    c->ended = c->covered;
    int rc = c->ended ? SQLITE_OK : scan(c);
    if (rc || c->ended) return rc;
  }
  i64 count = c->batch.size / sizeof(tb_place), n = c->taken++;
  stand_on(c, ((tb_place *)c->batch.data)[c->descending ? count - 1 - n : n]);
  return SQLITE_OK;
}

static void start(cursor *c) {
  c->low = c->bounds.ids.low;
  c->high = c->bounds.ids.high;
  c->covered = 0;
  c->batch_size = FIRST_BATCH;
  c->batch.size = c->taken = 0;
  c->version = c->table->version;
}

// search_grid makes a batch of all the rows. It is false if a scan must find them.
static int search_grid(cursor *c, const tb_bounds *bounds) {
  c->wants_grid = tb_plan_search(c->table, bounds, &c->search);
  return c->wants_grid && tb_search_index(c->table, &c->search, bounds, &c->batch);
}

static int search_grid_for_list(cursor *c) {
  sqlite3_value *value;
  int rc = sqlite3_vtab_in_first(c->bounds.list, &value);
  for (; rc == SQLITE_OK && value; rc = sqlite3_vtab_in_next(c->bounds.list, &value)) {
    tb_bounds bounds = c->bounds;
    if (tb_bind_to_value(c->table, bounds.list_column, value, &bounds) && !search_grid(c, &bounds)) return 0;
  }
  c->batch.size = tb_sort_distinct((i64 *)c->batch.data, c->batch.size / sizeof(tb_place)) * sizeof(tb_place);
  return rc == SQLITE_OK || rc == SQLITE_DONE;
}

int tb_filter(sqlite3_vtab_cursor *base, int number, const char *plan, int argc, sqlite3_value **argv) {
  cursor *c = (cursor *)base;
  int rc = tb_remove_doomed(c->table->store);
  if (rc) return rc;
  c->wants_grid = 0;
  c->descending = number == TB_DESCENDING;
  c->ended = !tb_make_bounds(c->table, plan, argc, argv, &c->bounds);
  if (c->ended) return SQLITE_OK;
  start(c);
  if (c->low == c->high && c->bounds.count == 0) {
    tb_place place = tb_find(c->table, c->low);
    c->covered = 1;
    c->ended = place < 0;
    if (!c->ended) stand_on(c, place);
    return SQLITE_OK;
  }
  c->covered = c->low != c->high && (c->bounds.list_column ? search_grid_for_list(c) : search_grid(c, &c->bounds));
  if (!c->covered) c->batch.size = 0;
  return advance(c);
}

int tb_next(sqlite3_vtab_cursor *base) {
  cursor *c = (cursor *)base;
  if (c->version != c->table->version) {  // a trigger has changed the table, and the places mean nothing now
    int rc = tb_remove_doomed(c->table->store);
    if (rc) return rc;
    start(c);
    pass(c, c->id);
  }
  return advance(c);
}

int tb_eof(sqlite3_vtab_cursor *base) { return ((cursor *)base)->ended; }

int tb_cursor_id(sqlite3_vtab_cursor *base, i64 *id) {
  *id = ((cursor *)base)->id;
  return SQLITE_OK;
}

int tb_cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *ctx, int column) {
  cursor *c = (cursor *)base;
  if (column == 0) {
    sqlite3_result_int64(ctx, c->id);
    return SQLITE_OK;
  }
  if (c->version != c->table->version) {
    int rc = tb_remove_doomed(c->table->store);
    tb_place place = tb_find(c->table, c->id);
    if (rc || place < 0) return rc;
    stand_on(c, place);
  }
  tb_cell cell = tb_get(c->chunk, &c->table->columns[column - 1], c->row);
  if (cell.kind == SQLITE_FLOAT) sqlite3_result_double(ctx, tb_double(cell.bits));
  if (cell.kind == SQLITE_INTEGER) sqlite3_result_int64(ctx, cell.bits);
  return SQLITE_OK;
}
