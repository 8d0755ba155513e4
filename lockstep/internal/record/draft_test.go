package record_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/newfile"
	"github.com/tickbase/tickbase/lockstep/internal/record"
)

func TestANameIsRefusedIfSQLiteWouldTakeAUsersFileForItsJournal(t *testing.T) {
	for _, suffix := range []string{"-journal", "-wal"} {
		for _, text := range []string{"day one", string(make([]byte, 100))} {
			path := filepath.Join(t.TempDir(), "trip")
			testkit.Must(t, os.WriteFile(path+suffix, []byte(text), 0o600))
			err := newfile.Write(path, func(io.Writer) error { return nil })
			testkit.ErrorHas(t, err, path+suffix, "choose another name")
			_, err = record.NewRecorder(path, func(error) {})
			testkit.ErrorHas(t, err, path+suffix)
			kept, err := os.ReadFile(path + suffix)
			testkit.Must(t, err)
			testkit.Equal(t, "the user's file", string(kept), text)
		}
	}
}

func TestWhatSQLiteLeftBesideADeletedFileDoesNotBlockItsName(t *testing.T) {
	for suffix, mode := range map[string]string{"-journal": "DELETE", "-wal": "WAL"} {
		s := &session{T: t, path: filepath.Join(t.TempDir(), "old")}
		s.change("PRAGMA journal_mode = " + mode + "; CREATE TABLE t(v); BEGIN; INSERT INTO t VALUES (1)")
		left, err := os.ReadFile(s.path + suffix)
		testkit.Must(t, err)
		path := filepath.Join(t.TempDir(), "new")
		testkit.Must(t, os.WriteFile(path+suffix, left, 0o600))
		testkit.Must(t, newfile.Write(path, func(io.Writer) error { return nil }))
		_, err = os.Stat(path + suffix)
		testkit.Equal(t, suffix+" is gone", os.IsNotExist(err), true)
	}
}
