// What the C files of package columns share with each other and with Go. doc.go explains the words.
#pragma once
#include "../sqlite/shim.h"
#include "vtab.h"

enum {
  TB_CHUNK_BITS = 12,
  TB_CHUNK_ROWS = 1 << TB_CHUNK_BITS,
  TB_MAX_COLUMNS = 256,
  TB_MAX_LANES = 1 + 2 * TB_MAX_COLUMNS,
  TB_ID_LANE = 0,
  TB_LANE_OVERHEAD = 64,  // about the bytes that a lane takes however few rows it has
  TB_SIZE_CLASSES = 11,   // of 32 bytes to 32 KiB
  TB_GRIDS = 16,          // that one table keeps
  TB_MAX_BOUNDS = 16,     // comparisons that SQLite leaves to a virtual table; it tests any others itself
  TB_AHEAD = 8,           // how many small chunks ahead a loop asks for their memory
  TB_MAX_UPDATE_BYTES = 512 << 20,
  TB_KEPT_UPDATE_BYTES = 16 << 20,
};

// TB_NULL_REAL is the one NaN that a lane may hold. SQLite has no NaN, so it stands for NULL.
#define TB_NULL_REAL 0x7ff8000000000000ull
#define TB_JOURNAL_NAME "tickbase journal"

// A block is the memory of one lane. Its values follow it.
typedef struct {
  int32_t size_class, refs;
  int64_t used;  // the most rows that a chunk which shares it has
} tb_block;

typedef struct { tb_block *block; u64 hash; } tb_lane;

// A chunk's lanes follow it. A hash of 0 is one that is not known.
typedef struct {
  int32_t size_class, refs;
  i64 key, rows;
  i64 epoch;  // of the journal, when the chunk entered its table
  u64 hash;
} tb_chunk;

// An entry repeats a chunk's key and hash, so that searching and summing stay within one array.
typedef struct { i64 key; u64 hash; tb_chunk *chunk; } tb_entry;

typedef struct {
  char *name, *type;
  int real, not_null;
  int lane, null_lane;  // null_lane is 0 but for an INTEGER column that may be NULL
  tb_cell fallback;     // the DEFAULT, or NULL
} tb_column;

// Only a box of the same salt is sure to find a point.
typedef struct { double x, y; u64 salt; i64 place; } tb_point;
typedef struct { double left, top, right, bottom; u64 salt; } tb_box;

// A grid's cells are 1/scale wide, and are spread over buckets, whose number is a power of two.
typedef struct { double scale_x, scale_y; i64 buckets; } tb_grid;

// What a table's grid is for. Columns are counted from 1, and 0 is none.
typedef struct {
  double width, height;           // of a cell
  int32_t x, y;                   // the columns that searches give a range
  uint16_t exact[TB_MAX_BOUNDS];  // those that they give one value, which make the salt
} tb_index_key;

typedef struct {
  tb_index_key key;
  i64 version;      // of the table, when it was last known to be right
  i64 waste, used;  // work that a grid would have saved; when it was last asked for
  tb_grid grid;     // it has no buckets until it is built
  tb_point *points;
  uint32_t *starts;
} tb_index;

typedef struct tb_store tb_store;

typedef struct {
  tb_store *store;
  char *name, *declaration;
  int bound;  // it is in the schema
  i64 pins;   // connections, changes and loops that point to it
  int column_count, lane_count;
  tb_column columns[TB_MAX_COLUMNS];
  unsigned char widths[TB_MAX_LANES];
  i64 row_bytes;

  tb_buffer entries;  // in order of key
  i64 rows;
  i64 version, changed_at[TB_MAX_LANES];  // a count of changes, and what it was when each lane last changed
  tb_index indexes[TB_GRIDS];
  i64 searches, searches_before;
  tb_buffer doomed;  // ids: see removal.c
} tb_table;

// A change says that a table held old, or no chunk, under a key.
typedef struct { tb_table *table; i64 key; tb_chunk *old; } tb_change;

// A mark is the start of the transaction or of a savepoint.
typedef struct { i64 changes, epoch; } tb_mark;

// Free memory of one size, and the lowest that its stack has been of late.
typedef struct { tb_buffer stack; i64 lowest; } tb_spares;

// An edit is a chunk in a pass, and its draft if it has one.
typedef struct { tb_chunk *base, *draft; } tb_edit;

struct tb_store {
  tb_conn *conn;
  tb_buffer tables;
  i64 bytes, max_bytes;
  char *error;

  tb_spares spares[TB_SIZE_CLASSES];
  i64 transactions;

  tb_buffer journal, marks;
  i64 epoch;
  int keep_past;
  tb_buffer past;  // committed changes, since Go last took them
  int has_doomed;
  int broken;      // a change could not be made, where there was no way to say so

  sqlite3_stmt *touch_journal, *find_entity;
  i64 changes, changes_total;  // see tb_set_changes
  tb_buffer collected;         // the new values of an update, before they are written
  tb_buffer doubted;           // ids of entities that a REPLACE may have removed
};

// A row of a table: a chunk's index in its entries, times TB_CHUNK_ROWS, plus the row's in the chunk.
typedef i64 tb_place;

static inline tb_lane *tb_lanes(const tb_chunk *c) { return (tb_lane *)(c + 1); }
static inline void *tb_values(const tb_chunk *c, int lane) { return tb_lanes(c)[lane].block + 1; }
static inline tb_entry *tb_entries(const tb_table *t) { return (tb_entry *)t->entries.data; }
static inline i64 tb_chunk_count(const tb_table *t) { return t->entries.size / sizeof(tb_entry); }
static inline tb_table **tb_tables(const tb_store *s) { return (tb_table **)s->tables.data; }
static inline i64 tb_table_count(const tb_store *s) { return s->tables.size / sizeof(tb_table *); }
static inline tb_chunk *tb_chunk_at(const tb_table *t, tb_place place) { return tb_entries(t)[place >> TB_CHUNK_BITS].chunk; }
static inline int tb_row_at(tb_place place) { return place & (TB_CHUNK_ROWS - 1); }
static inline i64 tb_id(const tb_chunk *c, int row) { return c->key * TB_CHUNK_ROWS + ((uint16_t *)tb_values(c, TB_ID_LANE))[row]; }

