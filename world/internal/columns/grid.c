// Points sorted into the cells of a grid, by counting. Cells are hashed to buckets, so the grid needs no edges,
// and a point far away costs no more than any other.
#include "columns.h"

enum { CELLS_ACROSS_A_BOX = 2, NEIGHBOUR_BITS = 4, FEW_TO_SORT = 48 };
static const double FARTHEST_CELL = 0x1p50;

// This suits boxes of about that size.
tb_grid tb_plan_grid(double width, double height, i64 points) {
  tb_grid g = {.scale_x = CELLS_ACROSS_A_BOX / width, .scale_y = CELLS_ACROSS_A_BOX / height, .buckets = 1 << NEIGHBOUR_BITS};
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
static i64 bucket_of(tb_grid g, i64 across, i64 down) {
  u64 mixed = ((u64)(across >> NEIGHBOUR_BITS) * 0x9e3779b97f4a7c15ull + (u64)down) * 0xbf58476d1ce4e5b9ull;
  return ((mixed >> 32) + across) & (g.buckets - 1);
}

static i64 bucket_of_point(tb_grid g, tb_point p) { return bucket_of(g, cell_of(p.x, g.scale_x), cell_of(p.y, g.scale_y)); }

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
      i64 bucket = bucket_of(g, across, down);
      work += 1 + starts[bucket + 1] - starts[bucket];
    }
  }
  return work > most ? -1 : work;
}

static int by_place(const void *a, const void *b) { return (*(i64 *)a > *(i64 *)b) - (*(i64 *)a < *(i64 *)b); }

static void sort(i64 *places, i64 count) {
  if (count > FEW_TO_SORT) {
    qsort(places, count, sizeof *places, by_place);
    return;
  }
  for (i64 i = 1; i < count; i++) {
    i64 place = places[i], to = i;
    for (; to > 0 && places[to - 1] > place; to--) places[to] = places[to - 1];
    places[to] = place;
  }
}

// This lists the places of the points in a box, in order, and returns their number. There must be room for as many as tb_grid_work counts.
i64 tb_search_grid(tb_grid g, const tb_point *points, const uint32_t *starts, tb_box box, i64 *places) {
  cells c = cells_of(g, box);
  i64 count = 0;
  for (i64 down = c.top; down <= c.bottom; down++) {
    for (i64 across = c.left; across <= c.right; across++) {
      i64 bucket = bucket_of(g, across, down);
      for (const tb_point *p = points + starts[bucket]; p < points + starts[bucket + 1]; p++) {
        places[count] = p->place;
        count += (p->x >= box.left) & (p->x <= box.right) & (p->y >= box.top) & (p->y <= box.bottom);
      }
    }
  }
  sort(places, count);
  i64 distinct = 0;  // two cells of the box may share a bucket
  for (i64 i = 0; i < count; i++)
    if (distinct == 0 || places[i] != places[distinct - 1]) places[distinct++] = places[i];
  return distinct;
}

// This is both steps, for Go. It returns -1 for a box that is too large, and the room that it needs if there is less.
i64 tb_find_in_grid(tb_grid g, const tb_point *points, const uint32_t *starts, tb_box box, i64 *places, i64 room) {
  i64 work = tb_grid_work(g, starts, box, FEW_TO_SORT + starts[g.buckets] / 4);
  return work < 0 || work > room ? work : tb_search_grid(g, points, starts, box, places);
}
