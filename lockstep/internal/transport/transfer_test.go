package transport

import (
	"errors"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func TestABadTransferIsMalformedAndOfTheWorldsKind(t *testing.T) {
	sound := compress.Pack((&proto.Transfer{Tick: 7}).Head(), make([]byte, 1000))
	transfer, err := unpack(sound, 2000)
	testkit.Must(t, err)
	testkit.Equal(t, "the world's size", len(transfer.World), 1000)

	_, tooLarge := unpack(sound, 500)
	_, cut := unpack(sound[:len(sound)-1], 2000)
	for err, kind := range map[error]error{tooLarge: world.ErrLimit, cut: world.ErrDamaged} {
		if !errors.Is(err, kind) || !errors.Is(err, proto.ErrMalformed) {
			t.Errorf("got %v, want %v", err, kind)
		}
	}
}
