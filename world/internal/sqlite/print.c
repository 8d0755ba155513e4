// SQL's print(). It only lists its text for Go, and never fails, so it changes nothing of a tick.
#include "shim.h"

char *sqlite3_snprintf(int, char *, const char *, ...);

// add cuts what does not fit in the line that begins at start.
static void add(tb_buffer *b, i64 start, const char *text, i64 size) {
  for (i64 i = 0; i < size && b->size - start < TB_MAX_PRINT_BYTES; i++) b->data[b->size++] = text[i] ? text[i] : ' ';
}

// Numbers are worded here, since asking SQLite for their text would change the values in place.
static void add_value(tb_buffer *b, i64 start, sqlite3_value *v) {
  char word[40] = "NULL";
  int kind = sqlite3_value_type(v);
  if (kind == SQLITE_INTEGER) sqlite3_snprintf(sizeof word, word, "%lld", sqlite3_value_int64(v));
  if (kind == SQLITE_FLOAT) sqlite3_snprintf(sizeof word, word, "%!.15g", sqlite3_value_double(v));
  if (kind != SQLITE_TEXT && kind != SQLITE_BLOB) {
    add(b, start, word, strlen(word));
    return;
  }
  const unsigned char *bytes = sqlite3_value_blob(v);
  int size = bytes ? sqlite3_value_bytes(v) : 0;
  if (kind == SQLITE_TEXT) {
    add(b, start, (const char *)bytes, size);
    return;
  }
  add(b, start, "x'", 2);
  for (int i = 0; i < size && i < TB_MAX_PRINT_BYTES; i++) add(b, start, sqlite3_snprintf(sizeof word, word, "%02x", bytes[i]), 2);
  add(b, start, "'", 1);
}

static void print(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  tb_conn *c = sqlite3_user_data(ctx);
  tb_buffer *b = &c->printed;
  i64 start = b->size;
  if (c->prints_left-- <= 0 || tb_reserve(b, start + TB_MAX_PRINT_BYTES + 1)) return;
  for (int i = 0; i < argc; i++) {
    if (i) add(b, start, " ", 1);
    add_value(b, start, argv[i]);
  }
  b->data[b->size++] = 0;
}

// It is not marked deterministic, or SQLite would run it once for all rows.
int tb_add_print(tb_conn *c) {
  return sqlite3_create_function(c->db, "print", -1, SQLITE_UTF8 | SQLITE_INNOCUOUS, c->owner, print, 0, 0);
}
