// The kernels for floats. They are C so that they can work on two at once, and ask for memory well before they
// need it: together that makes them three times as fast. A NaN is NULL.
#include <string.h>
#include "reals.h"

enum { LINE = 8, AHEAD = 256 };  // in rows

typedef double pair __attribute__((vector_size(16)));
typedef long long mask __attribute__((vector_size(16)));

static const double NULL_REAL = __builtin_nan("");

static inline pair get(const double *from) { pair p; memcpy(&p, from, sizeof p); return p; }
static inline void put(double *to, pair p) { memcpy(to, &p, sizeof p); }
static inline pair both(double x) { return (pair){x, x}; }
static inline pair pick(mask first, pair a, pair b) { return (pair)((first & (mask)a) | (~first & (mask)b)); }

// rounded hides where a product came from, so that no compiler can fuse it into a sum.
static inline pair rounded(pair p) {
#if defined(__x86_64__)
  __asm__("" : "+x"(p));
#elif defined(__aarch64__)
  __asm__("" : "+w"(p));
#else
  __asm__("" : "+m"(p));
#endif
  return p;
}

// EACH sets out to a formula of the pairs X, A and B, and adds that to sum.
#define EACH(formula)                                                        \
  do {                                                                       \
    long long i = 0;                                                         \
    for (; i + LINE <= count; i += LINE) {                                   \
      __builtin_prefetch(x + i + AHEAD);                                     \
      __builtin_prefetch(a + i + AHEAD);                                     \
      __builtin_prefetch(b + i + AHEAD);                                     \
      __builtin_prefetch(out + i + AHEAD, 1);                                \
      pair line = {0, 0};                                                    \
      _Pragma("GCC unroll 4") for (long long j = i; j < i + LINE; j += 2) {  \
        pair X = get(x + j), A = get(a + j), B = get(b + j), R = formula;    \
        put(out + j, R);                                                     \
        line += R, (void)X, (void)A, (void)B;                                \
      }                                                                      \
      sum += line;                                                           \
    }                                                                        \
    for (; i < count; i++) {                                                 \
      pair X = both(x[i]), A = both(a[i]), B = both(b[i]), R = formula;      \
      out[i] = R[0];                                                         \
      sum += R, (void)X, (void)A, (void)B;                                   \
    }                                                                        \
  } while (0)

void tb_combine_reals(int op, double *out, const double *a, const double *b, long long count) {
  const double *x = a;
  pair sum = {0, 0};
  switch (op) {
    case TB_ADD: EACH(A + B); break;
    case TB_SUBTRACT: EACH(A - B); break;
    case TB_MULTIPLY: EACH(A * B); break;
    case TB_DIVIDE: EACH(pick((mask)(B == both(0)), both(NULL_REAL), A / B)); break;
    case TB_LESSER: EACH(pick((mask)(A < B) | (mask)(A != A), A, B)); break;
    case TB_GREATER: EACH(pick((mask)(A >= B) | (mask)(A != A), A, B)); break;
  }
}

// Adding 0 turns -0.0 into 0.0. A sum is NaN if any of its terms is, and now and then otherwise.
int tb_store_reals(int op, double *out, const double *x, const double *a, const double *b, long long count) {
  pair sum = {0, 0};
  switch (op) {
    case TB_ADD: EACH(X + rounded(A * B) + both(0)); break;
    case TB_SUBTRACT: EACH(X - rounded(A * B) + both(0)); break;
    default: EACH(X + both(0));
  }
  return sum[0] != sum[0] || sum[1] != sum[1];
}
