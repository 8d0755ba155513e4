// Angles, as in world/dmath/trig.go.
#include "maths.h"

double tb_sin_series(double z) {
  static const double terms[] = {1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
                                 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6};
  return series(z, terms, COUNT(terms));
}

double tb_cos_series(double z) {
  static const double terms[] = {1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
                                 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2};
  return series(z, terms, COUNT(terms));
}

static double sine(double x, i64 extra_quarters) {
  if (isinf(x)) return NAN;
  if (fabs(x) > 1e6) x = fmod(x, 2 * PI);
  double k = floor(mul_add(x, 0x1.45f306dc9c883p-1, 0.5));
  double r = mul_add(-k, 0x1.3198a2e037073p-69, mul_add(-k, 0x1.0b4611a6p-34, mul_add(-k, 0x1.921fb544p0, x)));
  double z = mul(r, r);
  i64 quarters = (i64)k + extra_quarters;
  double y = quarters & 1 ? mul_add(z, tb_cos_series(z), 1) : mul_add(mul(r, z), tb_sin_series(z), r);
  return quarters & 2 ? -y : y;
}

double tb_sin(double x) { return sine(x, 0); }
double tb_cos(double x) { return sine(x, 1); }
double tb_tan(double x) { return fabs(x) < TINY ? x : tb_sin(x) / tb_cos(x); }

double tb_degrees(double x) { return mul(x, 180 / PI); }
double tb_radians(double x) { return mul(x, PI / 180); }

static double unit_atan(double t) {
  double base = 0;
  if (t > 0.4142) base = PI / 4, t = (t - 1) / (t + 1);
  double z = mul(t, t);
  return base + mul_add(mul(-t, z), odd_series(-z, 21), t);
}

double tb_atan2(double y, double x) {
  double across = fabs(x), up = fabs(y);
  double angle = up == 0 ? 0 : up == across ? PI / 4 : up < across ? unit_atan(up / across) : PI / 2 - unit_atan(across / up);
  return copysign(signbit(x) ? PI - angle : angle, y);
}

static double other_leg(double x) { return tb_sqrt(fabs(x) < 0.5 ? mul_add(-x, x, 1) : mul(1 - x, 1 + x)); }

double tb_asin(double x) { return fabs(x) > 1 ? NAN : tb_atan2(x, other_leg(x)); }
double tb_acos(double x) { return fabs(x) > 1 ? NAN : tb_atan2(other_leg(x), x); }
double tb_atan(double x) { return tb_atan2(x, 1); }