static inline tb_cell tb_get(const tb_chunk *c, const tb_column *column, int row) {
  uint64_t bits = ((uint64_t *)tb_values(c, column->lane))[row];
  int null = column->real ? bits == TB_NULL_REAL : column->null_lane && ((char *)tb_values(c, column->null_lane))[row];
  return (tb_cell){.bits = null ? 0 : bits, .kind = null ? SQLITE_NULL : column->real ? SQLITE_FLOAT : SQLITE_INTEGER};
}

// memory.c
tb_chunk *tb_new_chunk(tb_table *t, i64 key, int rows);
tb_chunk *tb_copy_chunk(tb_table *t, const tb_chunk *c);
int tb_has_room(const tb_table *t, const tb_chunk *c, int lane, int rows);
int tb_own_lane(tb_table *t, tb_chunk *c, int lane, int rows);
int tb_draft(tb_table *t, uintptr_t edits, const int32_t *list, int count);
void tb_drop_chunk(tb_table *t, tb_chunk *c);
i64 tb_bytes_apart(const tb_table *t, const tb_chunk *c, const tb_chunk *other);
void tb_trim_spares(tb_store *s, int all);

// store.c
tb_store *tb_attach(tb_conn *conn);
void tb_detach(tb_store *s);
void tb_free_store(tb_store *s);
tb_table *tb_new_table(tb_store *s);
void tb_free_table(tb_table *t);
int tb_fail(tb_store *s, int code, char *message);

// table.c
i64 tb_seek_chunk(const tb_table *t, i64 key);
int tb_seek_row(const tb_chunk *c, int offset);
tb_chunk *tb_chunk_of(const tb_table *t, i64 key);
tb_place tb_find(const tb_table *t, i64 id);
tb_chunk *tb_swap(tb_table *t, i64 key, tb_chunk *c);
int tb_load_chunk(tb_table *t, tb_chunk *c);
int tb_replace(tb_table *t, i64 key, tb_chunk *c);
int tb_set_row(tb_table *t, tb_place place, const tb_cell *cells);
int tb_add_row(tb_table *t, i64 id, const tb_cell *cells);
int tb_own_chunk(tb_table *t, i64 at, tb_chunk **own);
void tb_count_rows(tb_table *t, tb_chunk *c, i64 more);

// removal.c
int tb_doom_row(tb_table *t, i64 id);
int tb_remove_doomed(tb_store *s);
void tb_spare_doomed(tb_store *s);
int tb_clear(tb_table *t);

// journal.c
int tb_add_journal(tb_store *s);
int tb_in_transaction(tb_store *s);
int tb_is_new(const tb_store *s, const tb_chunk *c);
int tb_note(tb_table *t, i64 key, tb_chunk *old);
void tb_forget(tb_buffer *changes);
i64 tb_past_bytes(const tb_store *s);
int tb_begin_statement(tb_store *s);
int tb_end_statement(tb_store *s, int rc);
int tb_set_changes(tb_store *s, i64 changes);
int tb_enlist(tb_store *s);

// write.c
tb_cell tb_number(sqlite3_value *v);
int tb_insert(tb_table *t, tb_cell id, tb_cell *cells, int on_conflict, i64 *inserted);
int tb_update(tb_table *t, i64 id, tb_cell *cells, int on_conflict);

// bulk.c
typedef struct { intptr_t piece, first, count; } tb_span;
void tb_copy_runs(uintptr_t edits, const tb_span *spans, int count, int lane, int width, char *room, int drafts, int back);
int tb_install(tb_table *t, uintptr_t edits, i64 count);
void tb_drop_edits(tb_table *t, uintptr_t edits, i64 count, int held);
int tb_add(tb_table *t, const tb_cell *row, const int32_t *sources);
int tb_update_rows(tb_table *t, const tb_cell *rows, i64 count, i64 width, const int32_t *sources);
int tb_update_from(tb_table *t, sqlite3_stmt *query, const int32_t *sources, int on_conflict);

// fields.c
typedef struct { uintptr_t values, items; i64 stride; double sum; int differs; } tb_field;
void tb_load_fields(tb_field *fields, int count, i64 rows);
void tb_compare_fields(tb_field *fields, int count, i64 rows);
void tb_store_fields(tb_field *fields, int count, i64 rows);

// entity.c
int tb_watch_entities(tb_store *s);
int tb_entity_exists(tb_store *s, i64 id, int *exists);
int tb_finish_statement(tb_store *s);

// grid.c
i64 tb_sort_distinct(i64 *numbers, i64 count);
tb_grid tb_plan_grid(double width, double height, i64 points);
void tb_fill_grid(tb_grid g, const tb_point *in, i64 count, tb_point *points, uint32_t *starts);
i64 tb_grid_work(tb_grid g, const uint32_t *starts, tb_box box, i64 most);
i64 tb_search_grid(tb_grid g, const tb_point *points, const uint32_t *starts, tb_box box, i64 *places);
i64 tb_find_in_grid(tb_grid g, const tb_point *points, const uint32_t *starts, tb_box box, i64 *places, i64 room);

// module.c
typedef struct { sqlite3_vtab base; tb_table *table; } tb_vtab;
int tb_add_module(tb_store *s, tb_conn *conn);
