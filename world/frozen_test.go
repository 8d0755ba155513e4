package world_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

func bytesOf(t testkit.T, f *world.Frozen) []byte {
	if f == nil {
		return nil
	}
	data, err := io.ReadAll(f.Reader())
	must(t, err)
	testkit.Equal(t, "size", f.Size(), len(data))
	return data
}

// ballast is a table of about that many megabytes.
func ballast(megabytes int) string {
	return fmt.Sprintf(`CREATE TABLE ballast(id INTEGER PRIMARY KEY, n, data);
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d)
		INSERT INTO ballast SELECT i, 0, zeroblob(3900) FROM n;`, megabytes*256)
}

func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestAFrozenWorldIsItsSnapshotWhateverItShares(t *testing.T) {
	changes := []string{
		"INSERT INTO t VALUES (randomblob(9000))",
		"UPDATE t SET v = randomblob(length(v)) WHERE rowid % 3 = 0",
		"DELETE FROM t WHERE rowid % 2 = 0",
		"DELETE FROM t",
		"INSERT INTO t VALUES (randomblob(30000)); INSERT INTO t VALUES (NULL)", // it is rolled back
	}
	rapid.Check(t, func(t *rapid.T) {
		game := world.Game{Name: "g", Setup: "CREATE TABLE t(v NOT NULL); INSERT INTO t VALUES (randomblob(20000))"}
		w, err := world.New(background, game, world.Options{Seed: 7})
		must(t, err)
		defer func() { w.Close() }()
		w.History().Keep(1 << 20)
		held, afterTick := map[*world.Frozen][]byte{}, map[int64][]byte{0: w.Snapshot()}
		t.Repeat(map[string]func(*rapid.T){
			"change": func(t *rapid.T) { _ = w.Exec(background, rapid.SampledFrom(changes).Draw(t, "sql")) },
			"step": func(t *rapid.T) {
				steps(t, w, 1)
				afterTick[w.Tick()] = w.Snapshot()
			},
			"freeze": func(*rapid.T) { held[w.Freeze()] = w.Snapshot() },
			"freeze the past": func(t *rapid.T) {
				tick := rapid.Int64Range(0, w.Tick()).Draw(t, "tick")
				held[w.History().Freeze(tick)] = afterTick[tick]
			},
			"restore": func(t *rapid.T) {
				f := w.Freeze()
				held[f] = w.Snapshot()
				w.Close()
				w, err = f.Restore(background, game, world.Options{})
				must(t, err)
				w.History().Keep(1 << 20)
				afterTick = map[int64][]byte{w.Tick(): w.Snapshot()}
			},
		})
		for f, want := range held {
			testkit.Equal(t, "same bytes", bytes.Equal(bytesOf(t, f), want), true)
		}
	})
}

func TestFreezingAgainCopiesOnlyWhatChanged(t *testing.T) {
	w := fromGo(t, ballast(4), world.SQL("touch", "UPDATE ballast SET n = n + 1 WHERE id = (SELECT tick * 50 FROM time)"))
	w.History().Keep(1 << 20)
	first := w.Freeze()
	isCheap := func(what string, freeze func() *world.Frozen) *world.Frozen {
		t.Helper()
		var f *world.Frozen
		if used := allocatedBy(func() { f = freeze() }); used > w.Size()/20 || f.SizeBeyond(first) > 20*sqlite.PageSize {
			t.Errorf("%s took %d bytes, and has %d of its own, of %d", what, used, f.SizeBeyond(first), f.Size())
		}
		return f
	}
	steps(t, w, 5)
	isCheap("a later tick", w.Freeze)
	runtime.GC()
	steps(t, w, 5)
	isCheap("a tick after the last snapshot has gone", w.Freeze)
	past := isCheap("a past tick", func() *world.Frozen { return w.History().Freeze(3) })
	testkit.Equal(t, "the same past tick's own bytes", w.History().Freeze(3).SizeBeyond(past) < sqlite.PageSize, true)
	twin, err := past.Restore(background, w.Game(), world.Options{})
	must(t, err)
	defer twin.Close()
	steps(t, twin, 1)
	isCheap("a restored world", twin.Freeze)
	isCheap("reading a like one", func() *world.Frozen {
		f, err := world.ReadFrozen(past.Reader(), first)
		must(t, err)
		return f
	})
	runtime.KeepAlive(past)
}

func TestAWorldKeepsNoSnapshotThatNobodyUses(t *testing.T) {
	w := fromGo(t, ballast(4))
	w.Freeze()
	runtime.GC()
	testkit.Equal(t, "the next is a whole copy", allocatedBy(func() { w.Freeze() }) >= w.Size(), true)
}

func TestReadFrozenTakesAnyBytesAndPassesOnAnyError(t *testing.T) {
	for _, size := range []int{0, 1, sqlite.PageSize, 2*sqlite.PageSize + 9} {
		data := bytes.Repeat([]byte("abc"), size)[:size]
		f, err := world.ReadFrozen(iotest.DataErrReader(bytes.NewReader(data)), nil)
		must(t, err)
		must(t, iotest.TestReader(f.Reader(), data))
		_, err = f.Restore(background, world.Game{Name: "g"}, world.Options{})
		testkit.Equal(t, "is damaged", errors.Is(err, world.ErrDamaged), true)
	}
	_, err := world.ReadFrozen(iotest.ErrReader(io.ErrUnexpectedEOF), nil)
	testkit.Equal(t, "error", err, io.ErrUnexpectedEOF)
}

func TestSQLiteHoldsNoSecondCopyOfABigWorld(t *testing.T) {
	before := sqlite.MemoryUsed()
	w := fromGo(t, ballast(64))
	size, hash := w.Size(), w.Hash()
	expect(t, w, "SELECT sum(n) FROM ballast", "0")
	if held := sqlite.MemoryUsed() - before; held > int64(size)*2/3 {
		t.Errorf("SQLite holds %d bytes beside a world of %d", held, size)
	}
	errorHas(t, w.Exec(background, "UPDATE ballast SET n = 1; SELECT abs(-9223372036854775807 - 1)"), "overflow")
	testkit.Equal(t, "hash after a rollback of more than the cache holds", w.Hash(), hash)
	expect(t, w, "SELECT sum(n) FROM ballast", "0")
}
