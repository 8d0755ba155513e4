// Chunks and their blocks, which are counted and shared, and the spare memory that they come from.
#include "search.h"

enum { SMALLEST = 32, TRANSACTIONS_PER_TRIM = 64 };

static i64 capacity(int size_class) { return (i64)SMALLEST << size_class; }

static int size_class_for(i64 bytes) { return bytes <= SMALLEST ? 0 : 64 - __builtin_clzll((bytes - 1) / SMALLEST); }

static void *pop(tb_spares *spares) {
  if (spares->stack.size == 0) return 0;
  spares->stack.size -= sizeof(void *);
  if (spares->stack.size < spares->lowest) spares->lowest = spares->stack.size;
  void **top = (void **)(spares->stack.data + spares->stack.size);
  if (spares->stack.size >= TB_AHEAD * (i64)sizeof *top) __builtin_prefetch(top[-TB_AHEAD], 1);
  return *top;
}

// take returns a block with room for that many bytes. Freed ones are kept for it, since malloc would hand
// them back to the system, and fresh pages cost more than the work that is done on them.
static tb_block *take(tb_store *s, i64 bytes) {
  int size_class = size_class_for(bytes);
  tb_block *block = pop(&s->spares[size_class]);
  if (!block) block = sqlite3_malloc64(sizeof *block + capacity(size_class));
  if (block) *block = (tb_block){.size_class = size_class, .refs = 1};
  return block;
}

static void give(tb_store *s, void *memory, int size_class) {
  tb_buffer *stack = &s->spares[size_class].stack;
  if (stack->size + (i64)sizeof memory > stack->capacity && tb_reserve(stack, stack->size + sizeof memory)) {
    sqlite3_free(memory);
    return;
  }
  *(void **)(stack->data + stack->size) = memory;
  stack->size += sizeof memory;
}

// Now and then, tb_trim_spares frees the blocks and the grids that have not been needed since the last time.
void tb_trim_spares(tb_store *s, int all) {
  if (!all && ++s->transactions % TRANSACTIONS_PER_TRIM) return;
  for (i64 i = 0; i < tb_table_count(s); i++) tb_drop_unused_indexes(tb_tables(s)[i]);
  for (tb_spares *spares = s->spares; spares < s->spares + TB_SIZE_CLASSES; spares++) {
    i64 needed = all ? 0 : spares->stack.size - spares->lowest;
    while (spares->stack.size > needed) sqlite3_free(pop(spares));
    spares->lowest = needed;
    if (!needed) tb_release(&spares->stack);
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

// ready_lane gives a lane a block of its own, with room for that many rows and not far more. The first, as many as kept, keep their values.
static int ready_lane(tb_table *t, tb_chunk *c, int lane, int rows, int kept) {
  tb_lane *l = &tb_lanes(c)[lane];
  int spare_classes = l->block->size_class - size_class_for(rows * t->widths[lane]);
  if (l->block->refs > 1 || spare_classes < 0 || spare_classes > 1) {
    tb_block *own = take(t->store, rows * t->widths[lane]);
    if (!own) return SQLITE_NOMEM;
    if (kept) memcpy(own + 1, l->block + 1, kept * t->widths[lane]);
    drop_block(t->store, l->block);
    l->block = own;
  }
  l->block->used = rows;
  l->hash = c->hash = 0;
  return SQLITE_OK;
}

int tb_own_lane(tb_table *t, tb_chunk *c, int lane, int rows) { return ready_lane(t, c, lane, rows, c->rows); }

// This gives drafts, which it starts where need be, a blank block for some lanes. The list has pairs of an edit and a lane.
int tb_draft(tb_table *t, uintptr_t edits, const int32_t *list, int count) {
  for (const int32_t *pair = list; pair < list + 2 * count; pair += 2) {
    tb_edit *e = (tb_edit *)edits + pair[0];
    if (!e->draft) e->draft = tb_copy_chunk(t, e->base);
    if (!e->draft || ready_lane(t, e->draft, pair[1], e->draft->rows, 0)) return SQLITE_NOMEM;
  }
  return SQLITE_OK;
}

void tb_drop_chunk(tb_table *t, tb_chunk *c) {
  if (!c || --c->refs > 0) return;
  for (int lane = t->lane_count - 1; lane >= 0; lane--) drop_block(t->store, tb_lanes(c)[lane].block);
  give(t->store, c, c->size_class);
}

// tb_bytes_apart is at least half of the memory that a chunk takes, beyond what it shares with another, which may be 0.
i64 tb_bytes_apart(const tb_table *t, const tb_chunk *c, const tb_chunk *other) {
  i64 bytes = sizeof(tb_block) + capacity(c->size_class);
  for (int lane = 0; lane < t->lane_count; lane++)
    if (!other || tb_lanes(c)[lane].block != tb_lanes(other)[lane].block)
      bytes += sizeof(tb_block) + capacity(size_class_for(c->rows * t->widths[lane]));
  return bytes;
}
