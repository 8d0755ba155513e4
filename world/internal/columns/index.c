// The grids that a table keeps for its searches. A grid gives the same rows in the same order as a scan, so when
// to build one changes only the time and the steps: it is built once scans have wasted as much as it costs.
#include <math.h>
#include "search.h"

enum {
  BUILD_COST = 16,   // for each row, where a scan of one costs 1
  FEWEST_ROWS = 64,  // that are worth a grid
  SAMPLES = 32,      // rows that tell which ranges are the narrowest
};

// A grid serves boxes of one to four cells across. This keeps round widths away from the edge between two grids.
static const double ODD_FACTOR = 1.37;

typedef struct { double low, high; } range;

static const tb_column *column_of(const tb_table *t, int column) { return &t->columns[column - 1]; }

static range range_of(const tb_table *t, const tb_bound *b) {
  return column_of(t, b->column)->real ? (range){b->real_low, b->real_high} : (range){b->low, b->high};
}

static int is_one_value(const tb_table *t, const tb_bound *b) {
  return column_of(t, b->column)->real ? b->real_low == b->real_high : b->low == b->high;
}

static int has_both_ends(const tb_table *t, const tb_bound *b) {
  return column_of(t, b->column)->real ? isfinite(b->real_high - b->real_low) : b->low > INT64_MIN && b->high < INT64_MAX;
}

// cell_width is a power of four, but for the odd factor.
static double cell_width(range r) {
  u64 exponent = tb_bits((r.high - r.low) / ODD_FACTOR) >> 52;
  return tb_double((exponent < 3 ? 3 : (exponent - 1) | 1) << 52) * ODD_FACTOR;
}

static int samples_within(const tb_table *t, const tb_bound *b) {
  int count = 0;
  for (i64 i = 0; i < SAMPLES; i++) {
    const tb_chunk *c = tb_entries(t)[i * tb_chunk_count(t) / SAMPLES].chunk;
    tb_place row = i * 2654435761 % c->rows;
    count += tb_keep_within(t, b, c, &row, 1);
  }
  return count;
}

// keep_two_narrowest leaves the first two of some ranges as those that the fewest rows are in.
static void keep_two_narrowest(const tb_table *t, const tb_bound **ranges, int count) {
  int within[TB_MAX_BOUNDS];
  for (int i = 0; i < count; i++) within[i] = samples_within(t, ranges[i]);
  for (; count > 2; count--) {
    int widest = 0;
    for (int i = 1; i < count; i++)
      if (within[i] >= within[widest]) widest = i;
    memmove(ranges + widest, ranges + widest + 1, (count - widest - 1) * sizeof *ranges);
    memmove(within + widest, within + widest + 1, (count - widest - 1) * sizeof *within);
  }
}

