// Removing rows. One at a time, each would move the rest of its chunk. So they are only listed as doomed,
// and go together when the table is next used, or the statement ends.
#include "columns.h"

int tb_doom_row(tb_table *t, i64 id) {
  if (tb_find(t, id) < 0) return SQLITE_OK;
  int rc = tb_in_transaction(t->store);
  if (!rc) rc = tb_append(&t->doomed, &id, sizeof id);
  t->store->has_doomed = 1;
  t->version++;
  return rc;
}

// close_gaps removes some rows of a chunk, which are given in order.
static void close_gaps(const tb_table *t, tb_chunk *c, const i64 *rows, i64 count) {
  for (int lane = 0; lane < t->lane_count; lane++) {
    char *values = tb_values(c, lane);
    int width = t->widths[lane];
    for (i64 i = 0; i < count; i++) {
      i64 from = rows[i] + 1, to = i + 1 < count ? rows[i + 1] : c->rows;
      if (to > from) memmove(values + (from - i - 1) * width, values + from * width, (to - from) * width);
    }
  }
}

// remove_from_chunk takes ids of one chunk, in order, and overwrites them.
static int remove_from_chunk(tb_table *t, i64 *ids, i64 count) {
  i64 at = tb_seek_chunk(t, ids[0] >> TB_CHUNK_BITS);
  tb_chunk *c = tb_entries(t)[at].chunk;
  if (count == c->rows) return tb_replace(t, c->key, 0);
  for (i64 i = 0; i < count; i++) ids[i] = tb_seek_row(c, tb_row_at(ids[i]));
  int rc = tb_own_chunk(t, at, &c);
  for (int lane = 0; !rc && lane < t->lane_count; lane++) rc = tb_own_lane(t, c, lane, c->rows);
  if (rc) return rc;
  close_gaps(t, c, ids, count);
  tb_count_rows(t, c, -count);
  for (int lane = 0; !rc && lane < t->lane_count; lane++) rc = tb_own_lane(t, c, lane, c->rows);  // which may shrink it
  return rc;
}

// Last to first, so that a chunk which goes leaves few entries to move.
static int remove_from_table(tb_table *t) {
  i64 *ids = (i64 *)t->doomed.data;
  i64 end = tb_sort_distinct(ids, t->doomed.size / sizeof *ids);
  int rc = SQLITE_OK;
  for (i64 start = end; !rc && end > 0; end = start) {
    while (start > 0 && ids[start - 1] >> TB_CHUNK_BITS == ids[end - 1] >> TB_CHUNK_BITS) start--;
    rc = remove_from_chunk(t, ids + start, end - start);
  }
  return rc;
}

void tb_spare_doomed(tb_store *s) {
  for (i64 i = 0; s->has_doomed && i < tb_table_count(s); i++) tb_release(&tb_tables(s)[i]->doomed);
  s->has_doomed = 0;
}

// After a failure the transaction cannot go on.
int tb_remove_doomed(tb_store *s) {
  if (!s->has_doomed) return SQLITE_OK;
  int rc = SQLITE_OK;
  for (i64 i = 0; !rc && i < tb_table_count(s); i++) rc = remove_from_table(tb_tables(s)[i]);
  tb_spare_doomed(s);
  s->broken |= rc != SQLITE_OK;
  return rc;
}

int tb_clear(tb_table *t) {
  int rc = tb_remove_doomed(t->store);
  while (!rc && tb_chunk_count(t)) rc = tb_replace(t, tb_entries(t)[tb_chunk_count(t) - 1].key, 0);
  return rc;
}
