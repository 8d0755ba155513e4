package window_test

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// Two windows lie side by side, each showing the pad game at a pixel to a unit.
const (
	screenWidth, screenHeight = 1280, 560
	windowWidth, gameHeight   = 640, 360
	topBar, bottomBar         = 40, 44
	timeline                  = 28
)

// desktop is an X server with no window manager, whose screen is a file.
type desktop struct {
	t       testing.TB
	display string
	screen  *os.File
}

func newDesktop(t testing.TB, flags ...string) *desktop {
	for _, tool := range []string{"Xvfb", "xdotool", "setxkbmap"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatalf("CI must run the window tests: %v", err)
		} else if err != nil {
			t.Skipf("%s is missing: install xvfb, xdotool, x11-xkb-utils and Mesa to run the window tests", tool)
		}
	}
	dir := t.TempDir()
	server := exec.Command("Xvfb", strings.Fields("-displayfd 1 -nolisten tcp -noreset -nocursor -r")...)
	server.Args = append(server.Args, "-screen", "0", fmt.Sprintf("%dx%dx24", screenWidth, screenHeight), "-fbdir", dir)
	server.Args = append(server.Args, flags...)
	out, err := server.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(t, err)
	screen, err := os.Open(filepath.Join(dir, "Xvfb_screen0"))
	testkit.Must(t, err)
	t.Cleanup(func() { screen.Close() })
	return &desktop{t: t, display: ":" + strings.TrimSpace(number), screen: screen}
}

// useLayout sets the keyboard's, such as "de".
func (d *desktop) useLayout(name string) {
	testkit.Must(d.t, exec.CommandContext(d.t.Context(), "setxkbmap", "-display", d.display, name).Run())
}

func (d *desktop) xdotool(format string, args ...any) (string, error) {
	command := exec.CommandContext(d.t.Context(), "xdotool", strings.Fields(fmt.Sprintf(format, args...))...)
	command.Env = append(os.Environ(), "DISPLAY="+d.display)
	out, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%v: %w: %s", command.Args, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

func (d *desktop) do(format string, args ...any) {
	d.t.Helper()
	_, err := d.xdotool(format, args...)
	testkit.Must(d.t, err)
}

// pixel reads the screen's file, which is in XWD format.
func (d *desktop) pixel(x, y int) string {
	const headerSize, byteOrder, bytesPerLine, colors = 0, 7, 12, 19 // indexes into the header
	const colorBytes, pixelBytes = 12, 4
	var header [20]uint32
	_, err := d.screen.Seek(0, 0)
	testkit.Must(d.t, err)
	testkit.Must(d.t, binary.Read(d.screen, binary.BigEndian, &header))
	var value [4]byte
	firstPixel := int64(header[headerSize] + header[colors]*colorBytes)
	_, err = d.screen.ReadAt(value[:], firstPixel+int64(y)*int64(header[bytesPerLine])+int64(x*pixelBytes))
	testkit.Must(d.t, err)
	order := []binary.ByteOrder{binary.LittleEndian, binary.BigEndian}[header[byteOrder]]
	return fmt.Sprintf("#%06x", order.Uint32(value[:])&0xffffff)
}

// window is a place on a desktop. Its methods count y from below the top bar, as the game does.
type window struct {
	*desktop
	id        string
	left, top int
}

// place waits for the window whose title matches a pattern, and gives it a place and a size.
func (d *desktop) place(title string, left, height int) *window {
	d.t.Helper()
	w := &window{desktop: d, left: left, top: topBar}
	until(d.t, func() (wrong string) {
		w.id, _ = d.xdotool("search --onlyvisible --name %s", title)
		if w.id == "" {
			return "no window is called " + title
		}
		return ""
	})
	isDrawn := func() (wrong string) {
		if d.pixel(screenWidth/2+windowWidth/4, gameHeight) == "#000000" {
			return "nothing is drawn in " + title
		}
		return ""
	}
	// Ebitengine sets a window's size once more after its first frame. A trip off the screen wipes that frame, so the next one shows.
	until(d.t, isDrawn)
	d.do("windowmove --relative %s 0 %d windowmove --relative %[1]s 0 -%[2]d", w.id, screenHeight)
	until(d.t, isDrawn)
	d.do("windowsize %s %d %d windowmove %[1]s %[4]d 0", w.id, windowWidth, height, left)
	return w
}

func (w *window) focus() { w.do("windowfocus --sync %s", w.id) }

func (w *window) key(name string) {
	w.t.Helper()
	w.focus()
	w.do("key --delay 0 %s", name)
}

func (w *window) pointAt(x, y int) { w.do("mousemove %d %d", w.left+x, w.top+y) }

func (w *window) click(button, x, y int) {
	w.t.Helper()
	w.pointAt(x, y)
	w.do("mousedown %d mouseup %[1]d", button)
}

func (w *window) shows(what string, x, y int, want string) {
	w.t.Helper()
	until(w.t, func() (wrong string) {
		if got := w.pixel(w.left+x, w.top+y); got != want {
			return fmt.Sprintf("%s: the pixel at %d, %d is %s, want %s", what, x, y, got, want)
		}
		return ""
	})
}
