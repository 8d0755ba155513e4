package window_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

func TestAReplayIsSteppedAndScrubbed(t *testing.T) {
	d := newDesktop(t)
	file := filepath.Join(t.TempDir(), "pad.tick")
	host := hostPad(t, "", "client", "--headless", "--paused", "--speed", "64", "--record", file)
	host.Take("event=ready")
	host.Say("input mark 400 150", "step 999")
	host.Take("event=paused tick=999")
	host.Say("input mark 400 250", "step")
	host.Take("event=paused tick=1000")
	host.Say("quit")
	testkit.Equal(t, "the host's exit status", host.Exit(), 0)

	replay := machineOn(t, d.display).StartPlain("client", "--replay", file)
	w := d.place("pad.tick", 0, playHeight+timeline)
	w.shows("the mark of the first tick", 400, 150, markColor)
	w.shows("no last mark yet", 400, 250, groundColor)
	w.key("4")
	w.shows("the mark of the last tick, at 64x", 400, 250, markColor)
	w.key("comma")
	w.shows("a step back", 400, 250, groundColor)
	w.key("period")
	w.shows("a step forward", 400, 250, markColor)

	w.pointAt(300, gameHeight+timeline/2)
	w.do("mousedown %d", leftButton)
	w.shows("the middle", 400, 250, groundColor)
	w.pointAt(0, gameHeight)
	w.shows("tick 0", 400, 150, groundColor)
	w.do("mouseup %d", leftButton)
	w.key("space")
	w.shows("playing again", 400, 250, markColor)

	replay.Signal(os.Interrupt)
	testkit.Equal(t, "the exit status", replay.Exit(), 0)
}

func TestARefusalStaysOnScreenAndSetsTheExitStatus(t *testing.T) {
	d := newDesktop(t)
	host := hostPad(t, "", "client", "--headless", "--max-players", "1")
	guest := machineOn(t, d.display).Start("client", host.Take("event=listening").Text("invite"))
	w := d.place("Tickbase", 0, playHeight)
	until(t, func() (wrong string) {
		for y := range playHeight {
			for x := 40; x < 160; x += 8 {
				if w.pixel(x, y) == "#ff6b6b" {
					return ""
				}
			}
		}
		return "no card has a red mark"
	})
	guest.Signal(os.Interrupt)
	testkit.Equal(t, "the exit status", guest.Exit(), 3)
}

func TestAGameDrawsItself(t *testing.T) {
	d := newDesktop(t)
	hostPad(t, d.display, "owndraw")
	w := d.place("ada", 0, playHeight)
	w.shows("its own square", 60, 100, "#00ff00")
	w.shows("no circle", 72, 100, "#000080")
	w.shows("the button, which the window paints", 615, 25, hatColor)
	w.shows("the top bar, which it cannot paint over", 400, -5, barColor)
}

func TestTheOwnLoopExample(t *testing.T) {
	d := newDesktop(t)
	machineOn(t, d.display).StartPlain("ownloop", "-listen", "127.0.0.1:0")
	w := d.place("ownloop", 0, gameHeight)
	w.top = 0
	w.shows("the dot", 60, 180, adaColor)
	w.click(leftButton, 400, 100)
	w.shows("the dot after a click", 400, 100, adaColor)
}

func TestWithoutADisplayTheClientSuggestsHeadless(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its display from the environment")
	}
	check := func(t *testing.T, display string) {
		client := hostPad(t, display, "client")
		testkit.Equal(t, "the exit status", client.Exit(), 2)
		testkit.Has(t, client.Take("event=error").Text("message"), "no display", "--headless")
		testkit.Equal(t, "other events", len(client.Unread()), 0)
		testkit.Equal(t, "a stack trace", strings.Contains(client.Stderr(), "goroutine"), false)
	}
	t.Run("none", func(t *testing.T) { check(t, "") })
	t.Run("no OpenGL", func(t *testing.T) {
		d := newDesktop(t, "-extension", "GLX")
		t.Setenv("__EGL_VENDOR_LIBRARY_DIRS", t.TempDir())
		check(t, d.display)
	})
}

func TestAMissingLibX11IsReportedAsThat(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux needs it")
	}
	m := machineOn(t, newDesktop(t).display)
	m.WriteFile("libX11.so.6", "") // the loader stops at the first file of a name, so these hide the real ones
	m.WriteFile("libX11.so", "")
	m.Env = append(m.Env, "LD_LIBRARY_PATH="+m.Dir)
	client := m.Start("client", "--listen", "127.0.0.1:0")
	testkit.Equal(t, "the exit status", client.Exit(), 2)
	message := client.Take("event=error").Text("message")
	testkit.Has(t, message, "needs libX11", "--headless")
	testkit.Equal(t, "it blames the display", strings.Contains(message, "no display"), false)
}
