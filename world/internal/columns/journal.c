// Following SQLite's transactions. It tells only virtual tables of its savepoints, and only those that the
// transaction has written. Deleting an entity writes none, so an extra one, the journal, is written first in each.
#include "columns.h"

typedef struct { sqlite3_vtab base; tb_store *store; } journal;
typedef struct { sqlite3_vtab_cursor base; int ended; } journal_cursor;

static tb_store *store_of(sqlite3_vtab *vtab) { return ((journal *)vtab)->store; }
static tb_mark *marks(const tb_store *s) { return (tb_mark *)s->marks.data; }
static i64 depth(const tb_store *s) { return s->marks.size / sizeof(tb_mark); }
static tb_change *changes_in(const tb_buffer *b) { return (tb_change *)b->data; }
static i64 length(const tb_buffer *b) { return b->size / sizeof(tb_change); }

int tb_in_transaction(tb_store *s) {
  return depth(s) ? SQLITE_OK : tb_fail(s, SQLITE_ERROR, sqlite3_mprintf("a component was written outside a transaction"));
}

// A chunk is new if it came after the latest mark. No rollback leads to it, so it may change in place.
int tb_is_new(const tb_store *s, const tb_chunk *c) { return depth(s) && c->epoch >= marks(s)[depth(s) - 1].epoch; }

int tb_note(tb_table *t, i64 key, tb_chunk *old) {
  tb_change change = {.table = t, .key = key, .old = old};
  int rc = tb_append(&t->store->journal, &change, sizeof change);
  if (!rc) t->pins++;
  return rc;
}

static void drop_change(tb_change change) {
  tb_drop_chunk(change.table, change.old);
  change.table->pins--;
}

// Last to first, so that the next pass takes the blocks in the order that they lie in memory, where the CPU reads ahead.
static void drop_changes(tb_buffer *changes) {
  for (i64 i = length(changes) - 1; i >= 0; i--) {
    const tb_change *change = changes_in(changes) + i;
    if (i >= 2 * TB_AHEAD) __builtin_prefetch(change[-2 * TB_AHEAD].old);
    for (int lane = 0; i >= TB_AHEAD && change[-TB_AHEAD].old && lane < change[-TB_AHEAD].table->lane_count; lane++)
      __builtin_prefetch(tb_lanes(change[-TB_AHEAD].old)[lane].block);
    drop_change(*change);
  }
  changes->size = 0;
}

void tb_forget(tb_buffer *changes) {
  drop_changes(changes);
  tb_release(changes);
}

// tb_past_bytes is about the memory that only the past holds.
i64 tb_past_bytes(const tb_store *s) {
  i64 bytes = s->past.capacity;
  for (const tb_change *c = changes_in(&s->past); c < changes_in(&s->past) + length(&s->past); c++)
    if (c->old) bytes += tb_bytes_apart(c->table, c->old, tb_chunk_of(c->table, c->key));
  return bytes;
}

// mark_to opens savepoints until there are that many marks.
static int mark_to(tb_store *s, i64 count) {
  if (tb_remove_doomed(s)) return SQLITE_NOMEM;
  while (depth(s) < count) {
    tb_mark mark = {.changes = length(&s->journal), .epoch = ++s->epoch};
    if (tb_append(&s->marks, &mark, sizeof mark)) return SQLITE_NOMEM;
  }
  return SQLITE_OK;
}

// undo_to takes back all that came after a mark, which stays.
static void undo_to(tb_store *s, i64 mark) {
  if (mark >= depth(s)) return;
  tb_spare_doomed(s);
  while (length(&s->journal) > marks(s)[mark].changes) {
    s->journal.size -= sizeof(tb_change);
    tb_change undone = changes_in(&s->journal)[length(&s->journal)];
    undone.old = tb_swap(undone.table, undone.key, undone.old);
    drop_change(undone);
  }
  s->marks.size = (mark + 1) * sizeof(tb_mark);
}

// unmark removes a mark and those after it. Their changes stay.
static void unmark(tb_store *s, i64 mark) {
  if (mark < 1 || mark >= depth(s)) return;
  i64 kept = marks(s)[mark].changes;
  s->marks.size = mark * sizeof(tb_mark);
  for (i64 i = kept; i < length(&s->journal); i++) {
    tb_change change = changes_in(&s->journal)[i];
    if (change.old && tb_is_new(s, change.old)) drop_change(change);  // an earlier change leads further back
    else changes_in(&s->journal)[kept++] = change;
  }
  s->journal.size = kept * sizeof(tb_change);
}

// These two make a statement of what SQLite does not see: if it ends in an error, it has changed nothing.
int tb_begin_statement(tb_store *s) {
  int rc = tb_in_transaction(s);
  return rc ? rc : mark_to(s, depth(s) + 1);
}

int tb_end_statement(tb_store *s, int rc) {
  if (rc) undo_to(s, depth(s) - 1);
  unmark(s, depth(s) - 1);
  return rc;
}

// SQLite numbers savepoints from 0, and mark 0 is the transaction's.
static int rollback_to(sqlite3_vtab *vtab, int savepoint) { undo_to(store_of(vtab), savepoint + 1); return SQLITE_OK; }
static int release(sqlite3_vtab *vtab, int savepoint) { unmark(store_of(vtab), savepoint + 1); return SQLITE_OK; }

