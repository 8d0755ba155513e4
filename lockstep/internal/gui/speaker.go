package gui

import (
	"context"
	"fmt"
	"io"

	"github.com/tickbase/tickbase/lockstep/internal/gui/news"
	"github.com/tickbase/tickbase/lockstep/internal/gui/scene"
	"github.com/tickbase/tickbase/lockstep/internal/gui/sound"
	"github.com/tickbase/tickbase/lockstep/internal/gui/widgets"
)

// The volume goes in steps, of percent.
const fullVolume, volumeStep = 100, 10

// speaker plays the game's sounds, at the volume that the user has chosen.
type speaker struct {
	news *news.Feed
	// play opens the device. It is called once, when there is first something to hear.
	play    func(context.Context, io.Reader)
	playing bool
	mixer   sound.Mixer

	percent int
	muted   bool
}

// follow takes each frame.
func (sp *speaker) follow(ctx context.Context, s *scene.Scene) {
	volume := float64(sp.percent) / fullVolume
	if sp.muted {
		volume = 0
	}
	frame := s.Frame
	if s.Live.Over {
		frame.Loops = nil
	}
	sp.mixer.Feed(s.Game.Assets, &frame, volume*volume) // squared, the steps sound about even
	if !sp.playing && !sp.muted && s.HasSounds() {
		sp.playing = true
		sp.play(ctx, &sp.mixer)
	}
}

func (sp *speaker) toggleMute() { sp.set(sp.percent, !sp.muted) }

// turn also ends a mute.
func (sp *speaker) turn(byPercent int) {
	sp.set(max(volumeStep, min(sp.percent+byPercent, fullVolume)), false)
}

// set shows the new level in place of the old.
func (sp *speaker) set(percent int, muted bool) {
	old := sp.level()
	sp.percent, sp.muted = percent, muted
	sp.news.Withdraw(old)
	sp.news.Post(sp.level(), widgets.Accent)
}

func (sp *speaker) level() string {
	if sp.muted {
		return "Sound off"
	}
	return fmt.Sprintf("Volume %d%%", sp.percent)
}
