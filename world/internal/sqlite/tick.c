// SQL functions of the running system: turns, seeded randomness, and failing on purpose.
// random.go does the same mixing for Go; recordings depend on every bit.
#include "shim.h"

enum { MAX_TURNS = 1000000000, RANDOM_KIND = 6 };

static u64 mix(u64 state, u64 word) {
  u64 z = (state ^ word) + 0x9e3779b97f4a7c15ull;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ull;
  z = (z ^ z >> 27) * 0x94d049bb133111ebull;
  return z ^ z >> 31;
}

static u64 mix_key(u64 state, sqlite3_value *key) {
  int kind = sqlite3_value_type(key);
  if (kind == SQLITE_NULL) return mix(state, kind);
  if (kind == SQLITE_INTEGER) return mix(mix(state, kind), sqlite3_value_int64(key));
  if (kind == SQLITE_FLOAT) {
    double x = sqlite3_value_double(key);
    int whole = x >= -0x1p63 && x < 0x1p63 && x == (double)(i64)x;
    return whole ? mix(mix(state, SQLITE_INTEGER), (i64)x) : mix(mix(state, kind), tb_bits(x));
  }
  const unsigned char *bytes = sqlite3_value_blob(key);
  int size = sqlite3_value_bytes(key);
  state = mix(mix(state, kind), size);
  for (int i = 0; bytes && i < size; i++) state = mix(state, bytes[i]);
  return state;
}

static void keyed_rand(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  u64 state = ((tb_conn *)sqlite3_user_data(ctx))->stream;
  for (int i = 0; i < argc; i++) state = mix_key(state, argv[i]);
  sqlite3_result_double(ctx, (state >> 11) * 0x1p-53);
}

static u64 draw(tb_conn *c) { return mix(mix(c->stream, RANDOM_KIND), c->draws++); }

static void seeded_random(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  i64 n = draw(sqlite3_user_data(ctx));
  sqlite3_result_int64(ctx, n == INT64_MIN ? 0 : n);  // abs() overflows on the lowest integer
}

static void seeded_blob(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  i64 size = sqlite3_value_int64(argv[0]);
  if (size < 1) size = 1;
  if (size > TB_MAX_VALUE_BYTES) { sqlite3_result_error_toobig(ctx); return; }
  unsigned char *bytes = malloc(size);
  if (!bytes) { sqlite3_result_error_nomem(ctx); return; }
  u64 word = 0;
  for (i64 i = 0; i < size; i++, word >>= 8) {
    if (i % 8 == 0) word = draw(sqlite3_user_data(ctx));
    bytes[i] = word;
  }
  sqlite3_result_blob(ctx, bytes, size, SQLITE_TRANSIENT);
  free(bytes);
}

static i64 turn_count(sqlite3_context *ctx, sqlite3_value *value) {
  i64 n = sqlite3_value_int64(value);
  if (n >= 1 && n <= MAX_TURNS) return n;
  sqlite3_result_error(ctx, "the number of turns must be from 1 to 1000000000", -1);
  return 0;
}

static void turn(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_conn *c = sqlite3_user_data(ctx);
  i64 n = turn_count(ctx, argv[0]);
  if (!n || sqlite3_value_type(argv[1]) == SQLITE_NULL) return;
  i64 group = sqlite3_value_int64(argv[1]) % n;
  sqlite3_result_int64(ctx, (group < 0 ? group + n : group) == c->tick / c->every % n);
}

static void turn_dt(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_conn *c = sqlite3_user_data(ctx);
  i64 n = turn_count(ctx, argv[0]);
  if (n) sqlite3_result_double(ctx, (double)(n * c->every) / (double)c->hz);
}

static void reject(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  if (sqlite3_value_type(argv[0]) == SQLITE_NULL) return;
  const char *reason = sqlite3_value_blob(argv[0]);
  sqlite3_result_error(ctx, reason ? reason : "rejected", reason ? sqlite3_value_bytes(argv[0]) : -1);
}

// None is marked deterministic: that keeps them out of indexes and generated columns.
int tb_add_tick_functions(tb_conn *c) {
  static const struct { const char *name; int argc; sql_function *run; } all[] = {
      {"rand", -1, keyed_rand}, {"random", 0, seeded_random}, {"randomblob", 1, seeded_blob}, {"turn", 2, turn}, {"turn_dt", 1, turn_dt},
      {"reject", 1, reject}};
  int rc = SQLITE_OK;
  for (size_t i = 0; i < sizeof all / sizeof *all && !rc; i++)
    rc = sqlite3_create_function(c->db, all[i].name, all[i].argc, SQLITE_UTF8 | SQLITE_INNOCUOUS, c->owner, all[i].run, 0, 0);
  return rc;
}