static int savepoint(sqlite3_vtab *vtab, int savepoint) {
  release(vtab, savepoint);
  return mark_to(store_of(vtab), savepoint + 2);
}

static int begin(sqlite3_vtab *vtab) { return mark_to(store_of(vtab), 1); }

static int end(tb_store *s) {
  s->marks.size = 0;
  s->broken = 0;
  tb_trim_spares(s, 0);
  return SQLITE_OK;
}

// A commit cannot fail, so this step before it takes the memory.
static int before_commit(sqlite3_vtab *vtab) {
  tb_store *s = store_of(vtab);
  return s->keep_past ? tb_reserve(&s->past, s->past.size + s->journal.size) : SQLITE_OK;
}

static int commit(sqlite3_vtab *vtab) {
  tb_store *s = store_of(vtab);
  if (s->keep_past) {
    tb_append(&s->past, s->journal.data, s->journal.size);
    s->journal.size = 0;
  }
  drop_changes(&s->journal);
  return end(s);
}

static int rollback(sqlite3_vtab *vtab) {
  undo_to(store_of(vtab), 0);
  return end(store_of(vtab));
}

// To SQL the journal is a table of one row, which stays however often it is deleted.

static int connect_journal(sqlite3 *db, void *store, int argc, const char *const *argv, sqlite3_vtab **vtab, char **error) {
  int rc = sqlite3_declare_vtab(db, "CREATE TABLE x(x)");
  journal *j = rc ? 0 : calloc(1, sizeof *j);
  if (!j) return rc ? rc : SQLITE_NOMEM;
  j->store = store;
  *vtab = &j->base;
  return SQLITE_OK;
}

static int disconnect(sqlite3_vtab *vtab) { free(vtab); return SQLITE_OK; }
static int plan(sqlite3_vtab *vtab, sqlite3_index_info *info) { info->flags = SQLITE_INDEX_SCAN_UNIQUE; return SQLITE_OK; }
static int close_cursor(sqlite3_vtab_cursor *c) { free(c); return SQLITE_OK; }
static int next(sqlite3_vtab_cursor *c) { ((journal_cursor *)c)->ended = 1; return SQLITE_OK; }
static int eof(sqlite3_vtab_cursor *c) { return ((journal_cursor *)c)->ended; }
static int column(sqlite3_vtab_cursor *c, sqlite3_context *ctx, int i) { return SQLITE_OK; }
static int rowid(sqlite3_vtab_cursor *c, i64 *id) { *id = 1; return SQLITE_OK; }
static int update(sqlite3_vtab *vtab, int argc, sqlite3_value **argv, i64 *id) { return SQLITE_OK; }

static int open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **c) {
  *c = calloc(1, sizeof(journal_cursor));
  return *c ? SQLITE_OK : SQLITE_NOMEM;
}

static int filter(sqlite3_vtab_cursor *c, int number, const char *text, int argc, sqlite3_value **argv) {
  ((journal_cursor *)c)->ended = 0;
  return SQLITE_OK;
}

static int touch_journal(tb_store *s) {
  int rc = SQLITE_OK;
  if (!s->touch_journal) rc = sqlite3_prepare_v2(s->conn->db, "DELETE FROM `" TB_JOURNAL_NAME "`", -1, &s->touch_journal, 0);
  if (rc) return rc;
  sqlite3_step(s->touch_journal);
  return sqlite3_reset(s->touch_journal);
}

// changes() has no setter, and SQLite does not see a column operation. So the count is kept here, and SQLite's own is
// left at 1. Its next write then shows, by setting that to 0 or by raising the total. So does one within a trigger.
int tb_set_changes(tb_store *s, i64 changes) {
  int rc = sqlite3_changes64(s->conn->db) == 1 ? SQLITE_OK : touch_journal(s);
  s->changes = changes;
  s->changes_total = rc ? -1 : sqlite3_total_changes64(s->conn->db);
  return rc;
}

static i64 latest_changes(tb_store *s) {
  i64 own = sqlite3_changes64(s->conn->db);
  return own == 1 && sqlite3_total_changes64(s->conn->db) == s->changes_total ? s->changes : own;
}

static void changes(sqlite3_context *ctx, int argc, sqlite3_value **argv) {
  sqlite3_result_int64(ctx, latest_changes(sqlite3_user_data(ctx)));
}

// This makes the journal a part of the open transaction, if it is not yet.
int tb_enlist(tb_store *s) {
  if (depth(s)) return SQLITE_OK;
  i64 before = latest_changes(s);
  int rc = touch_journal(s);
  if (!rc) rc = tb_set_changes(s, before);
  return rc ? rc : tb_in_transaction(s);
}

int tb_add_journal(tb_store *s) {
  static const sqlite3_module module = {
      .version = 2, .connect = connect_journal, .disconnect = disconnect, .best_index = plan, .open = open_cursor, .close = close_cursor,
      .filter = filter, .next = next, .eof = eof, .column = column, .rowid = rowid, .update = update, .begin = begin,
      .sync = before_commit, .commit = commit, .rollback = rollback, .savepoint = savepoint, .release = release, .rollback_to = rollback_to};
  int rc = sqlite3_create_module(s->conn->db, TB_JOURNAL_NAME, &module, s);
  return rc ? rc : sqlite3_create_function(s->conn->db, "changes", 0, SQLITE_UTF8 | SQLITE_INNOCUOUS, s, changes, 0, 0);
}
