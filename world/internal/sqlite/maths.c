// The SQL maths functions: world/dmath, step for step, and explained there.
// They are in C because a call into Go costs ten times the work. From libm
// they take only operations that need no rounding, such as floor and fmod.
#include <math.h>
#include "shim.h"
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define COUNT(array) ((int)(sizeof array / sizeof *array))
static const double PI = 0x1.921fb54442d18p1, LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

// The volatile keeps any compiler from fusing the product into an addition.
static double mul(double a, double b) { volatile double product = a * b; return product; }
static double mul_add(double a, double b, double c) { return mul(a, b) + c; }

// MinGW's sqrt rounds twice, in the x87 unit, so on x86 this asks for the instruction itself.
static double d_sqrt(double x) {
#ifdef __SSE2__
  return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(x)));
#else
  return sqrt(x);
#endif
}

static double series(double x, const double *terms, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum = mul_add(sum, x, terms[i]);
  return sum;
}

static double odd_series(double z, int terms) {
  double sum = 0;
  for (int n = terms; n >= 1; n--) sum = mul_add(sum, z, 1.0 / (2 * n + 1));
  return sum;
}

static double d_hypot(double x, double y) {
  double longer = fabs(x) > fabs(y) ? fabs(x) : fabs(y);
  double scale = longer > 0x1p500 ? 0x1p600 : longer < 0x1p-500 ? 0x1p-600 : 1;
  x /= scale, y /= scale;
  return mul(d_sqrt(mul(x, x) + mul(y, y)), scale);
}

static double sine(double x, i64 extra_quarters) {
  static const double sin_terms[] = {1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
                                     1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6};
  static const double cos_terms[] = {1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
                                     1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2};
  if (isinf(x)) return NAN;
  if (fabs(x) > 1e6) x = fmod(x, 2 * PI);
  double k = floor(mul_add(x, 0x1.45f306dc9c883p-1, 0.5));
  double r = mul_add(-k, 0x1.3198a2e037073p-69, mul_add(-k, 0x1.0b4611a6p-34, mul_add(-k, 0x1.921fb544p0, x)));
  double z = mul(r, r);
  i64 quarters = (i64)k + extra_quarters;
  double y = quarters & 1 ? mul_add(z, series(z, cos_terms, COUNT(cos_terms)), 1)
                          : mul_add(mul(r, z), series(z, sin_terms, COUNT(sin_terms)), r);
  return quarters & 2 ? -y : y;
}

static double d_sin(double x) { return sine(x, 0); }
static double d_cos(double x) { return sine(x, 1); }

static double unit_atan(double t) {
  double base = 0;
  if (t > 0.4142) base = PI / 4, t = (t - 1) / (t + 1);
  double z = mul(t, t);
  return base + mul_add(mul(-t, z), odd_series(-z, 21), t);
}

static double d_atan2(double y, double x) {
  double across = fabs(x), up = fabs(y);
  double angle = up == 0 ? 0 : up == across ? PI / 4 : up < across ? unit_atan(up / across) : PI / 2 - unit_atan(across / up);
  return copysign(signbit(x) ? PI - angle : angle, y);
}

static double two_to(i64 n) { return tb_double((u64)(n + 1023) << 52); }

static double d_exp(double x) {
  static const double terms[] = {1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
                                 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1};
  if (x > 710) return INFINITY;
  if (x < -746) return 0;
  double k = floor(mul_add(x, 0x1.71547652b82fep0, 0.5));
  double r = mul_add(-k, LN2_LOW, mul_add(-k, LN2_HIGH, x));
  i64 half = (i64)k / 2;
  return mul(mul(series(r, terms, COUNT(terms)), two_to(half)), two_to((i64)k - half));
}

static double d_ln(double x) {
  if (x <= 0) return NAN;
  if (isinf(x)) return x;
  int e;
  double m = frexp(x, &e);
  if (m < 0.7071) m += m, e--;
  double s = (m - 1) / (m + 1), z = mul(s, s);
  double half = mul_add(mul(s, z), odd_series(z, 11), s);
  return mul_add(e, LN2_HIGH, mul_add(e, LN2_LOW, half + half));
}

static double whole_power(double x, int n) {
  double product = 1;
  for (int left = abs(n); left > 0; left >>= 1, x = mul(x, x))
    if (left & 1) product = mul(product, x);
  return n < 0 ? 1 / product : product;
}

static double d_pow(double x, double y) {
  int whole = y == floor(y);
  if (x < 0 && !whole) return NAN;
  if (whole && fabs(y) <= 1024) return whole_power(x, (int)y);
  if (y == 0.5) return d_sqrt(x);
  double size = fabs(x) == 1 ? 1 : x != 0 ? d_exp(mul(y, d_ln(fabs(x)))) : y < 0 ? INFINITY : 0;
  return x < 0 && fabs(fmod(y, 2)) == 1 ? -size : size;
}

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
      {"pi", 0}, {"sqrt", 1, d_sqrt}, {"sin", 1, d_sin}, {"cos", 1, d_cos}, {"exp", 1, d_exp}, {"ln", 1, d_ln},
      {"floor", 1, floor, 0, 1}, {"ceil", 1, ceil, 0, 1}, {"atan2", 2, 0, d_atan2}, {"hypot", 2, 0, d_hypot}, {"pow", 2, 0, d_pow}};
  int rc = SQLITE_OK;
  for (int i = 0; i < COUNT(all) && !rc; i++)
    rc = sqlite3_create_function(c->db, all[i].name, all[i].argc, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                                 (void *)&all[i], call, 0, 0);
  return rc;
}
