#include "shim.h"

int tb_reserve(tb_buffer *b, i64 size) {
  if (size <= b->capacity) return SQLITE_OK;
  i64 capacity = size + size / 2;
  char *data = realloc(b->data, capacity);
  if (!data) return SQLITE_NOMEM;
  b->data = data;
  b->capacity = capacity;
  return SQLITE_OK;
}

int tb_append(tb_buffer *b, const void *data, i64 size) {
  if (size == 0) return SQLITE_OK;
  if (tb_reserve(b, b->size + size)) return SQLITE_NOMEM;
  memcpy(b->data + b->size, data, size);
  b->size += size;
  return SQLITE_OK;
}

void tb_release(tb_buffer *b) {
  free(b->data);
  *b = (tb_buffer){0};
}
