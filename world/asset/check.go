package asset

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"sync"
)

// extent is how much a file holds, once it is decoded.
type extent struct {
	// size is an image's, in pixels.
	size image.Point
	// samples counts a sound's, in all of its channels.
	samples int
}

// WithContent returns the asset with a file as its content, or says what is wrong with that. The file may be a stranger's.
// It keeps data, so do not change that.
func (a Asset) WithContent(data []byte) (Asset, error) {
	content, err := newContent(a.Kind, data)
	if err == nil && a.Kind == KindImage {
		err = a.checkFrames(content.size)
	}
	if err != nil {
		return Asset{}, fmt.Errorf("%v: %w", a, err)
	}
	a.Content = content
	return a, nil
}

func newContent(kind Kind, data []byte) (*Content, error) {
	if len(data) > MaxFileBytes {
		return nil, errTooLarge
	}
	key := checkedKey{kind: kind, sum: sha256.Sum256(data)}
	found, known := checked.get(key)
	if !known {
		var err error
		found, err = check(kind, data)
		if err != nil {
			return nil, err
		}
		checked.put(key, found)
	}
	return &Content{data: data, sum: key.sum, extent: found}, nil
}

func check(kind Kind, data []byte) (_ extent, err error) {
	defer panicToError(&err)
	switch {
	case len(data) == 0:
		return extent{}, errors.New("the file is empty")
	case kind == KindImage:
		return checkImage(data)
	case kind == KindSound:
		return checkSound(data)
	case kind == KindFont:
		return extent{}, checkFont(data)
	}
	return extent{}, errors.New("its kind is unknown")
}

// panicToError is deferred around decoders, some of which trust their input.
func panicToError(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Sprint(cause))
	}
}

func damaged(cause string) error {
	return fmt.Errorf("the file is damaged (%s): save or export it again", cause)
}

var errCutShort = damaged("it is cut short")

// checked remembers the files that have passed, since a program makes the same game many times.
var checked checkedFiles

const maxChecked = 4 * MaxAssets

type checkedKey struct {
	kind Kind
	sum  Sum
}

type checkedFiles struct {
	mu      sync.Mutex
	extents map[checkedKey]extent
}

func (c *checkedFiles) get(key checkedKey) (found extent, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, known = c.extents[key]
	return found, known
}

func (c *checkedFiles) put(key checkedKey, found extent) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.extents == nil || len(c.extents) == maxChecked {
		c.extents = map[checkedKey]extent{}
	}
	c.extents[key] = found
}
