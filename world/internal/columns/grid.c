// Points sorted into the cells of a grid, by counting. Cells are hashed to buckets, so the grid needs no edges,
// and a point far away costs no more than any other.
#include "columns.h"

enum { NEIGHBOUR_BITS = 4, FEW_TO_SORT = 48 };
static const double FARTHEST_CELL = 0x1p50;

// tb_plan_grid takes the size of a cell.
tb_grid tb_plan_grid(double width, double height, i64 points) {
  tb_grid g = {.scale_x = 1 / width, .scale_y = 1 / height, .buckets = 1 << NEIGHBOUR_BITS};
  while (g.buckets < 2 * points) g.buckets *= 2;
  return g;
}

// A larger value never has a lower cell.
static i64 cell_of(double value, double scale) {
  double cell = value * scale;
  if (cell != cell) return 0;  // 0 times infinity
  return cell < -FARTHEST_CELL ? -FARTHEST_CELL : cell > FARTHEST_CELL ? FARTHEST_CELL : cell;
}

// Cells side by side mostly get buckets side by side.
static i64 bucket_of(tb_grid g, u64 salt, i64 across, i64 down) {
  u64 mixed = ((u64)(across >> NEIGHBOUR_BITS) * 0x9e3779b97f4a7c15ull + (u64)down + (salt ^ salt >> 32)) * 0xbf58476d1ce4e5b9ull;
  return ((mixed >> 32) + across) & (g.buckets - 1);
}

static i64 bucket_of_point(tb_grid g, tb_point p) { return bucket_of(g, p.salt, cell_of(p.x, g.scale_x), cell_of(p.y, g.scale_y)); }

// Bucket n gets the points from starts[n] up to starts[n + 1].
void tb_fill_grid(tb_grid g, const tb_point *in, i64 count, tb_point *points, uint32_t *starts) {
  memset(starts, 0, (g.buckets + 1) * sizeof *starts);
  for (i64 i = 0; i < count; i++) starts[bucket_of_point(g, in[i])]++;
  for (i64 n = 1; n <= g.buckets; n++) starts[n] += starts[n - 1];
  for (i64 i = count - 1; i >= 0; i--) points[--starts[bucket_of_point(g, in[i])]] = in[i];
}

typedef struct { i64 left, top, right, bottom; } cells;

static cells cells_of(tb_grid g, tb_box box) {
  return (cells){cell_of(box.left, g.scale_x), cell_of(box.top, g.scale_y), cell_of(box.right, g.scale_x), cell_of(box.bottom, g.scale_y)};
}

// This counts the cells and points that a search would look at. It is -1 if that is over most.
i64 tb_grid_work(tb_grid g, const uint32_t *starts, tb_box box, i64 most) {
  cells c = cells_of(g, box);
  if ((double)(c.right - c.left + 1) * (double)(c.bottom - c.top + 1) > most) return -1;
  i64 work = 0;
  for (i64 down = c.top; down <= c.bottom; down++) {
    for (i64 across = c.left; across <= c.right; across++) {
      i64 bucket = bucket_of(g, box.salt, across, down);
      work += 1 + starts[bucket + 1] - starts[bucket];
    }
  }
  return work > most ? -1 : work;
}

static int by_value(const void *a, const void *b) { return (*(i64 *)a > *(i64 *)b) - (*(i64 *)a < *(i64 *)b); }

static void sort(i64 *numbers, i64 count) {
  i64 rising = 1;
  while (rising < count && numbers[rising - 1] <= numbers[rising]) rising++;
  if (rising < count && count > FEW_TO_SORT) {
    qsort(numbers, count, sizeof *numbers, by_value);
    return;
  }
  for (i64 i = rising; i < count; i++) {
    i64 number = numbers[i], to = i;
    for (; to > 0 && numbers[to - 1] > number; to--) numbers[to] = numbers[to - 1];
    numbers[to] = number;
  }
}

// tb_sort_distinct returns how many are left.
i64 tb_sort_distinct(i64 *numbers, i64 count) {
  sort(numbers, count);
  i64 distinct = 0;
  for (i64 i = 0; i < count; i++)
    if (distinct == 0 || numbers[i] != numbers[distinct - 1]) numbers[distinct++] = numbers[i];
  return distinct;
}

// This lists the places of the points in a box, in order, and returns their number. There must be room for as many as tb_grid_work counts.
i64 tb_search_grid(tb_grid g, const tb_point *points, const uint32_t *starts, tb_box box, i64 *places) {
  cells c = cells_of(g, box);
  i64 count = 0;
  for (i64 down = c.top; down <= c.bottom; down++) {
    for (i64 across = c.left; across <= c.right; across++) {
      i64 bucket = bucket_of(g, box.salt, across, down);
      for (const tb_point *p = points + starts[bucket]; p < points + starts[bucket + 1]; p++) {
        places[count] = p->place;
        count += (p->x >= box.left) & (p->x <= box.right) & (p->y >= box.top) & (p->y <= box.bottom);
      }
    }
  }
  return tb_sort_distinct(places, count);  // two cells of the box may share a bucket
}

// This is both steps, for Go. It returns -1 for a box that is too large, and the room that it needs if there is less.
i64 tb_find_in_grid(tb_grid g, const tb_point *points, const uint32_t *starts, tb_box box, i64 *places, i64 room) {
  i64 work = tb_grid_work(g, starts, box, FEW_TO_SORT + starts[g.buckets] / 4);
  return work < 0 || work > room ? work : tb_search_grid(g, points, starts, box, places);
}
