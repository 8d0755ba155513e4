package record

import (
	"io"

	"github.com/tickbase/tickbase/world/asset"
)

// Each asset is kept once, in parts as a world is, and before the first world that needs it.

// assetFile is kept as it is, since most are compressed already.
type assetFile struct{ *asset.Content }

func (a assetFile) Size() int { return len(a.Bytes()) }

func (a assetFile) WritePacked(to io.Writer) error {
	_, err := to.Write(a.Bytes())
	return err
}

func (w *writer) addAssets(assets []asset.Asset) {
	for _, a := range assets {
		if a.Content != nil && !w.assets[a.Content.Sum()] {
			w.assets[a.Content.Sum()] = true
			w.worlds = append(w.worlds, &pendingWorld{world: assetFile{a.Content}})
		}
	}
}

func (w *writer) finishAsset(file assetFile, parts []int64) {
	sum := file.Sum()
	w.add(0, "INSERT INTO asset VALUES (?, ?, ?)", sum[:], parts[0], len(parts))
	if w.packedBytes > 0 {
		w.grownBytes += file.Size()
	}
}