// Adding these gives the same in any order of columns.
static u64 salt_of(int column, u64 bits) {
  u64 mixed = (bits + column) * 0x9e3779b97f4a7c15ull;
  return (mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9ull;
}

// tb_plan_search is false if no grid could help.
int tb_plan_search(const tb_table *t, const tb_bounds *b, tb_search *s) {
  if (t->rows < FEWEST_ROWS) return 0;
  memset(s, 0, sizeof *s);
  const tb_bound *ranges[TB_MAX_BOUNDS];
  int count = 0, exact = 0;
  for (const tb_bound *bound = b->columns; bound < b->columns + b->count; bound++) {
    if (is_one_value(t, bound)) {
      s->key.exact[exact++] = bound->column;
      s->box.salt += salt_of(bound->column, column_of(t, bound->column)->real ? tb_bits(bound->real_low + 0.0) : (u64)bound->low);
    } else if (has_both_ends(t, bound)) {
      ranges[count++] = bound;
    }
  }
  if (count > 2) keep_two_narrowest(t, ranges, count);
  range across = {0}, down = {0};
  if (count > 0) s->key.x = ranges[0]->column, across = range_of(t, ranges[0]);
  if (count > 1) s->key.y = ranges[1]->column, down = range_of(t, ranges[1]);
  s->key.width = cell_width(across), s->key.height = cell_width(down);
  s->box = (tb_box){.left = across.low, .right = across.high, .top = down.low, .bottom = down.high, .salt = s->box.salt};
  return count + exact > 0;
}

void tb_drop_index(tb_index *index) {
  sqlite3_free(index->points);
  sqlite3_free(index->starts);
  memset(index, 0, sizeof *index);
}

// tb_drop_unused_indexes frees the grids that no search has asked for since it was last called.
void tb_drop_unused_indexes(tb_table *t) {
  for (tb_index *index = t->indexes; index < t->indexes + TB_GRIDS; index++)
    if (index->used <= t->searches_before) tb_drop_index(index);
  t->searches_before = t->searches;
}

static int is_stale(const tb_table *t, const tb_index *index) {
  if (t->version == index->version) return 0;
  int stale = t->changed_at[TB_ID_LANE] > index->version;
  for (int i = -2; i < TB_MAX_BOUNDS; i++) {
    int column = i == -2 ? index->key.x : i == -1 ? index->key.y : index->key.exact[i];
    stale |= column && t->changed_at[column_of(t, column)->lane] > index->version;
  }
  return stale;
}

// index_for finds the place for a search's grid, which may have none yet. A new one takes that of the longest unused.
static tb_index *index_for(tb_table *t, const tb_search *s) {
  tb_index *index = t->indexes;
  int found = 0;
  for (tb_index *other = t->indexes; other < t->indexes + TB_GRIDS && !found; other++) {
    found = !memcmp(&other->key, &s->key, sizeof s->key);
    if (found || other->used < index->used) index = other;
  }
  if (!found || is_stale(t, index)) {
    tb_drop_index(index);
    index->key = s->key;
  }
  index->version = t->version;
  index->used = ++t->searches;
  return index;
}

// coordinate is NaN for NULL, and 0 on an axis that is not there.
static double coordinate(const tb_table *t, const tb_chunk *c, int column, int row) {
  if (!column) return 0;
  tb_cell cell = tb_get(c, column_of(t, column), row);
  return cell.kind == SQLITE_NULL ? NAN : cell.kind == SQLITE_FLOAT ? tb_double(cell.bits) : (double)(i64)cell.bits;
}

// list_points leaves out the rows with a NULL, which no search finds.
static i64 list_points(const tb_table *t, const tb_index_key *key, tb_point *points) {
  i64 count = 0;
  for (i64 at = 0; at < tb_chunk_count(t); at++) {
    const tb_chunk *c = tb_entries(t)[at].chunk;
    for (int row = 0; row < c->rows; row++) {
      tb_point p = {.x = coordinate(t, c, key->x, row), .y = coordinate(t, c, key->y, row), .place = at * TB_CHUNK_ROWS + row};
      int null = p.x != p.x || p.y != p.y;
      for (int i = 0; i < TB_MAX_BOUNDS && key->exact[i]; i++) {
        tb_cell cell = tb_get(c, column_of(t, key->exact[i]), row);
        null |= cell.kind == SQLITE_NULL;
        p.salt += salt_of(key->exact[i], cell.bits);
      }
      if (!null) points[count++] = p;
    }
  }
  return count;
}

// Without memory there is no grid, and scans go on.
static void build(tb_table *t, tb_index *index) {
  tb_grid grid = tb_plan_grid(index->key.width, index->key.height, t->rows);
  tb_point *unsorted = sqlite3_malloc64(t->rows * sizeof *unsorted);
  index->points = sqlite3_malloc64(t->rows * sizeof *index->points);
  index->starts = sqlite3_malloc64((grid.buckets + 1) * sizeof *index->starts);
  if (unsorted && index->points && index->starts) {
    index->grid = grid;
    tb_fill_grid(grid, unsorted, list_points(t, &index->key, unsorted), index->points, index->starts);
  } else {
    tb_drop_index(index);
  }
  sqlite3_free(unsorted);
}

// passes tests all but the REAL axes, which the grid has.
static int passes(const tb_table *t, const tb_index_key *key, const tb_bounds *b, tb_place place) {
  const tb_chunk *c = tb_chunk_at(t, place);
  for (const tb_bound *bound = b->columns; bound < b->columns + b->count; bound++) {
    int tested = (bound->column == key->x || bound->column == key->y) && column_of(t, bound->column)->real;
    if (!tested && !tb_keep_within(t, bound, c, &place, 1)) return 0;
  }
  i64 id = tb_id(c, tb_row_at(place));
  return id >= b->ids.low && id <= b->ids.high;
}

// tb_search_index adds all the places within the bounds to found, in order. It is false if a scan must find them.
int tb_search_index(tb_table *t, const tb_search *s, const tb_bounds *b, tb_buffer *found) {
  tb_index *index = index_for(t, s);
  if (!index->grid.buckets && index->waste > BUILD_COST * t->rows) build(t, index);
  if (!index->grid.buckets) return 0;
  i64 work = tb_grid_work(index->grid, index->starts, s->box, FEWEST_ROWS + t->rows / BUILD_COST);
  if (work < 0 || tb_reserve(found, found->size + work * sizeof(tb_place))) return 0;
  tb_place *places = (tb_place *)(found->data + found->size);
  i64 in_box = tb_search_grid(index->grid, index->points, index->starts, s->box, places), count = 0;
  for (i64 i = 0; i < in_box; i++)
    if (passes(t, &s->key, b, places[i])) places[count++] = places[i];
  found->size += count * sizeof(tb_place);
  t->store->conn->steps_left -= work / TB_ROWS_PER_STEP;
  return 1;
}

// tb_blame_scan notes that a scan has looked at some rows to find a few.
void tb_blame_scan(tb_table *t, const tb_search *s, i64 scanned, i64 found) {
  if (scanned > BUILD_COST * found) index_for(t, s)->waste += scanned - BUILD_COST * found;
}
