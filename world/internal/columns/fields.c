// Moving floats between columns and Go's structs. This is C so that it can take two rows at once, and ask for memory
// well before it needs it. Up to three fields go along together, so that each struct is fetched once.
// A sum is NaN if any of its terms is, and now and then otherwise, which only costs time.
#include "columns.h"

enum { TOGETHER = 3, LINE = 8, AHEAD = 256 };
enum { LOAD, COMPARE, STORE };

typedef double pair __attribute__((vector_size(16)));
typedef uint64_t pair_of_bits __attribute__((vector_size(16)));

// The compiler makes a copy of such a function for each work and count, with everything in registers.
#define SPECIALISED static inline __attribute__((always_inline))
#define EACH_FIELD _Pragma("GCC unroll 3") for (int n = 0; n < count; n++)
#define EACH_PAIR_OF_A_LINE _Pragma("GCC unroll 4") for (int i = 0; i < LINE; i += 2, row += 2)

static inline pair get(const void *from) { pair p; memcpy(&p, from, sizeof p); return p; }
static inline void put(void *to, pair p) { memcpy(to, &p, sizeof p); }

// This and the next do whole lines of rows, and return how many rows that was.
SPECIALISED i64 move_lines(int work, int count, tb_field *fields, i64 rows) {
  double *values[TOGETHER];
  char *items[TOGETHER];
  pair sums[TOGETHER] = {0};
  pair_of_bits differs[TOGETHER] = {0};
  const i64 stride = fields->stride;
  EACH_FIELD values[n] = (double *)fields[n].values, items[n] = (char *)fields[n].items;
  i64 row = 0;
  for (int all_differ = 0; row + LINE <= rows && !all_differ;) {
    EACH_FIELD if (work != COMPARE) __builtin_prefetch(values[n] + row + AHEAD);
    EACH_PAIR_OF_A_LINE EACH_FIELD {
      double *first = (double *)(items[n] + row * stride), *second = (double *)(items[n] + (row + 1) * stride);
      if (work == LOAD) {
        sums[n] += get(values[n] + row);
        *first = values[n][row];
        *second = values[n][row + 1];
        continue;
      }
      pair p = {*first, *second};
      if (work == COMPARE) differs[n] |= (pair_of_bits)p ^ (pair_of_bits)get(values[n] + row);
      if (work == STORE) put(values[n] + row, p + (pair){0, 0});  // which turns -0.0 into 0.0
      if (work == STORE) sums[n] += p;
    }
    all_differ = work == COMPARE && row == LINE;
    EACH_FIELD all_differ = all_differ && (differs[n][0] | differs[n][1]);
  }
  EACH_FIELD {
    fields[n].sum += sums[n][0] + sums[n][1];
    fields[n].differs = (differs[n][0] | differs[n][1]) != 0;
  }
  return row;
}

// The structs are those fields and nothing else, so two of them are count pairs in a row.
SPECIALISED i64 load_packed(int count, tb_field *fields, i64 rows) {
  double *values[TOGETHER], *items = (double *)fields->items;
  pair sums[TOGETHER] = {0};
  EACH_FIELD values[n] = (double *)fields[n].values;
  i64 row = 0;
  while (row + LINE <= rows) {
    EACH_FIELD __builtin_prefetch(values[n] + row + AHEAD);
    EACH_PAIR_OF_A_LINE EACH_FIELD {
      int first = 2 * n, second = 2 * n + 1;
      pair p = {values[first % count][row + first / count], values[second % count][row + second / count]};
      put(items + row * count + first, p);
      sums[n] += p;
    }
  }
  EACH_FIELD fields[2 * n % count].sum += sums[n][0], fields[(2 * n + 1) % count].sum += sums[n][1];
  return row;
}

SPECIALISED void move(int work, int count, tb_field *fields, i64 rows) {
  int packed = work == LOAD && fields->stride == count * (i64)sizeof(double);
  EACH_FIELD packed &= fields[n].items == fields->items + n * sizeof(double);
  i64 done = packed ? load_packed(count, fields, rows) : move_lines(work, count, fields, rows);
  for (tb_field *f = fields; f < fields + count; f++) {
    for (i64 row = done; row < rows && (work != COMPARE || !f->differs); row++) {
      double *item = (double *)(f->items + row * f->stride), *value = (double *)f->values + row;
      if (work == LOAD) f->sum += *item = *value;
      if (work == STORE) f->sum += *value = *item + 0.0;
      if (work == COMPARE) f->differs = tb_bits(*item) != tb_bits(*value);
    }
  }
}

SPECIALISED void move_all(int work, tb_field *fields, int count, i64 rows) {
  for (int n; count > 0; fields += n, count -= n) {
    for (n = 1; n < count && n < TOGETHER && fields[n].stride == fields->stride;) n++;
    if (n == 1) move(work, 1, fields, rows);
    if (n == 2) move(work, 2, fields, rows);
    if (n == 3) move(work, 3, fields, rows);
  }
}

void tb_load_fields(tb_field *fields, int count, i64 rows) { move_all(LOAD, fields, count, rows); }
void tb_compare_fields(tb_field *fields, int count, i64 rows) { move_all(COMPARE, fields, count, rows); }
void tb_store_fields(tb_field *fields, int count, i64 rows) { move_all(STORE, fields, count, rows); }
