package world_test

import (
	"bytes"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world"
)

func TestAnExportIsAPlainSQLiteFileOfTheWorldsSize(t *testing.T) {
	w := fromGo(t, "CREATE TABLE t(v)", world.SQL("grow", "INSERT INTO t VALUES (randomblob(5000))"))
	steps(t, w, 3)
	var file bytes.Buffer
	must(t, w.Export(&file))
	testkit.Equal(t, "size", file.Len(), w.Size())
	path := filepath.Join(t.TempDir(), "world.db")
	must(t, os.WriteFile(path, file.Bytes(), 0o600))
	db, err := sql.Open("sqlite3", path)
	must(t, err)
	defer db.Close()
	var found string
	const query = "SELECT concat_ws(' ', (SELECT * FROM pragma_integrity_check), tick, sum(length(v))) FROM time, t"
	must(t, db.QueryRow(query).Scan(&found))
	testkit.Equal(t, "soundness, tick and bytes", found, "ok 3 15000")

	_, closed := io.Pipe()
	must(t, closed.Close())
	testkit.Equal(t, "the writer's error", w.Export(closed), io.ErrClosedPipe)
}
