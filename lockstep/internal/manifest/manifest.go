// Package manifest lists a game's assets by their sums, for a joiner or a recording, and puts their contents back into a game.
package manifest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world/asset"
)

// An item is one line. Recordings keep it, so it may not change within a format.
const lineFormat = "%d %q %q %d %d %d %x\n"

// Item is an asset without its content, and what names that.
type Item struct {
	asset.Asset
	Sum  asset.Sum
	Size int
}

// Encode lists the assets that have their content.
func Encode(assets []asset.Asset) string {
	var text strings.Builder
	for _, a := range assets {
		if c := a.Content; c != nil {
			fmt.Fprintf(&text, lineFormat, a.Kind, a.Name, a.File, a.FrameWidth, a.FrameHeight, len(c.Bytes()), c.Sum())
		}
	}
	return text.String()
}

// Decode reads a list, which may be a stranger's, and holds it to a game's limits. An error wraps [proto.ErrMalformed].
func Decode(text string) ([]Item, error) {
	var items []Item
	total := 0
	for line := range strings.Lines(text) {
		item, err := decodeLine(line)
		if err != nil {
			return nil, fmt.Errorf("%w: its list of assets: %w", proto.ErrMalformed, err)
		}
		items = append(items, item)
		total += item.Size
		if len(items) > asset.MaxAssets || total > asset.MaxTotalBytes {
			const text = "%w: its assets are over the limit of %d files and %d MiB"
			return nil, fmt.Errorf(text, proto.ErrMalformed, asset.MaxAssets, asset.MaxTotalBytes>>20)
		}
	}
	return items, nil
}

func decodeLine(line string) (Item, error) {
	var i Item
	var sum []byte
	_, err := fmt.Sscanf(line, lineFormat, &i.Kind, &i.Name, &i.File, &i.FrameWidth, &i.FrameHeight, &i.Size, &sum)
	switch {
	case err != nil || len(sum) != len(i.Sum):
		return Item{}, errors.New("a line cannot be read")
	case i.Size < 1 || i.Size > asset.MaxFileBytes:
		return Item{}, fmt.Errorf("%v has %d bytes: the limit is %d MiB", i.Asset, i.Size, asset.MaxFileBytes>>20)
	}
	i.Sum = asset.Sum(sum)
	return i, nil
}

// WithContent returns the asset with a file as its content, if that is the very file, and a good one. It may take a while.
func (i Item) WithContent(data []byte) (asset.Asset, error) {
	a, err := i.Asset.WithContent(data) // which hashes a good file
	matches := err == nil && a.Content.Sum() == i.Sum || err != nil && sha256.Sum256(data) == i.Sum
	if len(data) != i.Size || !matches {
		return asset.Asset{}, fmt.Errorf("%v: it does not match its checksum", i.Asset)
	}
	return a, err
}
