package window_test

import (
	"os"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

func TestAReplayHasTheRecordingsDrawingUnlessAGameIsNamed(t *testing.T) {
	d := newDesktop(t)
	m := machineOn(t, d.display)
	sumo, err := os.ReadFile(harness.Path("examples/sumo/sumo.sql"))
	testkit.Must(t, err)
	const banner = "\n-- @draw\nSELECT 'rect' AS shape, 0 AS x, 0 AS y, 300 AS w, 100 AS h, 1 AS screen, "
	m.WriteFile("green.sql", string(sumo)+banner+"'#00ff00' AS color;")
	m.WriteFile("red.sql", string(sumo)+banner+"'#ff0000' AS color;")
	host := m.Start("client", "--headless", "--listen", "127.0.0.1:0", "--game", "green.sql", "--ticks", "2", "--record", "sumo.tick")
	testkit.Equal(t, "the host's exit status", host.Exit(), 0)

	for color, flags := range map[string][]string{"#00ff00": nil, "#ff0000": {"--game", "red.sql"}} {
		replay := m.StartPlain("client", append(flags, "--replay", "sumo.tick")...)
		d.place("sumo.tick", 0, playHeight+timeline).shows("the banner", 100, 30, color)
		replay.Signal(os.Interrupt)
		testkit.Equal(t, "the exit status", replay.Exit(), 0)
	}
}
