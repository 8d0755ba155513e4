// Built-in functions that are safe only with some arguments. Each is replaced
// by a check, which then runs the original on a plain connection.
#include <math.h>
#include <stdio.h>
#include "shim.h"

enum { MAX_ARGS = 32 };
// One search cannot be interrupted, and costs up to the product of its lengths.
static const i64 MAX_SEARCH_WORK = 1ll << 31;

static int has_bytes(sqlite3_value *v) { return sqlite3_value_type(v) == SQLITE_TEXT || sqlite3_value_type(v) == SQLITE_BLOB; }

static int spells(sqlite3_value *v, const char *word) {
  size_t size = has_bytes(v) ? sqlite3_value_bytes(v) : 0, letters = strlen(word);
  const char *text = size >= letters ? sqlite3_value_blob(v) : 0;
  // SQLite reads these arguments up to their first NUL.
  return text && (size == letters || !text[letters]) && !sqlite3_strnicmp(text, word, letters);
}

// SQLite rounds a date to milliseconds with arithmetic that arm64 fuses, so CPUs
// can disagree near half a millisecond. A time that is a float is rounded here first.
static double whole_milliseconds(double time, sqlite3_value *modifier) {
  const double last_julian_day = 5373484.5;
  int unix_time = modifier && (spells(modifier, "unixepoch") || (spells(modifier, "auto") && (time < 0 || time >= last_julian_day)));
  double per_unit = unix_time ? 1e3 : 864e5;
  return round(time * per_unit) / per_unit;
}

// too_fine finds a number in text with more than three decimals, or with an exponent.
static int too_fine(sqlite3_value *v) {
  const char *text = has_bytes(v) ? sqlite3_value_blob(v) : 0;
  int size = text ? sqlite3_value_bytes(v) : 0;
  int decimals = -1;  // the digits since a point; -1 outside a fraction
  int in_number = 0;
  for (int i = 0; i < size; i++) {
    int digit = text[i] >= '0' && text[i] <= '9';
    decimals = text[i] == '.' ? 0 : digit && decimals >= 0 ? decimals + 1 : -1;
    if (decimals > 3 || (in_number && (text[i] | 0x20) == 'e')) return 1;
    in_number = digit || text[i] == '.';
  }
  return 0;
}

static void run_original(sqlite3_context *ctx, tb_checked *f, int argc, sqlite3_value **argv) {
  tb_conn *c = f->conn;
  if (tb_stopping(c->owner)) { sqlite3_result_error_code(ctx, SQLITE_INTERRUPT); return; }  // a search can take a second
  if (argc > MAX_ARGS) { sqlite3_result_error(ctx, "too many arguments", -1); return; }
  if (!c->plain) {
    if (sqlite3_open_v2(":memory:", &c->plain, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "tickbase")) {
      sqlite3_result_error_nomem(ctx);
      return;
    }
    sqlite3_limit(c->plain, SQLITE_LIMIT_LENGTH, TB_MAX_VALUE_BYTES);
  }
  if (!f->stmt || f->argc != argc) {
    char sql[32 + 2 * MAX_ARGS];
    int at = sprintf(sql, "SELECT %s(?", f->name);
    for (int i = 1; i < argc; i++) at += sprintf(sql + at, ",?");
    strcpy(sql + at, ")");
    sqlite3_finalize(f->stmt);
    f->argc = argc;
    if (sqlite3_prepare_v2(c->plain, sql, -1, &f->stmt, 0)) { sqlite3_result_error(ctx, sqlite3_errmsg(c->plain), -1); return; }
  }
  int rc = SQLITE_OK;
  for (int i = 0; i < argc && !rc; i++) {
    if (i >= f->first_time && i < f->first_time + f->times && sqlite3_value_type(argv[i]) == SQLITE_FLOAT)
      rc = sqlite3_bind_double(f->stmt, i + 1, whole_milliseconds(sqlite3_value_double(argv[i]), i + 1 < argc ? argv[i + 1] : 0));
    else
      rc = sqlite3_bind_value(f->stmt, i + 1, argv[i]);
  }
  if (!rc && sqlite3_step(f->stmt) == SQLITE_ROW)
    sqlite3_result_value(ctx, sqlite3_column_value(f->stmt, 0));
  else
    sqlite3_result_error(ctx, sqlite3_errmsg(c->plain), -1);
  sqlite3_reset(f->stmt);
}

static void checked_date(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_checked *f = sqlite3_user_data(ctx);
  int reads_clock = argc <= f->first_time;
  for (int i = f->first_time; i < argc; i++) {
    sqlite3_value *v = argv[i];
    if (too_fine(v)) {
      sqlite3_result_error(ctx, "CPUs may round this date differently: write its numbers with at most three decimals", -1);
      return;
    }
    if (i < f->first_time + f->times)
      reads_clock |= spells(v, "now") || spells(v, "subsec") || spells(v, "subsecond");
    else
      reads_clock |= spells(v, "localtime") || spells(v, "utc");
  }
  if (reads_clock) {
    f->conn->saw_clock = 1;
    sqlite3_result_error(ctx, TB_WALL_CLOCK, -1);
    return;
  }
  run_original(ctx, f, argc, argv);
}

static void checked_search(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  if (has_bytes(argv[0]) && has_bytes(argv[1]) && (i64)sqlite3_value_bytes(argv[0]) * sqlite3_value_bytes(argv[1]) > MAX_SEARCH_WORK) {
    sqlite3_result_error(ctx, "a search in text is too long: the product of the two lengths must be at most 2^31", -1);
    return;
  }
  run_original(ctx, sqlite3_user_data(ctx), argc, argv);
}

int tb_add_checked_functions(tb_conn *c) {
  static const struct { const char *name; int argc, first_time, times; } all[TB_CHECKED_FUNCTIONS] = {
      {"date", -1, 0, 1}, {"time", -1, 0, 1}, {"datetime", -1, 0, 1}, {"julianday", -1, 0, 1}, {"unixepoch", -1, 0, 1},
      {"strftime", -1, 1, 1}, {"timediff", 2, 0, 2},
      {"instr", 2}, {"replace", 3}, {"trim", 2}, {"ltrim", 2}, {"rtrim", 2}, {"unhex", 2}};
  int rc = SQLITE_OK;
  for (int i = 0; i < TB_CHECKED_FUNCTIONS && !rc; i++) {
    c->checked[i] = (tb_checked){.conn = c, .name = all[i].name, .first_time = all[i].first_time, .times = all[i].times};
    rc = sqlite3_create_function(c->db, all[i].name, all[i].argc, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                                 &c->checked[i], all[i].times ? checked_date : checked_search, 0, 0);
  }
  return rc;
}
