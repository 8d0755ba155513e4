package window_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
)

// sheet has four frames of 8 by 8: red, green, white with a blue top left quarter, and a chequer of black and white.
func sheet(t *testing.T) string {
	pixels := image.NewRGBA(image.Rect(0, 0, 32, 8))
	fill := func(area image.Rectangle, c color.Color) {
		draw.Draw(pixels, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(pixels.Rect, color.White)
	fill(image.Rect(0, 0, 8, 8), color.RGBA{R: 0xff, A: 0xff})
	fill(image.Rect(8, 0, 16, 8), color.RGBA{G: 0xff, A: 0xff})
	fill(image.Rect(16, 0, 20, 4), color.RGBA{B: 0xff, A: 0xff})
	for i := range 64 {
		if x, y := i%8, i/8; (x+y)%2 == 0 {
			pixels.Set(24+x, y, color.Black)
		}
	}
	var file bytes.Buffer
	testkit.Must(t, png.Encode(&file, pixels))
	return file.String()
}

// play hosts a game of a window's size, which may use sheet.png.
func (d *desktop) play(t *testing.T, source string, height int) player {
	m := machineOn(t, d.display)
	m.WriteFile("sheet.png", sheet(t))
	m.WriteFile("g.sql", "-- @size 640 360\n"+source)
	process := m.Start("client", "--name", "ada", "--listen", "127.0.0.1:0", "--game", "g.sql")
	return player{Process: process, window: d.place("ada", 0, height)}
}

// row is the colours along a line.
func (w *window) row(from, to, y int) (colors []string) {
	for x := from; x < to; x++ {
		colors = append(colors, w.pixel(w.left+x, w.top+y))
	}
	return colors
}

func (w *window) showsOnly(what string, from, to, y int, want string) {
	w.t.Helper()
	until(w.t, func() (wrong string) {
		if got := strings.Join(w.row(from, to, y), ""); got != strings.Repeat(want, to-from) {
			return fmt.Sprintf("%s: want only %s, got %s", what, want, got)
		}
		return ""
	})
}

func TestSpritesAndOutlinesGiveTheRightPixels(t *testing.T) {
	const white, blue, green = "#ffffff", "#0000ff", "#00ff00"
	w := newDesktop(t).play(t, `-- @image sheet sheet.png 8 8
		-- @hide bars
		-- @draw
		SELECT 'sprite' AS shape, 'sheet' AS image, column1 AS frame, column2 AS x, 250 AS y, column3 AS w, abs(column3) AS h,
			column4 AS angle, column5 AS color, 1 AS screen
		FROM (VALUES (2, 50, 64, 0, NULL), (2, 150, -64, 0, NULL), (2, 250, 64, pi() / 4, NULL), (2, 350, 64, 0, '#ff8000'),
			(3, 400.5, 3, 0, NULL));
		SELECT 'circle' AS shape, 460 AS x, 250 AS y, 30 AS r, 4 AS stroke, 1 AS screen;
		SELECT 'rect' AS shape, 520 AS x, 220 AS y, 60 AS w, 60 AS h, 4 AS stroke, 1 AS screen;
		SELECT 'sprite' AS shape, 'sheet' AS image, 1 AS frame, value * 13.3 AS x, 300 AS y, 13.3 AS w, 13.3 AS h FROM generate_series(0, 50);
		SELECT 'rect' AS shape, value AS id, value * 13.3 AS x, 310 AS y, 13.3 AS w, 13.3 AS h FROM generate_series(0, 50)`, gameHeight).window
	w.top = 0
	w.showsOnly("magnified, up to a sharp edge", 18, 50, 230, blue)
	w.showsOnly("beyond that edge", 50, 82, 230, white)
	w.shows("flipped", 170, 230, blue)
	w.shows("turned clockwise", 250, 225, blue)
	w.shows("no corner where it was before it turned", 222, 222, groundColor)
	w.shows("tinted", 370, 270, "#ff8000")
	small := w.pixel(399, 250)
	testkit.Equal(t, "a chequer that is drawn small is grey: "+small, small == "#7f7f7f" || small == "#808080", true)
	for _, left := range []int{430, 520} {
		w.shows("an outline", left+2, 250, white)
		w.showsOnly("its inside", left+6, left+54, 250, groundColor)
	}

	w.showsOnly("tiles", 0, 640, 300, green)
	w.click(wheelUp, 0, 300)
	w.shows("the zoom", 5, 327, white)
	w.showsOnly("tiles, without a seam or a trace of the next frame", 0, 640, 300, green)
	w.showsOnly("rects with ids", 0, 640, 320, white)
}

// Without such a font, both letters would be the same box.
func TestChineseLettersAreDrawnInASystemFont(t *testing.T) {
	if _, err := os.Stat("/usr/share/fonts/truetype/wqy"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("install fonts-wqy-microhei to run this test")
	}
	w := newDesktop(t).play(t, `-- @draw
		SELECT 'text' AS shape, column1 AS x, 200 AS y, 40 AS h, column2 AS text FROM (VALUES (100, '小'), (200, '龙'));
		SELECT 'rect' AS shape, 630 AS x, 350 AS y, 10 AS w, 10 AS h`, playHeight).window
	w.shows("the game", 635, 355, "#ffffff")
	until(t, func() (wrong string) {
		if fmt.Sprint(w.row(100, 140, 215)) == fmt.Sprint(w.row(200, 240, 215)) {
			return "the two letters look the same"
		}
		return ""
	})
}

// The time of a frame that shows neither is taken off both.
func BenchmarkTenThousandSpritesOnScreen(b *testing.B) {
	d := newDesktop(b)
	var sprites, circles float64
	for b.Loop() {
		command := exec.CommandContext(b.Context(), filepath.Join(programs.Dir, "frametime"))
		command.Env = append(os.Environ(), "DISPLAY="+d.display, "XDG_CONFIG_HOME="+b.TempDir(), "XDG_CACHE_HOME="+b.TempDir())
		out, err := command.CombinedOutput()
		testkit.Must(b, err)
		var withSprites, withCircles, empty float64
		if _, err := fmt.Sscan(string(out), &withSprites, &withCircles, &empty); err != nil {
			b.Fatalf("frametime said: %s", out)
		}
		sprites += withSprites - empty
		circles += withCircles - empty
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(sprites/float64(b.N)/1e6, "ms/frame")
	b.ReportMetric(circles/float64(b.N)/1e6, "baseline-ms/frame")
	b.ReportMetric(sprites/circles, "x-the-time")
}
