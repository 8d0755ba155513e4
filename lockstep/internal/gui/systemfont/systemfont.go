// Package systemfont finds the system's fonts for the letters that the window's own lack, such as Chinese ones.
package systemfont

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

const (
	// maxFonts bounds the memory that other people's text can make a window use.
	maxFonts = 16
	// maxLetters bounds those that are remembered as looked for.
	maxLetters = 1 << 16
)

// Finder loads fonts in the background. The zero value is ready, and any goroutine may use it.
type Finder struct {
	mu sync.Mutex
	// asked holds every letter so far, and queue those that the search has yet to finish with.
	asked map[rune]bool
	queue []rune
	found []*text.GoTextFaceSource

	// loaded belongs to the search.
	loaded []fontscan.Footprint
}

// Want starts looking for a font that has a letter.
func (f *Finder) Want(letter rune) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.asked[letter] || len(f.asked) == maxLetters {
		return
	}
	if f.asked == nil {
		f.asked = map[rune]bool{}
	}
	f.asked[letter] = true
	f.queue = append(f.queue, letter)
	if len(f.queue) == 1 {
		go f.search(letter)
	}
}

// Found is the fonts so far. The list only grows.
func (f *Finder) Found() []*text.GoTextFaceSource {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.found
}

// search runs until the queue is empty.
func (f *Finder) search(letter rune) {
	for more := true; more; {
		letter, more = f.finish(f.load(letter))
	}
}

// finish takes what was loaded for the first letter of the queue, which may be nil.
func (f *Finder) finish(source *text.GoTextFaceSource) (next rune, more bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if source != nil {
		f.found = append(f.found, source)
	}
	f.queue = f.queue[1:]
	if len(f.queue) == 0 {
		return 0, false
	}
	return f.queue[0], true
}

// load is nil if no further font is needed, or none can be had. Such a letter stays a box.
func (f *Finder) load(letter rune) *text.GoTextFaceSource {
	hasLetter := func(candidate fontscan.Footprint) bool { return candidate.Runes.Contains(letter) }
	if len(f.loaded) == maxFonts || slices.ContainsFunc(f.loaded, hasLetter) {
		return nil
	}
	i := slices.IndexFunc(installed(), hasLetter)
	if i < 0 {
		return nil
	}
	best := installed()[i]
	f.loaded = append(f.loaded, best)
	data, err := os.ReadFile(best.Location.File)
	if err != nil {
		return nil
	}
	sources, err := text.NewGoTextFaceSourcesFromCollection(bytes.NewReader(data))
	if err != nil || int(best.Location.Index) >= len(sources) {
		return nil
	}
	return sources[best.Location.Index]
}

// installed lists the system's fonts, the plainest first. The index that makes this quick is kept in the user's cache.
var installed = sync.OnceValue(func() []fontscan.Footprint {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	fonts, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), filepath.Join(cache, "tickbase", "fonts"))
	// This font of macOS has every letter, as a box.
	fonts = slices.DeleteFunc(fonts, func(f fontscan.Footprint) bool { return strings.Contains(f.Family, "lastresort") })
	slices.SortStableFunc(fonts, func(a, b fontscan.Footprint) int { return cmp.Compare(oddness(a), oddness(b)) })
	return fonts
})

// oddness is how unlike the window's own font another is.
func oddness(f fontscan.Footprint) float64 {
	odd := math.Abs(float64(f.Aspect.Weight-font.WeightNormal)) / 100
	for _, unlike := range []bool{
		f.Aspect.Style != font.StyleNormal, f.Aspect.Stretch != font.StretchNormal,
		!strings.Contains(f.Family, "sans"), strings.Contains(f.Family, "mono"),
	} {
		if unlike {
			odd++
		}
	}
	return odd
}
