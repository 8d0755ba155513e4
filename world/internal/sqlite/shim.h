// What the shim's C files share with each other and with Go.
#pragma once
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include "api.h"

enum {
  TB_PAGE_SIZE = 4096,
  TB_MAX_VALUE_BYTES = 32 << 20,
  TB_MAX_PATTERN_BYTES = 256,
  TB_MAX_PRINT_BYTES = 4096,
  TB_STEPS_PER_CHECK = 50,  // few, since one step can be slow
  TB_KEEP = 0,            // a cell kind: leave the stored value alone
  TB_TOO_MANY_ROWS = -1,  // result codes beside SQLite's
  TB_LAST_ROWID = -2,
  TB_READ_CLOCK = -3,
};

#define TB_SHOWN_NAME "shown"  // of a file that shows another
#define TB_WALL_CLOCK "the wall clock and the local time zone differ between peers: use time.uptime or time.tick"

typedef struct { char *data; i64 size, capacity; } tb_buffer;

// A cell is one SQL value. For text and blobs, bits is an offset into the bytes that go with it.
typedef struct { uint64_t bits; uint32_t size, kind; } tb_cell;
typedef struct { tb_buffer cells, bytes; } tb_rows;

typedef struct tb_file {
  sqlite3_file base;
  tb_buffer image;
  tb_buffer marks;       // a byte for each page: is it in the lists below?
  tb_buffer changed;     // page numbers, since Go last asked
  tb_buffer undo_pages;  // page numbers, since the last checkpoint
  tb_buffer undo_bytes;  // what those pages held then
  i64 undo_size;         // the image's size then; 0 keeps no undo
  i64 writes;            // counts the pages ever written
  tb_buffer stamps;      // for each page, that count just after it was last written
  uintptr_t source;      // if not 0, Go's handle of a file that is read in place of the image
  i64 source_size;
  const struct tb_file *shown;  // if set, a file whose image is read in place of this one's
} tb_file;

typedef struct tb_conn tb_conn;

// A built-in function that is checked here and then run on a plain connection.
typedef struct {
  tb_conn *conn;
  const char *name;
  int first_time, times;  // of a date function: its first argument that is a time, and how many are
  sqlite3_stmt *stmt;     // calls the original, with argc arguments
  int argc;
} tb_checked;
enum { TB_CHECKED_FUNCTIONS = 13 };

struct tb_conn {
  sqlite3 *db, *plain;
  tb_conn *owner;  // whose steps, scope and prints count: this one, or the one that it was opened beside
  tb_file *file;
  sqlite3_stmt *no_change;
  tb_checked checked[TB_CHECKED_FUNCTIONS];

  u64 stream, draws;  // the running system's random stream, and how far random() has read it
  i64 tick, every, hz;

  i64 steps_left;
  int stopping;                   // set from any thread, so only through tb_stop and tb_stopping
  int saw_last_rowid, saw_clock;  // what the running statement did, for tb_run's result
  int trusted;                    // pragmas are allowed
  int listing;                    // the authorizer adds to accesses
  tb_buffer accesses;
  int keys_off;                   // foreign keys neither act nor are checked

  tb_buffer printed;  // the lines of print(), each ended by a NUL
  i64 prints_left;

  void (*on_write)(void *watcher, int op, const char *table, i64 rowid);  // if set, told of each row that is written
  void *watcher;

  const tb_cell *feed, *feed_row, *feed_last;  // rows for a bulk UPDATE, sorted by their first cell
  const char *feed_bytes;
  i64 feed_width;
  int feed_found;
};

int tb_reserve(tb_buffer *b, i64 size);
int tb_append(tb_buffer *b, const void *data, i64 size);
void tb_release(tb_buffer *b);

int tb_register_vfs(void);
void tb_forget_changes(tb_file *f);
void tb_checkpoint(tb_file *f, int keep_undo);

int tb_open(tb_conn *c, tb_conn *owner);
tb_file *tb_local_file(tb_conn *c);
void tb_close(tb_conn *c);
void tb_forget_last_write(tb_conn *c);
int tb_prepare(tb_conn *c, const char *sql, sqlite3_stmt **s, const char **tail);
int tb_bind(sqlite3_stmt *s, const tb_cell *args, int argc, const char *bytes);
int tb_run(tb_conn *c, sqlite3_stmt *s, const tb_cell *args, int argc, i64 times, const char *bytes, tb_rows *out, i64 max_bytes);
int tb_run_part(sqlite3_stmt *s, tb_rows *out, i64 enough);
int tb_run_fed(tb_conn *c, sqlite3_stmt *s, const tb_cell *ranges, i64 count,
               const tb_cell *rows, i64 row_count, i64 width, const char *bytes);

int tb_add_print(tb_conn *c);
int tb_add_feed_functions(tb_conn *c);
int tb_add_tick_functions(tb_conn *c);
int tb_add_checked_functions(tb_conn *c);
int tb_add_maths_functions(tb_conn *c);
int tb_add_series(tb_conn *c);

static inline void tb_stop(tb_conn *c, int stop) { __atomic_store_n(&c->stopping, stop, __ATOMIC_RELAXED); }
static inline int tb_stopping(tb_conn *c) { return __atomic_load_n(&c->stopping, __ATOMIC_RELAXED); }

static inline double tb_double(uint64_t bits) { double d; memcpy(&d, &bits, sizeof d); return d; }
static inline uint64_t tb_bits(double d) { uint64_t bits; memcpy(&bits, &d, sizeof bits); return bits; }
