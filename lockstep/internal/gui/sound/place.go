package sound

import (
	"cmp"
	"math"

	"github.com/tickbase/tickbase/world"
	"github.com/tickbase/tickbase/world/asset"
)

const (
	// reach is how far outside the view a sound fades to nothing, as a share of the view's longer side.
	reach = 0.5
	// widestPan is how much the far ear loses, at the view's side and beyond. All of it would be unpleasant in headphones.
	widestPan = 0.75
)

// gainOf says how much of a sound reaches each ear.
func gainOf(s *world.Sound, view world.Area) asset.Stereo {
	volume, pan := min(cmp.Or(s.Volume, 1), 1), 0.0
	if s.Placed && view.W > 0 && view.H > 0 {
		right, down := s.X-(view.X+view.W/2), s.Y-(view.Y+view.H/2)
		outside := math.Hypot(max(math.Abs(right)-view.W/2, 0), max(math.Abs(down)-view.H/2, 0))
		near := max(1-outside/(reach*max(view.W, view.H)), 0)
		volume *= near * near
		pan = widestPan * max(-1, min(right/(view.W/2), 1))
	}
	if volume <= 0 || math.IsNaN(volume+pan) {
		return asset.Stereo{}
	}
	return asset.Stereo{float32(volume * min(1-pan, 1)), float32(volume * min(1+pan, 1))}
}

// loudness is that of the louder ear.
func loudness(s asset.Stereo) float32 { return max(s[0], -s[0], s[1], -s[1]) }
