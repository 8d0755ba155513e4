// Chunks and their blocks, which are counted and shared, and the spare memory that they come from.
#include "columns.h"

enum { SMALLEST = 32, TRANSACTIONS_PER_TRIM = 64 };

// The workers of a parallel pass take memory at the same time, each for a moment.
static void lock(tb_store *s) { while (__atomic_test_and_set(&s->spares_locked, __ATOMIC_ACQUIRE)) {} }
static void unlock(tb_store *s) { __atomic_clear(&s->spares_locked, __ATOMIC_RELEASE); }

static i64 capacity(int size_class) { return (i64)SMALLEST << size_class; }

static void *pop(tb_spares *spares) {
  void **memory = spares->first;
  if (!memory) return 0;
  spares->first = *memory;
  spares->count--;
  if (spares->count < spares->fewest) spares->fewest = spares->count;
  return memory;
}

// take returns a block with room for that many bytes. Freed ones are kept for it, since malloc would hand
// them back to the system, and fresh pages cost more than the work that is done on them.
static tb_block *take(tb_store *s, i64 bytes) {
  int size_class = 0;
  while (capacity(size_class) < bytes) size_class++;
  lock(s);
  tb_block *block = pop(&s->spares[size_class]);
  unlock(s);
  if (!block) block = sqlite3_malloc64(sizeof *block + capacity(size_class));
  if (block) *block = (tb_block){.size_class = size_class, .refs = 1};
  return block;
}

static void give(tb_store *s, void *memory, int size_class) {
  tb_spares *spares = &s->spares[size_class];
  lock(s);
  memcpy(memory, &spares->first, sizeof spares->first);
  spares->first = memory;
  spares->count++;
  unlock(s);
}

// Now and then, this frees what has not been needed since the last time.
void tb_trim_spares(tb_store *s, int all) {
  if (!all && ++s->transactions % TRANSACTIONS_PER_TRIM) return;
  for (tb_spares *spares = s->spares; spares < s->spares + TB_SIZE_CLASSES; spares++) {
    for (i64 n = all ? spares->count : spares->fewest; n > 0; n--) sqlite3_free(pop(spares));
    spares->fewest = spares->count;
  }
}

static void drop_block(tb_store *s, tb_block *block) {
  if (block && --block->refs == 0) give(s, block, block->size_class);
}

// A chunk lives in a block's memory, and starts as a block does.
static tb_chunk *take_chunk(tb_table *t, i64 key, i64 rows) {
  tb_block *block = take(t->store, sizeof(tb_chunk) + t->lane_count * sizeof(tb_lane) - sizeof(tb_block));
  if (!block) return 0;
  tb_chunk fresh = {.size_class = block->size_class, .refs = 1, .key = key, .rows = rows};
  return memcpy(block, &fresh, sizeof fresh);
}

// The new chunk's values are not set.
tb_chunk *tb_new_chunk(tb_table *t, i64 key, int rows) {
  tb_chunk *c = take_chunk(t, key, rows);
  if (!c) return 0;
  int whole = 1;
  for (int lane = 0; lane < t->lane_count; lane++) {
    tb_block *block = take(t->store, rows * t->widths[lane]);
    tb_lanes(c)[lane] = (tb_lane){.block = block};
    if (block) block->used = rows;
    else whole = 0;
  }
  if (!whole) tb_drop_chunk(t, c);
  return whole ? c : 0;
}

// The copy shares every block.
tb_chunk *tb_copy_chunk(tb_table *t, const tb_chunk *c) {
  tb_chunk *copy = take_chunk(t, c->key, c->rows);
  for (int lane = 0; copy && lane < t->lane_count; lane++) {
    tb_lanes(copy)[lane] = tb_lanes(c)[lane];
    tb_lanes(copy)[lane].block->refs++;
  }
  return copy;
}

int tb_has_room(const tb_table *t, const tb_chunk *c, int lane, int rows) {
  return capacity(tb_lanes(c)[lane].block->size_class) >= rows * t->widths[lane];
}

// This readies a lane to be written, with room for that many rows.
int tb_own_lane(tb_table *t, tb_chunk *c, int lane, int rows) {
  tb_lane *l = &tb_lanes(c)[lane];
  if (l->block->refs > 1 || !tb_has_room(t, c, lane, rows)) {
    tb_block *own = take(t->store, rows * t->widths[lane]);
    if (!own) return SQLITE_NOMEM;
    memcpy(own + 1, l->block + 1, c->rows * t->widths[lane]);
    drop_block(t->store, l->block);
    l->block = own;
  }
  l->block->used = rows;
  l->hash = c->hash = 0;
  return SQLITE_OK;
}

// A draft is a copy of base that is in no table yet. This starts one, or goes on with one, and readies some of its lanes.
// Without memory it returns 0, and a draft that it was given is still the caller's.
tb_chunk *tb_draft(tb_table *t, const tb_chunk *base, tb_chunk *draft, const int32_t *lanes, int count) {
  tb_chunk *c = draft ? draft : tb_copy_chunk(t, base);
  for (int i = 0; c && i < count; i++) {
    if (tb_lanes(c)[lanes[i]].block != tb_lanes(base)[lanes[i]].block) continue;
    if (tb_own_lane(t, c, lanes[i], c->rows)) {
      if (!draft) tb_drop_chunk(t, c);
      return 0;
    }
  }
  return c;
}

void tb_drop_chunk(tb_table *t, tb_chunk *c) {
  if (!c || --c->refs > 0) return;
  for (int lane = 0; lane < t->lane_count; lane++) drop_block(t->store, tb_lanes(c)[lane].block);
  give(t->store, c, c->size_class);
}

// This is the memory that a chunk takes, beyond what it shares with another, which may be 0.
i64 tb_bytes_apart(const tb_table *t, const tb_chunk *c, const tb_chunk *other) {
  i64 bytes = sizeof(tb_block) + capacity(c->size_class);
  for (int lane = 0; lane < t->lane_count; lane++) {
    tb_block *block = tb_lanes(c)[lane].block;
    if (!other || block != tb_lanes(other)[lane].block) bytes += sizeof *block + capacity(block->size_class);
  }
  return bytes;
}
