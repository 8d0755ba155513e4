package commands_test

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var cross = flag.Bool("cross", false, "also build for other CPUs, and run on them")

func committedRecordings(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(recordings, "*.tick"))
	if err != nil || len(paths) < 3 {
		t.Fatal(paths, err)
	}
	return paths
}

// These files are never made again: what users recorded must replay in every later release.
func TestCommittedRecordingsReplay(t *testing.T) {
	m := newMachine(t)
	for _, path := range committedRecordings(t) {
		if report := m.Check(0, "replay", path); report.Int("tick") < 900 {
			t.Errorf("%s: %v", path, report)
		}
	}
}

// cpu says how to build for a processor, and what to put before a command line to run on it.
type cpu struct {
	env, emulator []string
}

func (c cpu) build(t *testing.T) (dir string) {
	dir = t.TempDir()
	must(t, harness.Go(c.env, "build", "-o", dir, "./cmd/check", "./cmd/client", "./tests/fused"))
	must(t, harness.Go(c.env, "test", "-c", "-o", filepath.Join(dir, "dmath"), "./world/dmath"))
	must(t, harness.Go(c.env, "test", "-c", "-o", filepath.Join(dir, "store"), "./world/internal/store"))
	return dir
}

func TestOneLogGivesTheSameHashesOnEveryCPU(t *testing.T) {
	if !*cross {
		t.Skip(`"make cross" runs this, on amd64 Linux with a cross compiler and QEMU`)
	}
	plain := cpu{env: []string{"GOAMD64=v1"}}.build(t)
	fused := filepath.Join(t.TempDir(), "fused.tick")
	home := programs.NewMachine(t)
	recorder := home.Start(plain+"/fused", "host", "--listen", "127.0.0.1:0", "--wait", "0", "--ticks", "20", "--record", fused)
	testkit.Equal(t, "exit status", recorder.Exit(), 0)
	testkit.Equal(t, "exit status of the fused game where it was recorded", home.Start(plain+"/fused", "check", "replay", fused).Exit(), 0)

	components := filepath.Join(t.TempDir(), "embers.tick")
	solo := []string{"--game", embers, "--listen", "127.0.0.1:0", "--headless", "--bot", "--speed", "64", "--ticks", "300"}
	testkit.Equal(t, "exit status", home.Start(plain+"/client", append(solo, "--record", components)...).Exit(), 0)

	format2, err := filepath.Glob(harness.Path("tests/released/testdata/format2/*.tick"))
	if err != nil || len(format2) == 0 {
		t.Fatal(format2, err)
	}

	for name, other := range map[string]cpu{
		"amd64 v3": {env: []string{"GOAMD64=v3", "CGO_CFLAGS=-O2 -march=x86-64-v3"}},
		"arm64": {
			env:      []string{"GOARCH=arm64", "CGO_ENABLED=1", "CC=aarch64-linux-gnu-gcc"},
			emulator: []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			dir := other.build(t)
			for _, test := range [][]string{
				{dir + "/dmath", "-test.run", "Vectors|SameBits"},
				{dir + "/store", "-test.run", "StrictTable", "-seeds", "25"},
			} {
				test = slices.Concat(other.emulator, test)
				if output, err := exec.Command(test[0], test[1:]...).CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
			}
			host, invite := m.Host("--game", "colony", "--bots", "1", "--wait", "2", "--ticks", "900", "--speed", "4", "--paused")

			m.Wrap = other.emulator
			client := m.Start(dir+"/client", invite, "--headless", "--bot")
			// A client that is three seconds' work behind gets a snapshot, and an emulated one takes over 100 ms for its first tick.
			// No tick counts for more than a second, so steps of three never get there.
			const stride = 3
			for tick := 0; tick < 900; tick += stride {
				client.Await(fmt.Sprint("event=paused tick=", tick))
				host.Say(fmt.Sprint("step ", stride))
			}
			end := client.Await("event=ended tick=900")
			host.Await(fmt.Sprint("event=ended tick=900 hash=", end["hash"]))
			testkit.Equal(t, "exit status", client.Exit(), 0)
			testkit.Equal(t, "desyncs", client.Count("event=desync"), 0)
			testkit.Equal(t, "snapshots after the first", client.Count("event=resynced"), 0)

			for _, path := range slices.Concat(committedRecordings(t), format2, []string{components}) {
				replay := m.Start(dir+"/check", "replay", path)
				testkit.Equal(t, path, fmt.Sprint(replay.Exit(), replay.Last()["ok"]), "0 true")
			}
			caught := m.Start(dir+"/fused", "check", "replay", fused)
			testkit.Equal(t, "the fused game's exit status", caught.Exit(), 1)
			testkit.Equal(t, fmt.Sprint("the fused game: ", caught.Last()), caught.Last().Has("tick=1 tables=[Body]"), true)
		})
	}
}
