// The grids that a table keeps for searches with both ends of a column, or of two. A grid gives the same rows in the
// same order as a scan, so when to build one is only a matter of speed: once searches have wasted as much as it costs.
#include <math.h>
#include "search.h"

// Costs, where a scan of one row costs 1.
enum { BUILD_COST = 16, SEARCH_COST = 4, FAIR_WORK_PER_ROW = 8, FAIR_WORK = 32, FEWEST_ROWS = 64 };

// The width of a cell, when a search asks for one value.
static const double LEAST_REAL_WIDTH = 0x1p-20, LEAST_INTEGER_WIDTH = 2;

typedef struct { double low, high, width; } span;

static span span_of(const tb_table *t, const tb_bound *b) {
  int real = t->columns[b->column - 1].real;
  span s = {.low = real ? b->real_low : b->low, .high = real ? b->real_high : b->high};
  double least = real ? LEAST_REAL_WIDTH : LEAST_INTEGER_WIDTH;
  s.width = s.high - s.low < least ? least : s.high - s.low;
  return s;
}

// merit ranks a bound as an axis. A range of a REAL column tells the most, and one that is open at an end is of no use.
static int merit(const tb_table *t, const tb_bound *b) {
  if (!t->columns[b->column - 1].real) return b->low > INT64_MIN && b->high < INT64_MAX;
  return isfinite(b->real_high - b->real_low) ? 2 + (b->real_low < b->real_high) : 0;
}

static int best_axis(const tb_table *t, const tb_bounds *b, int other) {
  int best = 0, best_merit = 0;
  for (const tb_bound *bound = b->columns; bound < b->columns + b->count; bound++) {
    int m = bound->column == other ? 0 : merit(t, bound);
    if (m > best_merit || (m == best_merit && bound->column < best)) best = bound->column, best_merit = m;
  }
  return best;
}

void tb_drop_index(tb_index *index) {
  sqlite3_free(index->points);
  sqlite3_free(index->starts);
  *index = (tb_index){0};
}

static int changed_since(const tb_table *t, int column, i64 version) {
  return column && t->changed_at[t->columns[column - 1].lane] > version;
}

// This is 0 if no grid could help. The index that it returns may have none yet.
tb_index *tb_index_for(tb_table *t, const tb_bounds *b) {
  int x = t->rows < FEWEST_ROWS ? 0 : best_axis(t, b, 0);
  if (!x) return 0;
  int y = best_axis(t, b, x);
  tb_index *index = t->indexes;
  for (tb_index *other = t->indexes; other < t->indexes + TB_GRIDS && (index->x != x || index->y != y); other++)
    if ((other->x == x && other->y == y) || other->used < index->used) index = other;
  int stale = t->changed_at[TB_ID_LANE] > index->version || changed_since(t, x, index->version) || changed_since(t, y, index->version);
  if (index->x != x || index->y != y || stale) {
    tb_drop_index(index);
    *index = (tb_index){.x = x, .y = y, .version = t->version};
  }
  index->used = ++t->searches;
  return index;
}

static span span_on(const tb_table *t, const tb_bounds *b, int column) {
  for (int i = 0; i < b->count; i++)
    if (b->columns[i].column == column) return span_of(t, &b->columns[i]);
  return (span){.width = 1};
}

// coordinate is NaN for NULL, and 0 on an axis that is not there.
static double coordinate(const tb_table *t, const tb_chunk *c, int column, int row) {
  if (!column) return 0;
  tb_cell cell = tb_get(c, &t->columns[column - 1], row);
  return cell.kind == SQLITE_NULL ? NAN : cell.kind == SQLITE_FLOAT ? tb_double(cell.bits) : (double)(i64)cell.bits;
}

static i64 list_points(const tb_table *t, const tb_index *index, tb_point *points) {
  i64 count = 0;
  for (i64 at = 0; at < tb_chunk_count(t); at++) {
    const tb_chunk *c = tb_entries(t)[at].chunk;
    for (int row = 0; row < c->rows; row++) {
      tb_point p = {coordinate(t, c, index->x, row), coordinate(t, c, index->y, row), at * TB_CHUNK_ROWS + row};
      if (p.x == p.x && p.y == p.y) points[count++] = p;
    }
  }
  return count;
}

// Without memory there is no grid, and scans go on.
static void build(tb_table *t, tb_index *index, double width, double height) {
  tb_index fresh = {.x = index->x, .y = index->y, .version = t->version, .used = index->used};
  tb_drop_index(index);
  *index = fresh;
  tb_grid grid = tb_plan_grid(width, height, t->rows);
  tb_point *unsorted = sqlite3_malloc64(t->rows * sizeof *unsorted);
  index->points = sqlite3_malloc64(t->rows * sizeof *index->points);
  index->starts = sqlite3_malloc64((grid.buckets + 1) * sizeof *index->starts);
  if (unsorted && index->points && index->starts) {
    index->grid = grid;
    tb_fill_grid(grid, unsorted, list_points(t, index, unsorted), index->points, index->starts);
  }
  sqlite3_free(unsorted);
}

// passes tests what the grid has not: other columns, and integers, which it holds rounded.
static int passes(const tb_table *t, const tb_index *index, const tb_bounds *b, tb_place place) {
  const tb_chunk *c = tb_chunk_at(t, place);
  for (const tb_bound *bound = b->columns; bound < b->columns + b->count; bound++) {
    int tested = (bound->column == index->x || bound->column == index->y) && t->columns[bound->column - 1].real;
    if (!tested && !tb_keep_within(t, bound, c, &place, 1)) return 0;
  }
  i64 id = tb_id(c, tb_row_at(place));
  return id >= b->ids.low && id <= b->ids.high;
}

// This lists all the places within the bounds, in order. It is false if a scan must do that.
int tb_search_index(tb_table *t, tb_index *index, const tb_bounds *b, tb_buffer *found) {
  span x = span_on(t, b, index->x), y = span_on(t, b, index->y);
  if (index->waste > BUILD_COST * t->rows) build(t, index, x.width, y.width);
  if (!index->grid.buckets) return 0;
  tb_box box = {.left = x.low, .right = x.high, .top = y.low, .bottom = y.high};
  i64 work = tb_grid_work(index->grid, index->starts, box, FAIR_WORK + t->rows / BUILD_COST);
  if (work < 0 || tb_reserve(found, work * sizeof(tb_place))) return 0;
  tb_place *places = (tb_place *)found->data;
  i64 in_box = tb_search_grid(index->grid, index->points, index->starts, box, places), count = 0;
  for (i64 i = 0; i < in_box; i++)
    if (passes(t, index, b, places[i])) places[count++] = places[i];
  found->size = count * sizeof(tb_place);
  i64 needless = work - FAIR_WORK - FAIR_WORK_PER_ROW * in_box;
  if (needless > 0) index->waste += SEARCH_COST * needless;
  t->store->conn->steps_left -= work / TB_ROWS_PER_STEP;
  return 1;
}

// This notes that a scan has looked at some rows to find a few.
void tb_blame_scan(tb_index *index, i64 scanned, i64 found) {
  if (scanned > BUILD_COST * found) index->waste += scanned - BUILD_COST * found;
}
