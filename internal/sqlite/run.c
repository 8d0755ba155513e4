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
  c->saw_last_rowid = 0;
  for (i64 n = 0; n < times && !rc; n++) {
    for (int i = 0; i < argc && !rc; i++) rc = bind(s, i + 1, *args++, bytes);
    while (!rc && (rc = sqlite3_step(s)) == SQLITE_ROW) rc = out ? collect(s, out, max_bytes) : SQLITE_OK;
    if (rc == SQLITE_DONE) rc = SQLITE_OK;
    sqlite3_reset(s);
  }
  return c->saw_last_rowid ? TB_LAST_ROWID : rc;
}

int tb_run_fed(tb_conn *c, sqlite3_stmt *s, const tb_cell *ranges, i64 count, const tb_cell *rows, i64 row_count, i64 width, const char *bytes) {
  c->feed = rows, c->feed_bytes = bytes, c->feed_rows = row_count, c->feed_width = width, c->feed_at = 0;
  int rc = tb_run(c, s, ranges, 2, count, 0, 0, 0);
  c->feed = 0, c->feed_bytes = 0, c->feed_rows = 0;
  return rc;
}

// fed_row finds a row by id. Ids come in order, except that SQLite starts
// over when triggers make it take two passes.
static inline const tb_cell *fed_row(tb_conn *c, sqlite3_value *key) {
  if (!c->feed_rows) return 0;
  i64 id = sqlite3_value_int64(key), at = c->feed_at, width = c->feed_width;
  if ((i64)c->feed[at * width].bits == id) return c->feed + at * width;
  while (at > 0 && (i64)c->feed[at * width].bits > id) at--;
  while (at < c->feed_rows - 1 && (i64)c->feed[at * width].bits < id) at++;
  c->feed_at = at;
  return (i64)c->feed[at * width].bits == id ? c->feed + at * width : 0;
}

// tickbase_fed(id)
static void fed(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  sqlite3_result_int64(ctx, fed_row(sqlite3_user_data(ctx), argv[0]) != 0);
}

// tickbase_cell(id, index[, stored value])
static void fed_cell(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_conn *c = sqlite3_user_data(ctx);
  const tb_cell *row = fed_row(c, argv[0]);
  u64 index = sqlite3_value_int64(argv[1]);
  tb_cell cell = row && index < (u64)c->feed_width ? row[index] : (tb_cell){.kind = TB_KEEP};
  switch (cell.kind) {
    case SQLITE_FLOAT: sqlite3_result_double(ctx, tb_double(cell.bits)); break;
    case SQLITE_INTEGER: sqlite3_result_int64(ctx, cell.bits); break;
    case SQLITE_TEXT: sqlite3_result_text(ctx, cell.size ? c->feed_bytes + cell.bits : "", cell.size, SQLITE_TRANSIENT); break;
    case SQLITE_BLOB: sqlite3_result_blob(ctx, cell.size ? c->feed_bytes + cell.bits : "", cell.size, SQLITE_TRANSIENT); break;
    case TB_KEEP: if (argc > 2) sqlite3_result_value(ctx, argv[2]); break;
    default: sqlite3_result_null(ctx);
  }
}

int tb_add_feed_functions(tb_conn *c) {
  int flags = SQLITE_UTF8 | SQLITE_DIRECTONLY;
  int rc = sqlite3_create_function(c->db, "tickbase_fed", 1, flags, c, fed, 0, 0);
  for (int argc = 2; argc <= 3 && !rc; argc++) rc = sqlite3_create_function(c->db, "tickbase_cell", argc, flags, c, fed_cell, 0, 0);
  return rc;
}
