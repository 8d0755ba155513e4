// What the maths files share. They are world/dmath, step for step, and explained there.
// They are in C because a call into Go costs ten times the work. From libm
// they take only operations that need no rounding, such as floor and fmod.
// No argument is NaN, since SQL has none.
#pragma once
#include <math.h>
#include "shim.h"
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define COUNT(array) ((int)(sizeof array / sizeof *array))
static const double PI = 0x1.921fb54442d18p1, TINY = 0x1p-27;

// The volatile keeps any compiler from fusing the product into an addition.
static inline double mul(double a, double b) { volatile double product = a * b; return product; }
static inline double mul_add(double a, double b, double c) { return mul(a, b) + c; }

// MinGW's sqrt rounds twice, in the x87 unit, so on x86 this asks for the instruction itself.
static inline double tb_sqrt(double x) {
#ifdef __SSE2__
  return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(x)));
#else
  return sqrt(x);
#endif
}

static inline double series(double x, const double *terms, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum = mul_add(sum, x, terms[i]);
  return sum;
}

static inline double odd_series(double z, int terms) {
  double sum = 0;
  for (int n = terms; n >= 1; n--) sum = mul_add(sum, z, 1.0 / (2 * n + 1));
  return sum;
}

// maths_trig.c
double tb_sin_series(double z), tb_cos_series(double z);
double tb_sin(double x), tb_cos(double x), tb_tan(double x), tb_degrees(double x), tb_radians(double x);
double tb_asin(double x), tb_acos(double x), tb_atan(double x), tb_atan2(double y, double x);

// maths_power.c
double tb_hypot(double x, double y), tb_exp(double x), tb_ln(double x), tb_pow(double x, double y);

// maths_logarithm.c
double tb_log2(double x), tb_log10(double x), tb_log(double base, double x), tb_ln_one_plus(double x);

// maths_hyperbolic.c
double tb_sinh(double x), tb_cosh(double x), tb_tanh(double x), tb_asinh(double x), tb_acosh(double x), tb_atanh(double x);
