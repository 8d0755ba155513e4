package commands_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

var cross = flag.Bool("cross", false, "also build for other CPUs, and run on them")

func committedRecordings(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(root, "tests/commands/testdata/recordings/*.tick"))
	if err != nil || len(paths) < 3 {
		t.Fatal(paths, err)
	}
	return paths
}

// These files are never made again: what users recorded must replay in every later release.
func TestCommittedRecordingsReplay(t *testing.T) {
	m := newMachine(t)
	for _, path := range committedRecordings(t) {
		if report := m.check(0, "replay", path); report.number("tick") < 900 {
			t.Errorf("%s: %v", path, report)
		}
	}
}

type cpu struct {
	env, run []string
}

func (c cpu) goTool(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = root, append(os.Environ(), c.env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
}

func (c cpu) build(t *testing.T) (dir string) {
	dir = t.TempDir()
	c.goTool(t, "build", "-o", dir, "./cmd/check", "./cmd/client", "./tests/fused")
	c.goTool(t, "test", "-c", "-o", filepath.Join(dir, "dmath"), "./world/dmath")
	return dir
}

func TestOneLogGivesTheSameHashesOnEveryCPU(t *testing.T) {
	if !*cross {
		t.Skip(`"make cross" runs this, on amd64 Linux with a cross compiler and QEMU`)
	}
	plain, fused := cpu{env: []string{"GOAMD64=v1"}}.build(t), filepath.Join(t.TempDir(), "fused.tick")
	home := &machine{T: t, dir: t.TempDir()}
	testkit.Equal(t, "exit status", home.start(plain+"/fused", "host", "--listen", "127.0.0.1:0", "--wait", "0", "--ticks", "20", "--record", fused).exit(), 0)
	testkit.Equal(t, "exit status of the fused game where it was recorded", home.start(plain+"/fused", "check", "replay", fused).exit(), 0)

	for name, other := range map[string]cpu{
		"amd64 v3": {env: []string{"GOAMD64=v3"}},
		"arm64":    {[]string{"GOARCH=arm64", "CGO_ENABLED=1", "CC=aarch64-linux-gnu-gcc"}, []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}},
	} {
		t.Run(name, func(t *testing.T) {
			m, dir := newMachine(t), other.build(t)
			vectors := append(other.run, dir+"/dmath", "-test.run", "Vectors|SameBits") //nolint:gocritic // a new slice is meant
			if output, err := exec.Command(vectors[0], vectors[1:]...).CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			host, invite := m.host("--game", "colony", "--bots", "1", "--wait", "2", "--ticks", "900", "--speed", "4", "--paused")

			m.wrap = other.run
			client := m.start(dir+"/client", invite, "--headless", "--bot")
			const stride = 30 // in steps, since an emulated client may be slower than 1x and would be sent snapshots
			for tick := 0; tick < 900; tick += stride {
				client.await(fmt.Sprint("event=paused tick=", tick))
				host.say(fmt.Sprint("step ", stride))
			}
			end := client.await("event=ended tick=900")
			host.await(fmt.Sprint("event=ended tick=900 hash=", end["hash"]))
			testkit.Equal(t, "exit status", client.exit(), 0)
			testkit.Equal(t, "desyncs", client.count["desync"], 0)
			testkit.Equal(t, "snapshots after the first", client.count["resynced"], 0)

			for _, path := range committedRecordings(t) {
				replay := m.start(dir+"/check", "replay", path)
				testkit.Equal(t, path, fmt.Sprint(replay.exit(), replay.last["ok"]), "0 true")
			}
			caught := m.start(dir+"/fused", "check", "replay", fused)
			testkit.Equal(t, "the fused game", fmt.Sprintf("%d %v %v", caught.exit(), caught.last["tick"], caught.last["tables"]), "1 1 [Body]")
		})
	}
}
