// Finding, changing, adding and removing the rows of a table. The values are already of their columns' types.
#include "columns.h"

// This is the index of the first chunk whose key is not lower.
i64 tb_seek_chunk(const tb_table *t, i64 key) {
  const tb_entry *entries = tb_entries(t);
  i64 low = 0, high = tb_chunk_count(t);
  if (high == 0) return 0;
  i64 without_gaps = key - entries[0].key;
  if (without_gaps >= 0 && without_gaps < high && entries[without_gaps].key == key) return without_gaps;
  while (low < high) {
    i64 middle = (low + high) / 2;
    if (entries[middle].key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

// This is the first row whose id is not lower. The number of gaps bounds how far off it can be.
int tb_seek_row(const tb_chunk *c, int offset) {
  const uint16_t *offsets = tb_values(c, TB_ID_LANE);
  if (c->rows == 0 || offset <= offsets[0]) return 0;
  int last = offsets[c->rows - 1];
  if (offset > last) return c->rows;
  int low = c->rows - 1 - (last - offset), high = offset - offsets[0];
  if (low < 0) low = 0;
  if (high > c->rows - 1) high = c->rows - 1;
  while (low < high) {
    int middle = (low + high) / 2;
    if (offsets[middle] < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

static int has_key(const tb_table *t, i64 at, i64 key) { return at < tb_chunk_count(t) && tb_entries(t)[at].key == key; }

tb_chunk *tb_chunk_of(const tb_table *t, i64 key) {
  i64 at = tb_seek_chunk(t, key);
  return has_key(t, at, key) ? tb_entries(t)[at].chunk : 0;
}

// This is -1 if there is no such row.
tb_place tb_find(const tb_table *t, i64 id) {
  i64 key = id >> TB_CHUNK_BITS, at = tb_seek_chunk(t, key);
  if (!has_key(t, at, key)) return -1;
  const tb_chunk *c = tb_entries(t)[at].chunk;
  int row = tb_seek_row(c, tb_row_at(id));
  return row < c->rows && tb_id(c, row) == id ? at * TB_CHUNK_ROWS + row : -1;
}

static void tally(tb_table *t, i64 chunks, i64 rows) {
  t->rows += rows;
  t->store->bytes += chunks * (t->lane_count + 1) * TB_LANE_OVERHEAD + rows * t->row_bytes;
}

// This puts a chunk, or none, under a key, and returns what was there. The entries must have room.
tb_chunk *tb_swap(tb_table *t, i64 key, tb_chunk *c) {
  i64 at = tb_seek_chunk(t, key);
  tb_entry *entry = tb_entries(t) + at;
  tb_chunk *old = has_key(t, at, key) ? entry->chunk : 0;
  i64 bytes_from_here = t->entries.size - at * sizeof *entry;
  if (c && !old) {
    memmove(entry + 1, entry, bytes_from_here);
    t->entries.size += sizeof *entry;
  } else if (old && !c) {
    memmove(entry, entry + 1, bytes_from_here - sizeof *entry);
    t->entries.size -= sizeof *entry;
  }
  if (c) *entry = (tb_entry){.key = key, .hash = c->hash, .chunk = c};
  tally(t, (c != 0) - (old != 0), (c ? c->rows : 0) - (old ? old->rows : 0));

  t->version++;
  if (!c || !old || c->rows != old->rows) t->changed_at[TB_ID_LANE] = t->version;
  for (int lane = 0; c && old && lane < t->lane_count; lane++)
    if (tb_lanes(c)[lane].block != tb_lanes(old)[lane].block) t->changed_at[lane] = t->version;
  return old;
}

static int make_room(tb_table *t) { return tb_reserve(&t->entries, t->entries.size + sizeof(tb_entry)); }

// This adds a chunk outside any transaction. Like tb_replace, it takes the chunk over even if it fails.
int tb_load_chunk(tb_table *t, tb_chunk *c) {
  int rc = make_room(t);
  tb_drop_chunk(t, rc ? c : tb_swap(t, c->key, c));
  return rc;
}

// This is tb_swap in a way that can be undone.
int tb_replace(tb_table *t, i64 key, tb_chunk *c) {
  tb_store *s = t->store;
  tb_chunk *old = tb_chunk_of(t, key);
  int rc = tb_in_transaction(s);
  if (!rc) rc = make_room(t);
  int noted = !rc && !(old && tb_is_new(s, old));
  if (noted) rc = tb_note(t, key, old);
  if (rc) {
    tb_drop_chunk(t, c);
    return rc;
  }
  if (c) c->epoch = s->epoch;
  tb_swap(t, key, c);
  if (!noted) tb_drop_chunk(t, old);
  return SQLITE_OK;
}

// tb_own_chunk leaves in an entry a chunk that nothing else needs as it is.
int tb_own_chunk(tb_table *t, i64 at, tb_chunk **own) {
  tb_chunk *c = tb_entries(t)[at].chunk;
  if (c->refs > 1 || !tb_is_new(t->store, c)) {
    c = tb_copy_chunk(t, c);
    int rc = c ? tb_replace(t, c->key, c) : SQLITE_NOMEM;
    if (rc) return rc;
  }
  tb_entries(t)[at].hash = c->hash = 0;
  t->version++;
  *own = c;
  return SQLITE_OK;
}

static void put_cell(tb_chunk *c, const tb_column *column, int row, tb_cell cell) {
  int null = cell.kind == SQLITE_NULL;
  ((uint64_t *)tb_values(c, column->lane))[row] = !null ? cell.bits : column->real ? TB_NULL_REAL : 0;
  if (column->null_lane) ((char *)tb_values(c, column->null_lane))[row] = null;
}

// There is a cell for each column. One that is TB_KEEP, or no different, copies nothing.
int tb_set_row(tb_table *t, tb_place place, const tb_cell *cells) {
  tb_chunk *c = tb_chunk_at(t, place);
  int row = tb_row_at(place), owned = 0;
  for (int i = 0; i < t->column_count; i++) {
    if (cells[i].kind == TB_KEEP) continue;
    const tb_column *column = &t->columns[i];
    tb_cell old = tb_get(c, column, row);
    if (old.kind == cells[i].kind && (old.kind == SQLITE_NULL || old.bits == cells[i].bits)) continue;
    int rc = owned ? SQLITE_OK : tb_own_chunk(t, place >> TB_CHUNK_BITS, &c);
    if (!rc) rc = tb_own_lane(t, c, column->lane, c->rows);
    if (!rc && column->null_lane) rc = tb_own_lane(t, c, column->null_lane, c->rows);
    if (rc) return rc;
    owned = 1;
    put_cell(c, column, row, cells[i]);
    t->changed_at[column->lane] = t->version;
  }
  return SQLITE_OK;
}

// A row may be added at the end of a shared block, where no other chunk looks. So a spawn copies nothing.
static int lengthen(tb_table *t, tb_chunk *c, int lane, int at_end) {
  tb_lane *l = &tb_lanes(c)[lane];
  if (!at_end || l->block->used != c->rows || !tb_has_room(t, c, lane, c->rows + 1)) return tb_own_lane(t, c, lane, c->rows + 1);
  l->block->used++;
  l->hash = 0;
  return SQLITE_OK;
}

// tb_count_rows notes that a chunk of its own has gained or lost some.
void tb_count_rows(tb_table *t, tb_chunk *c, i64 more) {
  c->rows += more;
  tally(t, 0, more);
  t->changed_at[TB_ID_LANE] = t->version;
}

static void open_gap(tb_table *t, tb_chunk *c, int row) {
  for (int lane = 0; lane < t->lane_count; lane++) {
    char *values = tb_values(c, lane);
    int width = t->widths[lane];
    memmove(values + (row + 1) * width, values + row * width, (c->rows - row) * width);
  }
  tb_count_rows(t, c, 1);
}

// The table must not have the id yet.
int tb_add_row(tb_table *t, i64 id, const tb_cell *cells) {
  i64 key = id >> TB_CHUNK_BITS, at = tb_seek_chunk(t, key);
  tb_chunk *c = 0;
  int rc, row = 0;
  if (has_key(t, at, key)) {
    rc = tb_own_chunk(t, at, &c);
    if (!rc) row = tb_seek_row(c, tb_row_at(id));
    for (int lane = 0; !rc && lane < t->lane_count; lane++) rc = lengthen(t, c, lane, row == c->rows);
    if (!rc) open_gap(t, c, row);
  } else {
    c = tb_new_chunk(t, key, 1);
    rc = c ? tb_replace(t, key, c) : SQLITE_NOMEM;
  }
  if (rc) return rc;
  ((uint16_t *)tb_values(c, TB_ID_LANE))[row] = tb_row_at(id);
  for (int i = 0; i < t->column_count; i++) put_cell(c, &t->columns[i], row, cells[i]);
  return SQLITE_OK;
}
