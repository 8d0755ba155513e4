// A file system of databases in memory. It notes which pages change and what
// they held, and it has no other files and no clock for SQL to reach.
#include "shim.h"
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { CHANGED = 1, SAVED = 2 };
enum { CHANGE_COUNTER = 24 };  // its offset; the count of pages follows it

// After work on more bytes than this, the memory that it took is given back.
enum { LARGE_WORK = 16 << 20 };

// Both are in source.go.
int tb_read_source(uintptr_t source, void *out, int size, i64 offset);
void tb_close_source(uintptr_t source);

// glibc keeps small blocks that were freed, such as a transaction's pages, until it is asked for them.
static void give_back_memory(void) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

static int grow(tb_buffer *b, i64 size) {
  if (size <= b->size) return SQLITE_OK;
  if (tb_reserve(b, size)) return SQLITE_NOMEM;
  memset(b->data + b->size, 0, size - b->size);
  b->size = size;
  return SQLITE_OK;
}

static int file_write(sqlite3_file *file, const void *data, int size, i64 offset) {
  tb_file *f = (tb_file *)file;
  if (f->source || f->shown || size != TB_PAGE_SIZE || offset % TB_PAGE_SIZE) return SQLITE_IOERR;
  uint32_t page = offset / TB_PAGE_SIZE + 1;
  if (grow(&f->stamps, page * sizeof(i64)) || grow(&f->marks, page + 1) || grow(&f->image, offset + size)) return SQLITE_NOMEM;
  char *old = f->image.data + offset, *mark = f->marks.data + page;
  if (offset < f->undo_size && !(*mark & SAVED)) {
    if (tb_reserve(&f->undo_bytes, f->undo_bytes.size + size) || tb_append(&f->undo_pages, &page, sizeof page)) return SQLITE_NOMEM;
    tb_append(&f->undo_bytes, old, size);
    *mark |= SAVED;
  }
  if (!(*mark & CHANGED)) {
    if (tb_append(&f->changed, &page, sizeof page)) return SQLITE_NOMEM;
    *mark |= CHANGED;
  }
  ((i64 *)f->stamps.data)[page - 1] = ++f->writes;
  memcpy(old, data, size);
  return SQLITE_OK;
}

// SQLite keeps its cache while the change counter in a file's header stands still, and a world's connection never raises that.
// A count of 0 pages has it go by the file's size, since a flush in mid-transaction leaves the header as it was.
static void show_writes(const tb_file *shown, char *out, int size, i64 offset) {
  uint32_t counter_and_pages[2] = {shown->writes, 0};
  if (offset <= CHANGE_COUNTER && CHANGE_COUNTER + 8 <= offset + size) memcpy(out + CHANGE_COUNTER - offset, counter_and_pages, 8);
}

static int file_read(sqlite3_file *file, void *out, int size, i64 offset) {
  tb_file *f = (tb_file *)file;
  if (f->source) return tb_read_source(f->source, out, size, offset);
  const tb_buffer *image = f->shown ? &f->shown->image : &f->image;
  if (offset + size > image->size) {
    memset(out, 0, size);
    if (offset < image->size) memcpy(out, image->data + offset, image->size - offset);
    return SQLITE_IOERR_SHORT_READ;
  }
  memcpy(out, image->data + offset, size);
  if (f->shown) show_writes(f->shown, out, size, offset);
  return SQLITE_OK;
}

static int file_truncate(sqlite3_file *file, i64 size) {
  tb_buffer *image = &((tb_file *)file)->image;
  if (size < image->size) image->size = size;
  return SQLITE_OK;
}

static int file_close(sqlite3_file *file) {
  tb_file *f = (tb_file *)file;
  if (f->source) tb_close_source(f->source);
  tb_buffer *all[] = {&f->image, &f->marks, &f->changed, &f->undo_pages, &f->undo_bytes, &f->stamps};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++) tb_release(all[i]);
  return SQLITE_OK;
}

static int file_size(sqlite3_file *file, i64 *size) {
  tb_file *f = (tb_file *)file;
  *size = f->source ? f->source_size : f->shown ? f->shown->image.size : f->image.size;
  return SQLITE_OK;
}

static int file_agree(sqlite3_file *file, int what) { return SQLITE_OK; }
static int file_reserved(sqlite3_file *file, int *out) { *out = 0; return SQLITE_OK; }
static int file_control(sqlite3_file *file, int op, void *arg) { return SQLITE_NOTFOUND; }
static int file_sector_size(sqlite3_file *file) { return TB_PAGE_SIZE; }
static int file_characteristics(sqlite3_file *file) { return 0; }

static const sqlite3_io_methods methods = {
    1, file_close, file_read, file_write, file_truncate, file_agree, file_size,
    file_agree, file_agree, file_reserved, file_control, file_sector_size, file_characteristics};

static int vfs_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted) {
  memset(file, 0, sizeof(tb_file));
  if (!(flags & SQLITE_OPEN_MAIN_DB)) return SQLITE_CANTOPEN;
  file->methods = &methods;
  if (granted) *granted = strcmp(name, TB_SHOWN_NAME) ? flags : SQLITE_OPEN_READONLY;
  return SQLITE_OK;
}

static int vfs_full_path(sqlite3_vfs *vfs, const char *name, int size, char *out) {
  if (strlen(name) >= (size_t)size) return SQLITE_CANTOPEN;
  strcpy(out, name);
  return SQLITE_OK;
}

static int vfs_remove(sqlite3_vfs *vfs, const char *name, int sync) { return SQLITE_OK; }
static int vfs_access(sqlite3_vfs *vfs, const char *name, int flags, int *out) { *out = 0; return SQLITE_OK; }
static int vfs_sleep(sqlite3_vfs *vfs, int microseconds) { return 0; }
static int vfs_current_time(sqlite3_vfs *vfs, double *out) { return SQLITE_ERROR; }

// It is never the default, so other connections in the process do not meet it.
// SQLite asks only the default for randomness.
int tb_register_vfs(void) {
  static sqlite3_vfs vfs = {
      .version = 1, .file_size = sizeof(tb_file), .max_path = 64, .name = "tickbase", .open = vfs_open, .remove = vfs_remove,
      .access = vfs_access, .full_path = vfs_full_path, .sleep = vfs_sleep, .current_time = vfs_current_time};
  return sqlite3_vfs_register(&vfs, 0);
}

static void unmark(tb_file *f, tb_buffer *pages, int mark) {
  for (i64 i = 0; i < pages->size / 4; i++) f->marks.data[((uint32_t *)pages->data)[i]] &= ~mark;
  pages->size = 0;
}

void tb_forget_changes(tb_file *f) {
  if (f->changed.size / 4 * TB_PAGE_SIZE > LARGE_WORK) give_back_memory();
  unmark(f, &f->changed, CHANGED);
}

void tb_checkpoint(tb_file *f, int keep_undo) {
  unmark(f, &f->undo_pages, SAVED);
  if (f->undo_bytes.capacity - 4 * f->undo_bytes.size > LARGE_WORK) tb_release(&f->undo_bytes);
  f->undo_bytes.size = 0;
  f->undo_size = keep_undo ? f->image.size : 0;
}
