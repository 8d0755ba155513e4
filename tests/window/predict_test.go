package window_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

// farGame has ada in a window, over 200 ms with 2% loss, and a host who does nothing.
type farGame struct {
	player
	host *harness.Process
	link *harness.PublicPort
}

func playFar(t testing.TB, d *desktop, game, program string, flags ...string) farGame {
	link := harness.NewPublicPort(t)
	link.Delay, link.Loss = 100*time.Millisecond, 0.02
	host := machineOn(t, "").Start("client", "--headless", "--game", game, "--wait", "2",
		"--listen", "127.0.0.1:0", "--public-addr", fmt.Sprint("127.0.0.1:", link.Number()))
	listening := host.Take("event=listening")
	link.ForwardTo(listening.Text("addr"))
	ada := machineOn(t, d.display).Start(program, append(flags, listening.Text("invite"), "--name", "ada")...)
	g := farGame{player: player{Process: ada, window: d.place("ada", 0, playHeight)}, host: host, link: link}
	g.focus()
	return g
}

func TestAKeyShowsBeforeTheHostHasHeardOfIt(t *testing.T) {
	game := filepath.Join(t.TempDir(), "lamp.sql")
	testkit.Must(t, os.WriteFile(game, []byte(`-- @predict
		-- @size 640 360
		-- @bind L light
		-- @draw
		SELECT 'rect' AS shape, 640 AS w, 360 AS h, iif((SELECT count(*) FROM held), '#ffb000', '#3ec1ff') AS color;`), 0o600))
	g := playFar(t, newDesktop(t), game, "client")
	g.shows("the lamp", 320, 180, bobColor)
	until(t, func() (wrong string) {
		if g.Say("status").Take("event=status")["prediction"] == nil {
			return "it does not predict"
		}
		return ""
	})
	g.link.Deaf.Store(true)
	g.do("keydown l")
	g.shows("the lit lamp", 320, 180, adaColor)
	testkit.Equal(t, "keys that the host knows of", g.host.SQL("SELECT count(*) FROM held"), "[[0]]")
	g.link.Deaf.Store(false)
	g.untilSQL(t, "SELECT count(*) FROM held", "[[1]]")
}

func BenchmarkKeyToFrame(b *testing.B) {
	d := newDesktop(b)
	measure := func(flags ...string) (frames []int64, mean time.Duration) {
		const keys = 40
		s := playFar(b, d, "sumo", "keytime", flags...)
		for pair := []string{"Up", "Down"}; s.Count("event=turned") < keys; slices.Reverse(pair) {
			s.untilSQL(b, "SELECT clock > 0.3 AND ended IS NULL FROM bout", "[[1]]")
			s.do("keydown %s sleep 0.2 keyup %[1]s sleep 0.2", pair[0])
		}
		for range keys {
			turned := s.Take("event=turned")
			frames, mean = append(frames, turned.Int("frames")), mean+time.Duration(turned.Int("ns"))/keys
		}
		s.Say("quit").Exit()
		s.host.Say("quit").Exit()
		slices.Sort(frames)
		b.Log(flags, frames)
		return frames, mean
	}
	for b.Loop() {
		frames, mean := measure()
		_, baseline := measure("--no-predict")
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(slices.Max(frames)), "frames-at-most")
		b.ReportMetric(mean.Seconds()*1000, "ms/key")
		b.ReportMetric(baseline.Seconds()*1000, "baseline-ms/key")
		b.ReportMetric(float64(baseline)/float64(mean), "x-faster")
	}
}
