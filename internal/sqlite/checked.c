// Built-in functions that are safe only with some arguments. Each is replaced
// by a check, which then runs the original on a plain connection.
#include <stdio.h>
#include "shim.h"

enum { MAX_ARGS = 32 };
// One search cannot be interrupted, and costs up to the product of its lengths.
static const i64 MAX_SEARCH_WORK = 1ll << 31;

static void run_original(sqlite3_context *ctx, tb_checked *f, int argc, sqlite3_value **argv) {
  tb_conn *c = f->conn;
  if (argc > MAX_ARGS) { sqlite3_result_error(ctx, "too many arguments", -1); return; }
  if (!c->plain) {
    if (sqlite3_open_v2(":memory:", &c->plain, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "tickbase")) { sqlite3_result_error_nomem(ctx); return; }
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
  for (int i = 0; i < argc && !rc; i++) rc = sqlite3_bind_value(f->stmt, i + 1, argv[i]);
  if (!rc && sqlite3_step(f->stmt) == SQLITE_ROW)
    sqlite3_result_value(ctx, sqlite3_column_value(f->stmt, 0));
  else
    sqlite3_result_error(ctx, sqlite3_errmsg(c->plain), -1);
  sqlite3_reset(f->stmt);
}

static int has_bytes(sqlite3_value *v) { return sqlite3_value_type(v) == SQLITE_TEXT || sqlite3_value_type(v) == SQLITE_BLOB; }

static int spells(sqlite3_value *v, const char *word) {
  size_t size = has_bytes(v) ? sqlite3_value_bytes(v) : 0, letters = strlen(word);
  const char *text = size >= letters ? sqlite3_value_blob(v) : 0;
  // SQLite reads these arguments up to their first NUL.
  return text && (size == letters || !text[letters]) && !sqlite3_strnicmp(text, word, letters);
}

static void checked_date(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_checked *f = sqlite3_user_data(ctx);
  int outside = argc <= f->first_time;
  for (int i = f->first_time; i < argc; i++) {
    sqlite3_value *v = argv[i];
    if (i < f->first_time + f->times)
      outside |= spells(v, "now") || spells(v, "subsec") || spells(v, "subsecond");
    else
      outside |= spells(v, "localtime") || spells(v, "utc");
  }
  if (outside) { sqlite3_result_error(ctx, TB_WALL_CLOCK, -1); return; }
  run_original(ctx, f, argc, argv);
}

static void checked_search(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  if (has_bytes(argv[0]) && has_bytes(argv[1]) && (i64)sqlite3_value_bytes(argv[0]) * sqlite3_value_bytes(argv[1]) > MAX_SEARCH_WORK)
    { sqlite3_result_error(ctx, "a search in text is too long: the product of the two lengths must be at most 2^31", -1); return; }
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
