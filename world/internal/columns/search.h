// How a query finds rows of a component: SQLite's planner gets a plan, which a cursor turns into bounds.
#pragma once
#include "columns.h"

// Rows that are tested in bulk count toward the limit on steps, at this rate.
enum { TB_ROWS_PER_STEP = 8 };

// A plan's number is TB_DESCENDING or 0. Its text has three letters for each comparison: see plan.c.
enum { TB_DESCENDING = 1, TB_PLAN_LETTERS = 3 };

// The operator of a column IN a list. A plan has at most one, and SQLite tests it again.
enum { TB_IN = 1 };

// A bound is the values, both ends included, that one column may have. NULL is never among them.
typedef struct {
  int column;  // counted from 1; 0 is entity_id
  i64 low, high;
  double real_low, real_high;
} tb_bound;

typedef struct {
  tb_bound ids, columns[TB_MAX_BOUNDS];
  int count;
  int list_column;  // that is IN the list, which the bounds leave out; 0 if none is
  sqlite3_value *list;
} tb_bounds;

// plan.c
int tb_plan(sqlite3_vtab *vtab, sqlite3_index_info *info);
int tb_read_plan(const char *letters, int *op);

// bounds.c
int tb_make_bounds(const tb_table *t, const char *plan, int argc, sqlite3_value **argv, tb_bounds *b);
int tb_bind_to_value(const tb_table *t, int column, sqlite3_value *value, tb_bounds *b);
int tb_keep_within(const tb_table *t, const tb_bound *b, const tb_chunk *c, tb_place *places, int count);

// index.c
typedef struct { tb_index_key key; tb_box box; } tb_search;
int tb_plan_search(const tb_table *t, const tb_bounds *b, tb_search *s);
int tb_search_index(tb_table *t, const tb_search *s, const tb_bounds *b, tb_buffer *found);
void tb_blame_scan(tb_table *t, const tb_search *s, i64 scanned, i64 found);
void tb_drop_unused_indexes(tb_table *t);
void tb_drop_index(tb_index *index);

// cursor.c
int tb_open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor);
int tb_close_cursor(sqlite3_vtab_cursor *cursor);
int tb_filter(sqlite3_vtab_cursor *cursor, int number, const char *plan, int argc, sqlite3_value **argv);
int tb_next(sqlite3_vtab_cursor *cursor);
int tb_eof(sqlite3_vtab_cursor *cursor);
int tb_cursor_column(sqlite3_vtab_cursor *cursor, sqlite3_context *ctx, int column);
int tb_cursor_id(sqlite3_vtab_cursor *cursor, i64 *id);
