// generate_series(start, stop, step): a table of evenly spaced integers, as the sqlite3 shell has.
// It keeps nothing between statements, and gives one row a step, so the limits stop it like any scan.
#include "shim.h"

// What a plan can know. The first three are the arguments, which SQLite passes as conditions on hidden columns.
// The others are conditions on the value, which only save work: SQLite tests them again.
enum { START, STOP, STEP, EQUAL, LOWEST, HIGHEST, INPUTS };
enum { VALUE_COLUMN, FIRST_ARGUMENT_COLUMN };
// A plan's number has a bit for each input that it takes, and these for an ORDER BY.
enum { ASCENDING = 1 << INPUTS, DESCENDING = 2 << INPUTS };

static const i64 DEFAULT_STOP = 4294967295;

typedef struct {
  sqlite3_vtab_cursor base;
  i64 arguments[STEP + 1];
  u64 place, last_place;  // counted in steps from the start; unsigned, since a series can span all of an i64
  int done;
} series_cursor;

// input_of tells what a condition gives, or INPUTS if it is of no use.
static int input_of(int column, int op) {
  if (column >= FIRST_ARGUMENT_COLUMN) return op == SQLITE_INDEX_CONSTRAINT_EQ ? column - FIRST_ARGUMENT_COLUMN : INPUTS;
  switch (op) {  // on the value, or on the rowid, which is the same
    case SQLITE_INDEX_CONSTRAINT_EQ: return EQUAL;
    case SQLITE_INDEX_CONSTRAINT_GT: case SQLITE_INDEX_CONSTRAINT_GE: return LOWEST;
    case SQLITE_INDEX_CONSTRAINT_LT: case SQLITE_INDEX_CONSTRAINT_LE: return HIGHEST;
  }
  return INPUTS;
}

static int takes(int plan, int input) { return plan >> input & 1; }

// The estimates look at no value, so that every peer makes the same plan, and gets its rows in the same order.
static i64 estimated_rows(int plan) {
  if (takes(plan, EQUAL)) return 1;
  i64 rows = takes(plan, STOP) || takes(plan, HIGHEST) ? 100 : DEFAULT_STOP;
  return rows >> (takes(plan, LOWEST) + takes(plan, HIGHEST));
}

static int plan_series(sqlite3_vtab *vtab, sqlite3_index_info *info) {
  int named = 0, plan = 0, condition_of[INPUTS];
  for (int i = 0; i < info->constraint_count; i++) {
    int input = input_of(info->constraints[i].column, info->constraints[i].op);
    if (input == INPUTS) continue;
    named |= 1 << input;
    if (!info->constraints[i].usable) continue;
    plan |= 1 << input;
    condition_of[input] = i;
  }
  if (!takes(named, START)) {
    sqlite3_free(vtab->error);
    vtab->error = sqlite3_mprintf("generate_series needs a start, as in generate_series(1, 8)");
    return SQLITE_ERROR;
  }
  for (int input = 0, passed = 0; input < INPUTS; input++) {
    int is_argument = input <= STEP;
    // The argument comes from a table that this order of the join has not read yet, so SQLite must try another.
    if (is_argument && takes(named, input) && !takes(plan, input)) return SQLITE_CONSTRAINT;
    if (!takes(plan, input)) continue;
    info->usage[condition_of[input]].argument = ++passed;
    info->usage[condition_of[input]].omit = is_argument;
  }
  if (info->order_count == 1 && info->orders[0].column == VALUE_COLUMN) {
    plan |= info->orders[0].descending ? DESCENDING : ASCENDING;
    info->order_consumed = 1;
  }
  info->number = plan;
  info->rows = estimated_rows(plan);
  info->cost = info->rows;
  return SQLITE_OK;
}

static i64 lesser(i64 a, i64 b) { return a < b ? a : b; }
static i64 greater(i64 a, i64 b) { return a > b ? a : b; }
static u64 distance(i64 a, i64 b) { return (u64)greater(a, b) - (u64)lesser(a, b); }

// select_places points the cursor at the part of its series that lies from low to high.
static void select_places(series_cursor *c, i64 low, i64 high) {
  i64 start = c->arguments[START], stop = c->arguments[STOP], step = c->arguments[STEP];
  low = greater(low, step > 0 ? start : stop);
  high = lesser(high, step > 0 ? stop : start);
  u64 stride = distance(0, step), nearest = distance(start, step > 0 ? low : high), furthest = distance(start, step > 0 ? high : low);
  c->place = nearest / stride + (nearest % stride != 0);
  c->last_place = furthest / stride;
  c->done = low > high || c->place > c->last_place;
}

