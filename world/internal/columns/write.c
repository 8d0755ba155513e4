// What a STRICT table does with a row: its conversions, its constraints in their order, and its messages.
// SQLITE_CONSTRAINT leaves the outcome to the statement's OR clause. SQLITE_ERROR aborts it whatever that says.
#include "columns.h"

// This reads a value as a column of numbers does. Of text that is no number, and of a blob, only the kind is kept.
tb_cell tb_number(sqlite3_value *v) {
  tb_cell cell = {.kind = sqlite3_value_numeric_type(v)};
  if (cell.kind == SQLITE_FLOAT) cell.bits = tb_bits(sqlite3_value_double(v));
  if (cell.kind == SQLITE_INTEGER) cell.bits = sqlite3_value_int64(v);
  return cell;
}

static int is_null(tb_cell cell) {
  return cell.kind == SQLITE_NULL || (cell.kind == SQLITE_FLOAT && tb_double(cell.bits) != tb_double(cell.bits));
}

// to_integer converts a float that is a whole number, and leaves any other cell.
static tb_cell to_integer(tb_cell cell) {
  double x = tb_double(cell.bits);
  int whole = cell.kind == SQLITE_FLOAT && x > -0x1p63 && x < 0x1p63 && x == (double)(i64)x;
  return whole ? (tb_cell){.bits = (i64)x, .kind = SQLITE_INTEGER} : cell;
}

static tb_cell to_real(tb_cell cell) {
  if (cell.kind == SQLITE_INTEGER) return (tb_cell){.bits = tb_bits((double)(i64)cell.bits), .kind = SQLITE_FLOAT};
  if (cell.kind == SQLITE_FLOAT && tb_double(cell.bits) == 0) cell.bits = 0;
  return cell;
}

static int check_nulls(tb_table *t, tb_cell *cells, int use_defaults) {
  for (int i = 0; i < t->column_count; i++) {
    const tb_column *column = &t->columns[i];
    if (!is_null(cells[i])) continue;
    cells[i] = use_defaults ? column->fallback : (tb_cell){.kind = SQLITE_NULL};
    if (cells[i].kind == SQLITE_NULL && column->not_null)
      return tb_fail(t->store, SQLITE_CONSTRAINT, sqlite3_mprintf("NOT NULL constraint failed: %s.%s", t->name, column->name));
  }
  return SQLITE_OK;
}

static int convert(tb_table *t, tb_cell *cells) {
  static const char *kinds[] = {[SQLITE_FLOAT] = "REAL", [SQLITE_TEXT] = "TEXT", [SQLITE_BLOB] = "BLOB"};
  for (int i = 0; i < t->column_count; i++) {
    const tb_column *column = &t->columns[i];
    if (cells[i].kind == TB_KEEP || cells[i].kind == SQLITE_NULL) continue;
    cells[i] = column->real ? to_real(cells[i]) : to_integer(cells[i]);
    if (cells[i].kind == (column->real ? SQLITE_FLOAT : SQLITE_INTEGER)) continue;
    const char *format = "cannot store %s value in %s column %s.%s";
    return tb_fail(t->store, SQLITE_ERROR, sqlite3_mprintf(format, kinds[cells[i].kind], column->type, t->name, column->name));
  }
  return SQLITE_OK;
}

static i64 next_id(const tb_table *t) {
  if (t->rows == 0) return 1;
  const tb_chunk *last = tb_entries(t)[tb_chunk_count(t) - 1].chunk;
  return tb_id(last, last->rows - 1) + 1;  // no entity has the highest id
}

static int add(tb_table *t, i64 id, const tb_cell *cells) {
  tb_store *s = t->store;
  int exists = 1, rc = s->conn->keys_off ? SQLITE_OK : tb_entity_exists(s, id, &exists);
  if (rc) return rc;
  if (!exists) return tb_fail(s, SQLITE_ERROR, sqlite3_mprintf("FOREIGN KEY constraint failed"));
  if (id == INT64_MAX) return SQLITE_FULL;
  if (s->bytes + s->conn->file->image.size > s->max_bytes) return SQLITE_FULL;
  return tb_add_row(t, id, cells);
}

int tb_insert(tb_table *t, tb_cell key, tb_cell *cells, int on_conflict, i64 *id) {
  key = to_integer(key);
  if (key.kind != SQLITE_INTEGER && key.kind != SQLITE_NULL) return tb_fail(t->store, SQLITE_ERROR, sqlite3_mprintf("datatype mismatch"));
  *id = key.kind == SQLITE_NULL ? next_id(t) : (i64)key.bits;
  int rc = check_nulls(t, cells, 1);
  if (rc) return rc;
  tb_place taken = tb_find(t, *id);
  if (taken >= 0 && on_conflict != SQLITE_REPLACE)
    return tb_fail(t->store, SQLITE_CONSTRAINT, sqlite3_mprintf("UNIQUE constraint failed: %s.entity_id", t->name));
  rc = convert(t, cells);
  if (rc) return rc;
  return taken >= 0 ? tb_set_row(t, taken, cells) : add(t, *id, cells);
}

// A row that is gone is passed over.
int tb_update(tb_table *t, i64 id, tb_cell *cells, int on_conflict) {
  tb_place place = tb_find(t, id);
  if (place < 0) return SQLITE_OK;
  int rc = check_nulls(t, cells, on_conflict == SQLITE_REPLACE);
  if (!rc) rc = convert(t, cells);
  return rc ? rc : tb_set_row(t, place, cells);
}
