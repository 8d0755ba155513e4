// Lengths, powers and the natural logarithm, as in world/dmath/dmath.go and power.go.
#include "maths.h"

static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;

double tb_hypot(double x, double y) {
  double longer = fabs(x) > fabs(y) ? fabs(x) : fabs(y);
  double scale = longer > 0x1p500 ? 0x1p600 : longer < 0x1p-500 ? 0x1p-600 : 1;
  x /= scale, y /= scale;
  return mul(tb_sqrt(mul(x, x) + mul(y, y)), scale);
}

static double two_to(i64 n) { return tb_double((u64)(n + 1023) << 52); }

double tb_exp(double x) {
  static const double terms[] = {1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320,
                                 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1};
  if (x > 710) return INFINITY;
  if (x < -746) return 0;
  double k = floor(mul_add(x, 0x1.71547652b82fep0, 0.5));
  double r = mul_add(-k, LN2_LOW, mul_add(-k, LN2_HIGH, x));
  i64 half = (i64)k / 2;
  return mul(mul(series(r, terms, COUNT(terms)), two_to(half)), two_to((i64)k - half));
}

double tb_ln(double x) {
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

double tb_pow(double x, double y) {
  int whole = y == floor(y);
  if (x < 0 && !whole) return NAN;
  if (whole && fabs(y) <= 1024) return whole_power(x, (int)y);
  if (y == 0.5) return tb_sqrt(x);
  double size = fabs(x) == 1 ? 1 : x != 0 ? tb_exp(mul(y, tb_ln(fabs(x)))) : y < 0 ? INFINITY : 0;
  return x < 0 && fabs(fmod(y, 2)) == 1 ? -size : size;
}
