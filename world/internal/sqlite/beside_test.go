package sqlite_test

import (
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// A search can take a second within one step, so it must look for itself.
func TestStoppingAConnectionStopsTheSearchesOfOneBesideIt(t *testing.T) {
	conn, err := sqlite.Open(nil)
	testkit.Must(t, err)
	defer conn.Close()
	beside, err := conn.OpenBeside()
	testkit.Must(t, err)
	defer beside.Close()
	search, _, err := beside.Prepare("SELECT trim('ab', 'b')")
	testkit.Must(t, err)
	defer search.Close()
	testkit.Must(t, search.Run(&sqlite.Values{}, nil, 0))
	conn.Stop(true)
	testkit.ErrorHas(t, search.Run(&sqlite.Values{}, nil, 0), "interrupted")
}
