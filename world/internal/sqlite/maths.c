// The SQL maths functions: their names, and what they make of SQL's values. maths.h leads to the arithmetic.
#include "maths.h"

typedef struct { const char *name; int argc; double (*one)(double); double (*two)(double, double); int keeps_integers; } maths_function;

// Anything but a number gives NULL, and so does NaN, as in SQLite's own maths.
static void call(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  const maths_function *f = sqlite3_user_data(ctx);
  double x[2];
  for (int i = 0; i < argc; i++) {
    int kind = sqlite3_value_numeric_type(argv[i]);
    if (kind == SQLITE_INTEGER && f->keeps_integers) { sqlite3_result_value(ctx, argv[i]); return; }
    if (kind != SQLITE_INTEGER && kind != SQLITE_FLOAT) return;
    x[i] = sqlite3_value_double(argv[i]);
  }
  sqlite3_result_double(ctx, argc == 0 ? PI : argc == 1 ? f->one(x[0]) : f->two(x[0], x[1]));
}

int tb_add_maths_functions(tb_conn *c) {
  static const maths_function all[] = {
      {"pi", 0}, {"sqrt", 1, tb_sqrt}, {"hypot", 2, 0, tb_hypot}, {"mod", 2, 0, fmod},
      {"floor", 1, floor, 0, 1}, {"ceil", 1, ceil, 0, 1}, {"ceiling", 1, ceil, 0, 1}, {"trunc", 1, trunc, 0, 1},
      {"sin", 1, tb_sin}, {"cos", 1, tb_cos}, {"tan", 1, tb_tan}, {"degrees", 1, tb_degrees}, {"radians", 1, tb_radians},
      {"asin", 1, tb_asin}, {"acos", 1, tb_acos}, {"atan", 1, tb_atan}, {"atan2", 2, 0, tb_atan2},
      {"exp", 1, tb_exp}, {"pow", 2, 0, tb_pow}, {"power", 2, 0, tb_pow},
      {"ln", 1, tb_ln}, {"log2", 1, tb_log2}, {"log10", 1, tb_log10}, {"log", 1, tb_log10}, {"log", 2, 0, tb_log},
      {"sinh", 1, tb_sinh}, {"cosh", 1, tb_cosh}, {"tanh", 1, tb_tanh},
      {"asinh", 1, tb_asinh}, {"acosh", 1, tb_acosh}, {"atanh", 1, tb_atanh}};
  int rc = SQLITE_OK;
  for (int i = 0; i < COUNT(all) && !rc; i++)
    rc = sqlite3_create_function(c->db, all[i].name, all[i].argc, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                                 (void *)&all[i], call, 0, 0);
  return rc;
}
