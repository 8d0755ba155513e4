package window_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// humGame loops a level of 0.5 at the left of its view.
const humGame = `-- @size 640 360
-- @sound hum hum.wav
-- @audio
SELECT 'hum' AS sound, 1 AS loop, 0 AS x, 180 AS y
-- @draw
SELECT 'rect' AS shape, 0 AS x, 0 AS y, 640 AS w, 360 AS h, '#008040' AS color WHERE (SELECT tick FROM time) > 30`

// hostHum gives the client's ALSA a configuration of its own.
func hostHum(t *testing.T, alsaConfig string, args ...string) (*harness.Process, *window) {
	d := newDesktop(t)
	m := machineOn(t, d.display)
	m.WriteFile("hum.sql", humGame)
	m.WriteFile("hum.wav", string(testkit.WAV(44100, 1000, func(float64) float64 { return 0.5 })))
	m.WriteFile("alsa.conf", alsaConfig)
	m.Env = append(m.Env, "ALSA_CONFIG_PATH="+filepath.Join(m.Dir, "alsa.conf"))
	client := m.Start("client", append(args, "--name", "ada", "--listen", "127.0.0.1:0", "--game", "hum.sql")...)
	w := d.place("ada", 0, playHeight)
	w.shows("the running game", 320, 100, hatColor)
	return client, w
}

func TestSoundReachesTheDeviceAndFollowsTheKeys(t *testing.T) {
	if libraries, _ := filepath.Glob("/usr/lib*/*/libasound.so.2"); len(libraries) == 0 && os.Getenv("CI") != "true" {
		t.Skip("install libasound2 to run this test")
	}
	path := filepath.Join(t.TempDir(), "speakers")
	testkit.Must(t, syscall.Mkfifo(path, 0o600))
	speakers, err := os.OpenFile(path, os.O_RDWR, 0)
	testkit.Must(t, err)
	t.Cleanup(func() { speakers.Close() })
	hears := func(left, right float64) {
		t.Helper()
		testkit.Must(t, speakers.SetReadDeadline(time.Now().Add(patience)))
		for heard := [2]float32{}; math.Abs(float64(heard[0])-left)+math.Abs(float64(heard[1])-right) > 1e-5; {
			testkit.Must(t, binary.Read(speakers, binary.LittleEndian, &heard))
		}
	}

	_, w := hostHum(t, fmt.Sprintf(`pcm.default { type file; file %q; format raw; slave.pcm { type null } }`, path), "--mute")
	testkit.Must(t, speakers.SetReadDeadline(time.Now().Add(pollEvery)))
	_, err = speakers.Read(make([]byte, 1))
	testkit.Equal(t, "--mute leaves the device alone", os.IsTimeout(err), true)
	w.key("m")
	hears(0.5, 0.125)
	w.key("bracketleft")
	hears(0.81*0.5, 0.81*0.125)
}

func TestWithNoDeviceTheGamePlaysInSilence(t *testing.T) {
	client, _ := hostHum(t, "")
	testkit.Equal(t, "exit status", client.Say("quit").Exit(), 0)
	testkit.Equal(t, "stderr", client.Stderr(), "")
}
