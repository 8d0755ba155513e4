// Logarithms to other bases than e, as in world/dmath/logarithm.go.
#include "maths.h"

static const double LOG10_OF_2_HIGH = 0x1.34413509p-2, LOG10_OF_2_LOW = 0x1.ef3fde623e256p-35;
static const double LOG10_OF_E = 0x1.bcb7b1526e50ep-2, LOG2_OF_E = 0x1.71547652b82fep0;

typedef struct { double m, e; } scaled;

static scaled near_one(double x) {
  if (x <= 0 || isinf(x)) return (scaled){.m = x, .e = 0};
  int e;
  double m = frexp(x, &e);
  return m < 0.7071 ? (scaled){.m = m + m, .e = e - 1} : (scaled){.m = m, .e = e};
}

double tb_log2(double x) {
  scaled s = near_one(x);
  return mul_add(tb_ln(s.m), LOG2_OF_E, s.e);
}

double tb_log10(double x) {
  scaled s = near_one(x);
  return mul_add(s.e, LOG10_OF_2_HIGH, mul_add(s.e, LOG10_OF_2_LOW, mul(tb_ln(s.m), LOG10_OF_E)));
}

double tb_log(double base, double x) {
  if (base <= 1) return NAN;
  if (base == 10) return tb_log10(x);
  double quotient = tb_log2(x) / tb_log2(base), whole = floor(quotient + 0.5);
  return fabs(quotient - whole) < mul(fabs(whole), 1e-15) && tb_pow(base, whole) == x ? whole : quotient;
}

double tb_ln_one_plus(double x) {
  double sum = 1 + x;
  return mul(tb_ln(sum), x / (sum - 1));
}
