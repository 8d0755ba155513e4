// query SQL ARGUMENTS RESULTS runs the file SQL on a world's connection, once for
// each pair of doubles in the file ARGUMENTS, and writes a line for each cell.
#include <stdio.h>
#include "shim.h"

// Go has these two, for reading a snapshot in place, which this program never does.
int tb_read_source(uintptr_t source, void *out, int size, i64 offset) { return SQLITE_IOERR; }
void tb_close_source(uintptr_t source) {}

static int fail(const char *why) {
  fprintf(stderr, "%s\n", why);
  return 1;
}

static void print_cell(FILE *out, tb_cell cell, const char *bytes) {
  if (cell.kind == SQLITE_TEXT)
    fprintf(out, "%.*s\n", (int)cell.size, bytes + cell.bits);
  else if (cell.kind == SQLITE_NULL)
    fprintf(out, "NULL\n");
  else
    fprintf(out, "%llx\n", (u64)cell.bits);
}

int main(int argc, char **argv) {
  if (argc != 4) return fail("usage: query SQL ARGUMENTS RESULTS");
  FILE *text = fopen(argv[1], "rb"), *in = fopen(argv[2], "rb"), *out = fopen(argv[3], "wb");
  static char sql[1 << 16];
  if (!text || !in || !out || !fread(sql, 1, sizeof sql - 1, text)) return fail("a file cannot be used");

  tb_conn *c = calloc(1, sizeof *c);
  c->steps_left = INT64_MAX;
  sqlite3_stmt *s;
  if (tb_register_vfs() || tb_open(c, c) || sqlite3_prepare_v2(c->db, sql, -1, &s, 0)) return fail(sqlite3_errmsg(c->db));

  tb_rows rows = {0};
  for (uint64_t pair[2]; fread(pair, sizeof pair, 1, in);) {
    tb_cell args[] = {{.bits = pair[0], .kind = SQLITE_FLOAT}, {.bits = pair[1], .kind = SQLITE_FLOAT}};
    rows.cells.size = rows.bytes.size = 0;
    if (tb_run(c, s, args, 2, 1, 0, &rows, TB_MAX_VALUE_BYTES)) return fail(sqlite3_errmsg(c->db));
    for (int i = 0; i < sqlite3_column_count(s); i++) print_cell(out, ((tb_cell *)rows.cells.data)[i], rows.bytes.data);
  }
  return fclose(out) ? fail("the results cannot be written") : 0;
}