static int start_series(sqlite3_vtab_cursor *cursor, int plan, const char *plan_text, int argc, sqlite3_value **argv) {
  series_cursor *c = (series_cursor *)cursor;
  i64 inputs[INPUTS] = {[STOP] = DEFAULT_STOP, [STEP] = 1, [LOWEST] = INT64_MIN, [HIGHEST] = INT64_MAX};
  int has_equal = 0;
  c->done = 1;
  for (int input = 0; input < INPUTS; input++) {
    if (!takes(plan, input)) continue;
    sqlite3_value *given = *argv++;
    int kind = sqlite3_value_type(given);
    if (kind == SQLITE_NULL) return SQLITE_OK;
    if (input > STEP && kind != SQLITE_INTEGER && kind != SQLITE_FLOAT) continue;  // how text compares is left to SQLite
    inputs[input] = sqlite3_value_int64(given);  // dropping a bound's fraction shuts out no integer that meets it
    has_equal |= input == EQUAL;
  }
  if (inputs[STEP] == 0) inputs[STEP] = 1;
  memcpy(c->arguments, inputs, sizeof c->arguments);
  select_places(c, inputs[has_equal ? EQUAL : LOWEST], inputs[has_equal ? EQUAL : HIGHEST]);
  if (plan & (inputs[STEP] > 0 ? DESCENDING : ASCENDING)) {
    u64 first = c->place;
    c->place = c->last_place;
    c->last_place = first;
  }
  return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *cursor) {
  series_cursor *c = (series_cursor *)cursor;
  if (c->place < c->last_place) c->place++;
  else if (c->place > c->last_place) c->place--;
  else c->done = 1;
  return SQLITE_OK;
}

static int is_done(sqlite3_vtab_cursor *cursor) { return ((series_cursor *)cursor)->done; }

// The product may wrap around, but the sum is a value of the series, and so fits.
static i64 value_at(const series_cursor *c) { return (i64)((u64)c->arguments[START] + c->place * (u64)c->arguments[STEP]); }

static int read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *ctx, int column) {
  const series_cursor *c = (series_cursor *)cursor;
  sqlite3_result_int64(ctx, column == VALUE_COLUMN ? value_at(c) : c->arguments[column - FIRST_ARGUMENT_COLUMN]);
  return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, i64 *rowid) {
  *rowid = value_at((series_cursor *)cursor);
  return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor) {
  *cursor = calloc(1, sizeof(series_cursor));
  return *cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
  free(cursor);
  return SQLITE_OK;
}

static int connect_series(sqlite3 *db, void *unused, int argc, const char *const *argv, sqlite3_vtab **vtab, char **error) {
  int rc = sqlite3_declare_vtab(db, "CREATE TABLE series(value, start HIDDEN, stop HIDDEN, step HIDDEN)");
  if (!rc) rc = sqlite3_vtab_config(db, SQLITE_VTAB_INNOCUOUS);
  if (rc) return rc;
  *vtab = calloc(1, sizeof **vtab);
  return *vtab ? SQLITE_OK : SQLITE_NOMEM;
}

static int disconnect_series(sqlite3_vtab *vtab) {
  free(vtab);
  return SQLITE_OK;
}

// A module that cannot create tables is a table itself, under its own name. A game's table or view of that name hides it.
int tb_add_series(tb_conn *c) {
  static const sqlite3_module module = {
      .version = 1, .connect = connect_series, .disconnect = disconnect_series, .best_index = plan_series,
      .open = open_cursor, .close = close_cursor, .filter = start_series, .next = next_row, .eof = is_done,
      .column = read_column, .rowid = read_rowid};
  return sqlite3_create_module(c->db, "generate_series", &module, 0);
}

// tb_prepare is sqlite3_prepare_v2, but a DROP does not see the series. A game may say DROP TABLE IF EXISTS generate_series
// before it makes its own, and SQLite would then find this one and refuse. Only its message tells of that.
int tb_prepare(tb_conn *c, const char *sql, sqlite3_stmt **s, const char **tail) {
  int rc = sqlite3_prepare_v2(c->db, sql, -1, s, tail);
  if (rc != SQLITE_ERROR || strcmp(sqlite3_errmsg(c->db), "table generate_series may not be dropped")) return rc;
  c->accesses.size = 0;
  return sqlite3_prepare_v3(c->db, sql, -1, SQLITE_PREPARE_NO_VTAB, s, tail);
}
