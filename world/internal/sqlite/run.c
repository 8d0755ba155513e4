// Running statements in bulk: one call from Go moves any number of rows.
#include "shim.h"

static int bind(sqlite3_stmt *s, int at, tb_cell cell, const char *bytes) {
  switch (cell.kind) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(s, at, cell.bits);
    case SQLITE_FLOAT: return sqlite3_bind_double(s, at, tb_double(cell.bits));
    case SQLITE_TEXT: return sqlite3_bind_text(s, at, cell.size ? bytes + cell.bits : "", cell.size, SQLITE_TRANSIENT);
    case SQLITE_BLOB: return sqlite3_bind_blob(s, at, cell.size ? bytes + cell.bits : "", cell.size, SQLITE_TRANSIENT);
  }
  return sqlite3_bind_null(s, at);
}

int tb_bind(sqlite3_stmt *s, const tb_cell *args, int argc, const char *bytes) {
  int rc = SQLITE_OK;
  for (int i = 0; i < argc && !rc; i++) rc = bind(s, i + 1, args[i], bytes);
  return rc;
}

static int collect(sqlite3_stmt *s, tb_rows *out, i64 max_bytes) {
  int width = sqlite3_column_count(s);
  i64 size = out->cells.size + width * sizeof(tb_cell);
  if (tb_reserve(&out->cells, size)) return SQLITE_NOMEM;
  tb_cell *row = (tb_cell *)(out->cells.data + out->cells.size);
  for (int i = 0; i < width; i++) {
    // Reading a column's value directly is safe while one thread at a time uses the connection.
    sqlite3_value *v = sqlite3_column_value(s, i);
    tb_cell cell = {.kind = sqlite3_value_type(v)};
    if (cell.kind == SQLITE_FLOAT) {
      cell.bits = tb_bits(sqlite3_value_double(v));
    } else if (cell.kind == SQLITE_INTEGER) {
      cell.bits = sqlite3_value_int64(v);
    } else if (cell.kind != SQLITE_NULL) {
      const void *data = sqlite3_value_blob(v);
      cell.bits = out->bytes.size;
      cell.size = sqlite3_value_bytes(v);
      if (out->bytes.size + cell.size > max_bytes) return TB_TOO_MANY_ROWS;
      if ((cell.size && !data) || tb_append(&out->bytes, data, cell.size)) return SQLITE_NOMEM;
    }
    row[i] = cell;
  }
  out->cells.size = size;
  return size + out->bytes.size > max_bytes ? TB_TOO_MANY_ROWS : SQLITE_OK;
}

int tb_run(tb_conn *c, sqlite3_stmt *s, const tb_cell *args, int argc, i64 times, const char *bytes, tb_rows *out, i64 max_bytes) {
  int rc = SQLITE_OK;
  c->saw_last_rowid = c->saw_clock = 0;
  for (i64 n = 0; n < times && !rc; n++) {
    rc = tb_bind(s, args + n * argc, argc, bytes);
    while (!rc) {
      rc = sqlite3_step(s);
      if (rc != SQLITE_ROW) break;
      rc = out ? collect(s, out, max_bytes) : SQLITE_OK;
    }
    if (rc == SQLITE_DONE) rc = SQLITE_OK;
    sqlite3_reset(s);
  }
  if (c->saw_last_rowid) return TB_LAST_ROWID;
  return rc && c->saw_clock ? TB_READ_CLOCK : rc;
}

// Returns SQLITE_ROW once out holds enough bytes, and SQLITE_DONE at the statement's end.
int tb_run_part(sqlite3_stmt *s, tb_rows *out, i64 enough) {
  int rc;
  while ((rc = sqlite3_step(s)) == SQLITE_ROW) {
    if (collect(s, out, INT64_MAX)) return SQLITE_NOMEM;
    if (out->cells.size + out->bytes.size >= enough) break;
  }
  return rc;
}

int tb_run_fed(tb_conn *c, sqlite3_stmt *s, const tb_cell *ranges, i64 count,
               const tb_cell *rows, i64 row_count, i64 width, const char *bytes) {
  c->feed = c->feed_row = rows;
  c->feed_last = rows + (row_count - 1) * width;
  c->feed_width = width;
  c->feed_bytes = bytes;
  int rc = tb_run(c, s, ranges, 2, count, 0, 0, 0);
  c->feed = c->feed_row = c->feed_last = 0;
  c->feed_width = 0;
  c->feed_bytes = 0;
  return rc;
}

// seek_row moves to a row by id, and reports whether it is to be written. Ids
// come in order, except that SQLite starts over when triggers make it take two passes.
static int seek_row(tb_conn *c, sqlite3_value *key) {
  i64 id = sqlite3_value_int64(key);
  const tb_cell *row = c->feed_row;
  if (!row) return 0;
  while ((i64)row->bits < id && row < c->feed_last) row += c->feed_width;
  while ((i64)row->bits > id && row > c->feed) row -= c->feed_width;
  c->feed_row = row;
  c->feed_found = (i64)row->bits == id && row->kind != TB_KEEP;
  return c->feed_found;
}

static inline void give_cell(sqlite3_context *ctx, tb_conn *c, int argc, sqlite3_value **argv) {
  u64 index = sqlite3_value_int64(argv[0]);
  const tb_cell *cell = c->feed_found && index < (u64)c->feed_width ? c->feed_row + index : 0;
  switch (cell ? cell->kind : TB_KEEP) {
    case SQLITE_FLOAT: sqlite3_result_double(ctx, tb_double(cell->bits)); break;
    case SQLITE_INTEGER: sqlite3_result_int64(ctx, cell->bits); break;
    case SQLITE_TEXT: sqlite3_result_text(ctx, cell->size ? c->feed_bytes + cell->bits : "", cell->size, SQLITE_TRANSIENT); break;
    case SQLITE_BLOB: sqlite3_result_blob(ctx, cell->size ? c->feed_bytes + cell->bits : "", cell->size, SQLITE_TRANSIENT); break;
    case TB_KEEP: if (argc > 1) sqlite3_result_value(ctx, argv[1]); break;
  }
}

static void fed(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  sqlite3_result_int64(ctx, seek_row(sqlite3_user_data(ctx), argv[0]));
}

static void next_cell(sqlite3_context *ctx, int argc, sqlite3_value **argv) { give_cell(ctx, sqlite3_user_data(ctx), argc, argv); }

static void first_cell(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_conn *c = sqlite3_user_data(ctx);
  seek_row(c, argv[0]);
  give_cell(ctx, c, argc - 1, argv + 1);
}

int tb_add_feed_functions(tb_conn *c) {
  static const struct { const char *name; int argc; sql_function *run; } all[] = {
      {"tickbase_fed", 1, fed}, {"tickbase_first", 2, first_cell}, {"tickbase_first", 3, first_cell},
      {"tickbase_next", 1, next_cell}, {"tickbase_next", 2, next_cell}};
  int rc = SQLITE_OK;
  for (size_t i = 0; i < sizeof all / sizeof *all && !rc; i++)
    rc = sqlite3_create_function(c->db, all[i].name, all[i].argc, SQLITE_UTF8 | SQLITE_DIRECTONLY, c, all[i].run, 0, 0);
  return rc;
}
