//go:build unix

// Package diskfault is for tests alone. It makes SQLite's changes to files fail, or kills the process amid one,
// by replacing system calls as SQLite's own tests do. That holds for the whole process.
package diskfault

/*
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <unistd.h>

// The parts of version 3 of sqlite3_vfs that are used here.
typedef struct vfs {
  int version, file_size, max_path;
  void *unused[16];
  int (*set_call)(struct vfs *, const char *, void *);
  void *(*get_call)(struct vfs *, const char *);
} vfs;

vfs *sqlite3_vfs_find(const char *);

static atomic_int calls, first_bad, last_bad, bad_errno;
static ssize_t (*real_write)(int, const void *, size_t, int64_t);

static int is_bad(void) {
  int n = ++calls;
  return n >= first_bad && n <= last_bad;
}

static int fail(void) {
  if (bad_errno == 0) {
    kill(getpid(), SIGKILL);
    for (;;) pause();
  }
  errno = bad_errno;
  return -1;
}

// A bad write is torn: half of it is done.
static ssize_t faulty_write(int fd, const void *data, size_t size, int64_t offset) {
  if (!is_bad()) return real_write(fd, data, size, offset);
  real_write(fd, data, size / 2, offset);
  return fail();
}

// Deleting the journal is what commits.
static int faulty_unlink(const char *path) { return is_bad() ? fail() : unlink(path); }

static int install(void) {
  vfs *v = sqlite3_vfs_find(0);
  const char *write_call = v->get_call(v, "pwrite64") ? "pwrite64" : "pwrite";
  real_write = v->get_call(v, write_call);
  return real_write && !v->set_call(v, write_call, faulty_write) && !v->set_call(v, "unlink", faulty_unlink);
}

static void plan(int first, int last, int code) {
  calls = 0;
  first_bad = first;
  last_bad = last;
  bad_errno = code;
}

static int count(void) { return calls; }
*/
import "C"

import (
	"sync"
	"syscall"

	_ "github.com/mattn/go-sqlite3" // the SQLite to link against
)

var install = sync.OnceFunc(func() {
	if C.install() == 0 {
		panic("diskfault: this SQLite's writes cannot be replaced")
	}
})

// Fail makes the changes from the first to the last fail, counting from 1 and from now.
func Fail(first, last int, cause syscall.Errno) {
	install()
	C.plan(C.int(first), C.int(last), C.int(cause))
}

// Kill ends the process amid the nth change from now.
func Kill(n int) { Fail(n, n, 0) }

// Heal lets every change work.
func Heal() { Fail(0, 0, 0) }

// Count is the number of changes tried since one of the other functions was called.
func Count() int { return int(C.count()) }
