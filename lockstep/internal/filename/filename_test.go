//go:build unix

package filename_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/filename"
)

func TestOnlyPathsThatNeverGoUpAreCleaned(t *testing.T) {
	testkit.Equal(t, "plain", filename.Join("./a/", "b"), "a/b")
	testkit.Equal(t, "up in the folder", filename.Join("link/../", "b"), "link/../b")
	testkit.Equal(t, "up in the name", filename.Join("/link", "../b"), "/link/../b")
	testkit.Equal(t, "a plain folder", filename.Dir("a/b"), "a")
	testkit.Equal(t, "a folder above", filename.Dir("link/../b"), "link/../.")
}
