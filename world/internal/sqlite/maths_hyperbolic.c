// The hyperbolic functions and their inverses, as in world/dmath/hyperbolic.go.
#include "maths.h"

static const double LN2 = 0x1.62e42fefa39efp-1, HUGE_ARGUMENT = 0x1p27, ONE_SIDED = 20;

static double half_sum(double x, double sign) {
  if (x > 709) {
    double root = tb_exp(mul(x, 0.5));
    return mul(mul(root, 0.5), root);
  }
  double grown = tb_exp(x);
  return mul(grown + sign / grown, 0.5);
}

double tb_sinh(double x) {
  if (fabs(x) >= 1) return copysign(half_sum(fabs(x), -1), x);
  double z = mul(-x, x);
  return mul_add(mul(x, z), tb_sin_series(z), x);
}

double tb_cosh(double x) {
  if (fabs(x) >= 1) return half_sum(fabs(x), 1);
  double z = mul(-x, x);
  return mul_add(z, tb_cos_series(z), 1);
}

double tb_tanh(double x) { return fabs(x) > ONE_SIDED ? copysign(1, x) : tb_sinh(x) / tb_cosh(x); }

double tb_asinh(double x) {
  double size = fabs(x);
  if (size < TINY) return x;
  if (size > HUGE_ARGUMENT) return copysign(tb_ln(size) + LN2, x);
  double square = mul(x, x);
  return copysign(tb_ln_one_plus(size + square / (tb_sqrt(square + 1) + 1)), x);
}

double tb_acosh(double x) {
  if (x < 1) return NAN;
  if (x == 1) return 0;
  if (x > HUGE_ARGUMENT) return tb_ln(x) + LN2;
  double excess = x - 1;
  return tb_ln_one_plus(excess + tb_sqrt(mul(excess, x + 1)));
}

double tb_atanh(double x) {
  double size = fabs(x);
  if (size < TINY) return x;
  if (size > 1) return NAN;
  if (size == 1) return copysign(INFINITY, x);
  return copysign(mul(tb_ln_one_plus((size + size) / (1 - size)), 0.5), x);
}
