package sound

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

const (
	left, right = 0, 1
	// level is that of the sound "flat", low enough that many of them do not reach the limiter.
	level = 1.0 / 64
)

func newSound(t testing.TB, name string, rate, ms int, sample func(seconds float64) float64) asset.Asset {
	t.Helper()
	a, err := asset.Sound(name, name+".wav").WithContent(testkit.WAV(rate, rate*ms/1000, sample))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func flat(float64) float64 { return level }

func tone(hz, height float64) func(float64) float64 {
	return func(seconds float64) float64 { return height * math.Sin(2*math.Pi*hz*seconds) }
}

// rig feeds a mixer as a window does, and captures what a device would get.
type rig struct {
	t      testing.TB
	mixer  Mixer
	assets []asset.Asset
	frame  lockstep.Frame
	volume float64
}

func newRig(t testing.TB, assets ...asset.Asset) *rig {
	r := &rig{t: t, assets: append(assets, newSound(t, "flat", Rate, 1000, flat)), volume: 1}
	r.frame = lockstep.Frame{Speed: 1, View: world.Area{X: 1000, Y: 2000, W: 400, H: 200}}
	r.play(10)
	return r
}

// play starts sounds, and returns the next milliseconds.
func (r *rig) play(ms int, sounds ...world.Sound) []asset.Stereo {
	r.frame.Sounds = sounds
	r.mixer.Feed(r.assets, &r.frame, r.volume)
	heard := make([]asset.Stereo, ms*Rate/1000)
	if err := binary.Read(&r.mixer, binary.LittleEndian, heard); err != nil {
		r.t.Fatal(err)
	}
	return heard
}

// wantEnd checks the last moment, in units of level.
func wantEnd(t *testing.T, what string, heard []asset.Stereo, wantLeft, wantRight float64) {
	t.Helper()
	last := heard[len(heard)-1]
	gotLeft, gotRight := float64(last[left])/level, float64(last[right])/level
	if !(math.Abs(gotLeft-wantLeft) < 0.001 && math.Abs(gotRight-wantRight) < 0.001) {
		t.Errorf("%s: heard %.3f and %.3f, want %.3f and %.3f", what, gotLeft, gotRight, wantLeft, wantRight)
	}
}

func largestStep(heard []asset.Stereo) (step float64) {
	for i := range len(heard) - 1 {
		step = max(step, math.Abs(float64(heard[i+1][left]-heard[i][left])))
	}
	return step
}

func TestASoundPlaysOnceFromItsFirstSampleToItsLast(t *testing.T) {
	r := newRig(t, newSound(t, "ramp", Rate, 25, func(seconds float64) float64 { return level + seconds }))
	for range 2 { // the second takes the first's stream
		for i, moment := range r.play(100, world.Sound{Name: "ramp"}) {
			want := level + float64(i)/Rate
			if i >= 25*Rate/1000 {
				want = 0
			}
			if math.Abs(float64(moment[left])-want) > 1e-6 || moment[right] != moment[left] {
				t.Fatalf("moment %d is %v, want %v", i, moment, want)
			}
		}
	}
}

func TestASoundIsPlacedByTheView(t *testing.T) {
	at := func(x, y float64) world.Sound { return world.Sound{Placed: true, X: x, Y: y} }
	for name, c := range map[string]struct {
		sound       world.Sound
		left, right float64
	}{
		"not placed":         {world.Sound{X: -9000}, 1, 1},
		"at half volume":     {world.Sound{Volume: 0.5}, 0.5, 0.5},
		"too loud":           {world.Sound{Volume: 9}, 1, 1},
		"a negative volume":  {world.Sound{Volume: -1}, 0, 0},
		"in the middle":      {at(1200, 2100), 1, 1},
		"at the top":         {at(1200, 2000), 1, 1},
		"at the left":        {at(1000, 2100), 1, 0.25},
		"halfway right":      {at(1300, 2100), 0.625, 1},
		"somewhat below":     {at(1200, 2300), 0.25, 0.25},
		"beyond the right":   {at(1500, 2100), 0.0625, 0.25},
		"out of earshot":     {at(1601, 2100), 0, 0},
		"infinitely far":     {at(math.Inf(1), 0), 0, 0},
		"at no place at all": {at(math.NaN(), 2100), 0, 0},
	} {
		c.sound.Name = "flat"
		wantEnd(t, name, newRig(t).play(20, c.sound), c.left, c.right)
	}
}

func TestASoundFadesAsTheCameraLeaves(t *testing.T) {
	r := newRig(t)
	heard := r.play(20, world.Sound{Name: "flat", Placed: true, X: 1200, Y: 2100})
	r.frame.View.Y += 200
	heard = append(heard, r.play(20)...)
	wantEnd(t, "after the move", heard, 0.25, 0.25)
	if step := largestStep(heard); step > level/100 {
		t.Errorf("it clicked, by %v", step)
	}
}

func TestTheMasterVolumeScalesAndMutesWithoutAClick(t *testing.T) {
	r := newRig(t)
	heard := r.play(20, world.Sound{Name: "flat"})
	for _, r.volume = range []float64{0.25, 0, 1} {
		heard = append(heard, r.play(20)...)
		wantEnd(t, fmt.Sprint("volume ", r.volume), heard, r.volume, r.volume)
	}
	if step := largestStep(heard); step > level/100 {
		t.Errorf("it clicked, by %v", step)
	}
}

func TestWhatWasMutedDoesNotPlayLater(t *testing.T) {
	r := newRig(t)
	r.frame.Sounds = []world.Sound{{Name: "flat"}}
	r.mixer.Feed(r.assets, &r.frame, 0) // nothing reads, as before the device is opened
	wantEnd(t, "unmuted", r.play(20), 0, 0)
}

func TestLoopsFollowTheFrameWithoutAClick(t *testing.T) {
	r := newRig(t, newSound(t, "hum", 44100, 30, flat))
	heard := r.play(10)
	for _, c := range []struct {
		loops       []world.Sound
		left, right float64
	}{
		{[]world.Sound{{Name: "hum", ID: 1}}, 1, 1},
		{[]world.Sound{{Name: "hum", ID: 1, Volume: 0.5}, {Name: "hum", ID: 1, Volume: 0.25}}, 0.5, 0.5},
		{[]world.Sound{{Name: "hum", ID: 1}, {Name: "hum", ID: 2}}, 2, 2},
		{[]world.Sound{{Name: "hum", ID: 2, Placed: true, X: 1400, Y: 2100}}, 0.25, 1},
		{nil, 0, 0},
	} {
		r.frame.Loops = c.loops
		heard = append(heard, r.play(200)...)
		wantEnd(t, fmt.Sprint(c.loops), heard, c.left, c.right)
	}
	if step := largestStep(heard); step > level/100 {
		t.Errorf("it clicked, by %v", step)
	}
}

func TestALoopRestsWhilePausedAndASoundStillPlays(t *testing.T) {
	r := newRig(t, newSound(t, "clock", Rate, 1000, func(seconds float64) float64 { return seconds * level }))
	r.frame.Loops = []world.Sound{{Name: "clock"}}
	wantEnd(t, "playing", r.play(200), 0.2, 0.2)
	r.frame.Paused = true
	wantEnd(t, "paused", r.play(300), 0, 0)
	r.frame.Paused = false
	wantEnd(t, "resumed, after the 10 ms of its fade", r.play(100), 0.31, 0.31)
	r.frame.Paused = true
	wantEnd(t, "a sound while paused", r.play(20, world.Sound{Name: "flat"}), 1, 1)
}

func TestALoopStartsWhenItsFileArrivesAndFollowsAReload(t *testing.T) {
	r := newRig(t, asset.Sound("music", "music.wav"))
	r.frame.Loops = []world.Sound{{Name: "music"}, {Name: "unknown"}}
	wantEnd(t, "without content", r.play(20, world.Sound{Name: "music"}), 0, 0)
	r.assets[0] = newSound(t, "music", Rate, 100, flat)
	wantEnd(t, "arrived", r.play(20), 1, 1)
	r.assets = []asset.Asset{newSound(t, "music", Rate, 100, func(float64) float64 { return -level })}
	wantEnd(t, "reloaded", r.play(20), -1, -1)
	r.assets = nil
	wantEnd(t, "removed", r.play(20), 0, 0)
}

func TestOfManyStartsOfOneSoundTheLoudestIsHeard(t *testing.T) {
	r := newRig(t)
	at := func(volume float64) world.Sound { return world.Sound{Name: "flat", Volume: volume} }
	wantEnd(t, "in one frame", r.play(10, at(0.1), at(0.3), at(0.2)), 0.3, 0.3)
	wantEnd(t, "as loud, at once", r.play(10, at(0.3)), 0.3, 0.3)
	wantEnd(t, "much louder, at once", r.play(10, at(1)), 1.3, 1.3)
}

func TestFastForwardThinsSounds(t *testing.T) {
	for speed, want := range map[float64]int{0.25: 40, 1: 40, 4: 10, 64: 5, math.Inf(1): 5} {
		r := newRig(t, newSound(t, "tick", Rate, 5, flat))
		r.frame.Speed = speed
		starts := 0
		for range 160 {
			if r.play(10, world.Sound{Name: "tick"})[0][left] > 0 {
				starts++
			}
		}
		if starts != want {
			t.Errorf("at speed %v it started %d times in 1.6 s, want %d", speed, starts, want)
		}
	}
}

func TestVoicesAreLimitedToTheLoudest(t *testing.T) {
	r := newRig(t)
	var quiet, loud []world.Sound
	for i := range 100 {
		r.assets = append(r.assets, r.assets[0])
		r.assets[i+1].Name = fmt.Sprint(i)
		quiet = append(quiet, world.Sound{Name: fmt.Sprint(i), Volume: 0.25})
		loud = append(loud, world.Sound{Name: fmt.Sprint(i), Volume: 0.5})
	}
	wantEnd(t, "quiet sounds", r.play(50, quiet...), maxShots*0.25, maxShots*0.25)
	wantEnd(t, "loud ones after them", r.play(50, loud...), maxShots*0.5, maxShots*0.5)
	wantEnd(t, "quiet ones again", r.play(50, quiet...), maxShots*0.5, maxShots*0.5)
	r.frame.Loops = slices.Concat(quiet[:50], loud[50:])
	wantEnd(t, "loops", r.play(1100), maxLoops*0.5, maxLoops*0.5)

	r = newRig(t)
	for range 2 * maxShotsOfOne {
		r.play(50, world.Sound{Name: "flat"})
	}
	wantEnd(t, "one busy sound", r.play(10), maxShotsOfOne, maxShotsOfOne)
}

// distortion compares the left ear with a tone, at whatever height fits it best.
func distortion(heard []asset.Stereo, from int, hz float64) (height, share float64) {
	pure := tone(hz, 1)
	for i := from; i < len(heard); i++ {
		height += 2 * float64(heard[i][left]) * pure(float64(i)/Rate) / float64(len(heard)-from)
	}
	for i := from; i < len(heard); i++ {
		share = max(share, math.Abs(float64(heard[i][left])/height-pure(float64(i)/Rate)))
	}
	return height, share
}

func TestEveryRateKeepsItsPitchAlsoAsItLoops(t *testing.T) {
	for _, rate := range []int{8000, 22050, 44100, 48000, 96000} {
		r := newRig(t, newSound(t, "tone", rate, 100, tone(440, 0.5)))
		r.frame.Loops = []world.Sound{{Name: "tone"}}
		height, share := distortion(r.play(600), Rate/10, 440)
		if math.Abs(height-0.5) > 0.005 || share > 0.005 {
			t.Errorf("from %d Hz, the tone has a height of %v, and is off by %v", rate, height, share)
		}
	}
}

func TestALoudMixIsTurnedDownAndNotClipped(t *testing.T) {
	r := newRig(t, newSound(t, "tone", Rate, 100, tone(440, 0.9)))
	for id := range int64(8) {
		r.frame.Loops = append(r.frame.Loops, world.Sound{Name: "tone", ID: id})
	}
	heard := r.play(600)
	if slices.ContainsFunc(heard, func(s asset.Stereo) bool { return loudness(s) > 1 }) {
		t.Error("the mix is beyond full scale")
	}
	if height, share := distortion(heard, Rate/10, 440); height < 0.9 || share > 0.01 {
		t.Errorf("the tone has a height of %v, and is off by %v", height, share)
	}
	r.frame.Loops = []world.Sound{{Name: "flat"}}
	wantEnd(t, "a second later", r.play(1000), 1, 1)
}

func TestAMixerIsFedWhileItIsRead(t *testing.T) {
	r := newRig(t)
	r.frame.Loops = []world.Sound{{Name: "flat"}}
	var device sync.WaitGroup
	device.Go(func() { _, _ = io.CopyN(io.Discard, &r.mixer, Rate*momentBytes) })
	for i := range 1000 {
		r.frame.Loops[0].ID = int64(i)
		r.mixer.Feed(r.assets, &r.frame, 1)
	}
	device.Wait()
	wantEnd(t, "at the end", r.play(20), 1, 1)
}

func TestAMixerThatNothingReadsDoesNotGrow(t *testing.T) {
	r := newRig(t)
	r.frame.Sounds = []world.Sound{{Name: "flat"}}
	for range 1000 {
		r.mixer.Feed(r.assets, &r.frame, 1)
	}
	if waiting := len(r.mixer.wanted.starts); waiting != 1 {
		t.Errorf("%d sounds wait", waiting)
	}
}
