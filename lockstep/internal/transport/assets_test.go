package transport

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/assetcache"
	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world/asset"
)

// assetCounter hears of nothing else.
type assetCounter struct {
	Handler
	count int
}

func (c *assetCounter) ReceiveTransfer(_ *Link, t *replication.Transfer) { c.count += len(t.Assets) }

func (*assetCounter) Loading(event.Loading) {}

func TestOnlyAssetsThatArriveWholeAreTakenAndCached(t *testing.T) {
	ship, rock := testkit.NoisePNG(1, 8), testkit.NoisePNG(2, 8)
	var assets []asset.Asset
	for _, file := range [][]byte{ship, rock} {
		a, err := asset.Image("a", "a.png").WithContent(file)
		testkit.Must(t, err)
		assets = append(assets, a)
	}
	lost := errors.New("lost")
	for name, c := range map[string]struct {
		stream io.Reader
		kind   error
		taken  int
	}{
		"whole":        {bytes.NewReader(slices.Concat(ship, rock)), nil, 2},
		"another file": {bytes.NewReader(slices.Concat(ship, ship)), proto.ErrMalformed, 1},
		"cut short":    {bytes.NewReader(slices.Concat(ship, rock[:9])), proto.ErrMalformed, 1},
		"too long":     {bytes.NewReader(slices.Concat(ship, rock, ship)), proto.ErrMalformed, 2},
		"lost":         {io.MultiReader(bytes.NewReader(ship), iotest.ErrReader(lost)), lost, 1},
	} {
		heard, cache := &assetCounter{}, &assetcache.Cache{Dir: t.TempDir(), MaxBytes: 1 << 20}
		link := &Link{endpoint: &Endpoint{handler: heard, cache: cache}}
		err := link.readAssets(c.stream, manifest.Encode(assets))
		cached, _ := os.ReadDir(cache.Dir)
		if !errors.Is(err, c.kind) || heard.count != c.taken || len(cached) != c.taken {
			t.Errorf("%s: got %v, with %d taken and %d cached", name, err, heard.count, len(cached))
		}
	}
}
