package compress_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/compress"
)

func TestADamagedOrOversizedSnapshotIsRefusedBeforeItCostsMuchMemory(t *testing.T) {
	const size = 64 << 20
	original := make([]byte, size)
	sound := compress.Pack(original[:5], original[5:])
	data, err := compress.Unpack(sound, size)
	testkit.Must(t, err)
	testkit.Equal(t, "unpacks to what was packed", bytes.Equal(data, original), true)

	_, used := binary.Uvarint(sound)
	claiming := func(claim uint64) []byte { return append(binary.AppendUvarint(nil, claim), sound[used:]...) }
	flipped := bytes.Clone(sound)
	flipped[len(flipped)-1] ^= 1
	for name, c := range map[string]struct {
		packed   []byte
		tooLarge bool
	}{
		"over the limit":      {claiming(1 << 40), true},
		"more than it states": {claiming(100), false},
		"less than it states": {claiming(2 * size), false},
		"cut short":           {sound[:len(sound)/2], false},
		"a wrong checksum":    {flipped, false},
		"empty":               {nil, false},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := compress.Unpack(c.packed, 4*size)
		runtime.ReadMemStats(&after)
		fault, refused := errors.AsType[*compress.Error](err)
		if used := after.TotalAlloc - before.TotalAlloc; !refused || fault.TooLarge != c.tooLarge || used > size/8 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, used)
		}
	}
}
