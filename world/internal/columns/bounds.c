// Turning a query's comparisons into ranges of stored values, exactly as SQLite compares, and testing rows against them.
#include <math.h>
#include "search.h"

// next_double steps up or down by the least amount. It is not for an infinity in that direction.
static double next_double(double x, int step) {
  if (x == 0) return step * 0x1p-1074;
  return tb_double(tb_bits(x) + (x > 0 ? step : -step));
}

// compare is negative, 0 or positive as n is below, at or above x. Converting either one could round it.
static int compare(i64 n, double x) {
  if (x < -0x1p63) return 1;
  if (x >= 0x1p63) return -1;
  i64 whole = x;
  if (n != whole) return n < whole ? -1 : 1;
  return x > (double)whole ? -1 : x < (double)whole;
}

// The next two move one end of a bound inward to a number: the low end if step is 1, and the high end if it is -1.
// With strictly, the number itself is left out. They return false if no value is left.

static int narrow_real(tb_bound *b, tb_cell number, int step, int strictly) {
  double x = number.kind == SQLITE_FLOAT ? tb_double(number.bits) : (double)(i64)number.bits;
  int beyond = number.kind == SQLITE_FLOAT ? 0 : -compare(number.bits, x) * step;
  if (beyond < 0 || (beyond == 0 && strictly)) {
    if (x == step * INFINITY) return 0;
    x = next_double(x, step);
  }
  if (step > 0 && x > b->real_low) b->real_low = x;
  if (step < 0 && x < b->real_high) b->real_high = x;
  return b->real_low <= b->real_high;
}

static int narrow_integer(tb_bound *b, tb_cell number, int step, int strictly) {
  i64 n = number.bits;
  int beyond = 0;
  if (number.kind == SQLITE_FLOAT) {
    double x = tb_double(number.bits);
    n = x < -0x1p63 ? INT64_MIN : x >= 0x1p63 ? INT64_MAX : (i64)x;
    beyond = compare(n, x) * step;
  }
  if ((beyond < 0 || (beyond == 0 && strictly)) && __builtin_add_overflow(n, step, &n)) return 0;
  if (step > 0 && n > b->low) b->low = n;
  if (step < 0 && n < b->high) b->high = n;
  return b->low <= b->high;
}

static int narrow(tb_bound *b, int real, int op, tb_cell value) {
  int sets_low = op != SQLITE_INDEX_CONSTRAINT_LT && op != SQLITE_INDEX_CONSTRAINT_LE;
  int sets_high = op != SQLITE_INDEX_CONSTRAINT_GT && op != SQLITE_INDEX_CONSTRAINT_GE;
  int strictly = op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_GT;
  if (value.kind == SQLITE_NULL) return 0;
  if (value.kind == SQLITE_TEXT || value.kind == SQLITE_BLOB) return !sets_low;  // either is above every number
  if (sets_low && !(real ? narrow_real : narrow_integer)(b, value, 1, strictly)) return 0;
  return !sets_high || (real ? narrow_real : narrow_integer)(b, value, -1, strictly);
}

static tb_bound unbounded(int column) {
  return (tb_bound){.column = column, .low = INT64_MIN, .high = INT64_MAX, .real_low = -INFINITY, .real_high = INFINITY};
}

static tb_bound *bound_of(tb_bounds *b, int column) {
  if (column == 0) return &b->ids;
  for (int i = 0; i < b->count; i++)
    if (b->columns[i].column == column) return &b->columns[i];
  b->columns[b->count] = unbounded(column);
  return &b->columns[b->count++];
}

// This is false if no row can pass.
int tb_make_bounds(const tb_table *t, const char *plan, int argc, sqlite3_value **argv, tb_bounds *b) {
  b->ids = unbounded(0);
  b->count = b->list_column = 0;
  for (int i = 0; i < argc; i++) {
    int op, column = tb_read_plan(plan + i * TB_PLAN_LETTERS, &op);
    if (op == TB_IN) {
      b->list_column = column;
      b->list = argv[i];
      continue;
    }
    tb_cell value = tb_number(argv[i]);
    if (op == SQLITE_INDEX_CONSTRAINT_IS && value.kind == SQLITE_NULL) continue;  // SQLite tests that
    if (!narrow(bound_of(b, column), column > 0 && t->columns[column - 1].real, op, value)) return 0;
  }
  return 1;
}

// tb_bind_to_value adds that a column equals one value of a list. It is false if no row can pass.
int tb_bind_to_value(const tb_table *t, int column, sqlite3_value *value, tb_bounds *b) {
  return narrow(bound_of(b, column), t->columns[column - 1].real, SQLITE_INDEX_CONSTRAINT_EQ, tb_number(value));
}

// This keeps those places, all in one chunk, whose rows are within a bound, and returns their number.
int tb_keep_within(const tb_table *t, const tb_bound *b, const tb_chunk *c, tb_place *places, int count) {
  const tb_column *column = &t->columns[b->column - 1];
  const tb_bound within = *b;
  int kept = 0;
  if (column->real) {
    const double *values = tb_values(c, column->lane);
    for (int i = 0; i < count; i++) {
      double x = values[tb_row_at(places[i])];
      places[kept] = places[i];
      kept += (x >= within.real_low) & (x <= within.real_high);
    }
    return kept;
  }
  const i64 *values = tb_values(c, column->lane);
  const char *nulls = column->null_lane ? tb_values(c, column->null_lane) : 0;
  for (int i = 0; i < count; i++) {
    int row = tb_row_at(places[i]);
    places[kept] = places[i];
    kept += (values[row] >= within.low) & (values[row] <= within.high) & !(nulls && nulls[row]);
  }
  return kept;
}
