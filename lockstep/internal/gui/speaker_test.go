package gui

import (
	"context"
	"encoding/binary"
	"io"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/internal/gui/shortcuts"
	"github.com/tickbase/tickbase/lockstep/internal/gui/sound"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

func hummingGame() world.Game {
	game := diaryGame
	game.Assets = []asset.Asset{asset.Sound("hum", "hum.wav")}
	game.Files = fstest.MapFS{"hum.wav": {Data: testkit.WAV(sound.Rate, 100, func(float64) float64 { return 0.5 })}}
	game.Audio = []world.Audio{world.AudioSQL("SELECT 'hum' AS sound, 1 AS loop")}
	return game
}

// noDevice keeps a test away from the speakers.
func noDevice(context.Context, io.Reader) {}

func (r *rig) untilHeard(what string, level float64) {
	r.t.Helper()
	r.until(what, func() bool {
		heard := make([]float32, sound.Rate/10)
		testkit.Must(r.t, binary.Read(&r.speaker.mixer, binary.LittleEndian, heard))
		return math.Abs(float64(heard[len(heard)-1])-level) < 1e-4
	})
}

func TestKeysSetTheVolumeAndAToastShowsIt(t *testing.T) {
	r := hostRig(t, hummingGame(), lockstep.Options{})
	r.untilHeard("the loop", 0.5)
	r.tap(ebiten.KeyF8)
	r.tap(ebiten.KeyF7)
	r.tap(ebiten.KeyF7)
	r.untilHeard("a lower volume", 0.32)
	r.untilShown("Volume 80%")
	testkit.Equal(t, "toasts of the volume", strings.Count(r.shownText(), "Volume"), 1)
	r.tap(ebiten.KeyM)
	r.untilHeard("the mute", 0)
	r.untilShown("Sound off")
	r.tap(ebiten.KeyF8)
	r.untilHeard("a higher volume", 0.405)
	r.tap(ebiten.KeyF1)
	r.untilShown("Sound off or on", "Quieter, louder")
}

func TestLoopsRestInAPauseAndEndWithTheSession(t *testing.T) {
	r := hostRig(t, hummingGame(), lockstep.Options{})
	r.untilHeard("the loop", 0.5)
	r.do(shortcuts.TogglePause)
	r.untilHeard("the pause", 0)
	r.do(shortcuts.TogglePause)
	r.untilHeard("the loop again", 0.5)
	testkit.Must(t, r.scene.Live.Session.Close())
	r.untilHeard("the end", 0)
}

func TestAGameWithoutSoundsOpensNoDeviceAndHasNoKeysForThem(t *testing.T) {
	r := hostRig(t, diaryGame, lockstep.Options{})
	r.tap(ebiten.KeyM, ebiten.KeyF1)
	r.untilShown("This help")
	testkit.Equal(t, "the device is open", r.speaker.playing, false)
	testkit.Equal(t, "sound is mentioned", strings.Contains(r.shownText(), "Sound"), false)
}
