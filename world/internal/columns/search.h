// How a query finds rows of a component: SQLite's planner gets a plan, which a cursor turns into bounds.
#pragma once
#include "columns.h"

// SQLite leaves at most this many comparisons to a virtual table. It tests the others itself.
enum { TB_MAX_BOUNDS = 16 };

// Rows that are tested in bulk count toward the limit on steps, at this rate.
enum { TB_ROWS_PER_STEP = 8 };

// A plan's number is TB_DESCENDING or 0. Its text has three letters for each comparison: see plan.c.
enum { TB_DESCENDING = 1, TB_PLAN_LETTERS = 3 };

// A bound is the values, both ends included, that one column may have. NULL is never among them.
typedef struct {
  int column;  // counted from 1; 0 is entity_id
  i64 low, high;
  double real_low, real_high;
} tb_bound;

typedef struct {
  tb_bound ids, columns[TB_MAX_BOUNDS];
  int count;
} tb_bounds;

// plan.c
int tb_plan(sqlite3_vtab *vtab, sqlite3_index_info *info);
int tb_read_plan(const char *letters, int *op);

// bounds.c
int tb_make_bounds(const tb_table *t, const char *plan, int argc, sqlite3_value **argv, tb_bounds *b);
int tb_keep_within(const tb_table *t, const tb_bound *b, const tb_chunk *c, tb_place *places, int count);

// index.c
tb_index *tb_index_for(tb_table *t, const tb_bounds *b);
int tb_search_index(tb_table *t, tb_index *index, const tb_bounds *b, tb_buffer *places);
void tb_blame_scan(tb_index *index, i64 scanned, i64 found);
void tb_drop_index(tb_index *index);

// cursor.c
int tb_open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor);
int tb_close_cursor(sqlite3_vtab_cursor *cursor);
int tb_filter(sqlite3_vtab_cursor *cursor, int number, const char *plan, int argc, sqlite3_value **argv);
int tb_next(sqlite3_vtab_cursor *cursor);
int tb_eof(sqlite3_vtab_cursor *cursor);
int tb_cursor_column(sqlite3_vtab_cursor *cursor, sqlite3_context *ctx, int column);
int tb_cursor_id(sqlite3_vtab_cursor *cursor, i64 *id);
