package snapshot_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/world"
)

const size = 16 << 20

// noise does not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestPackingAndUnpackingMakeNoFurtherCopy(t *testing.T) {
	data := noise(size + 8)
	s, packed := snapshot.FromBytes(data), bytes.NewBuffer(make([]byte, 0, 2*size))
	if used := allocatedBy(func() { testkit.Must(t, s.WritePacked(packed)) }); used > size/2 {
		t.Errorf("packing took %d bytes", used)
	}
	whole, err := compress.Unpack(packed.Bytes(), 2*size)
	testkit.Must(t, err)
	testkit.Equal(t, "is what a recording holds", bytes.Equal(whole, data), true)
	if used := allocatedBy(func() { s, err = snapshot.ReadPacked(packed, size) }); used > size*3/2 {
		t.Errorf("unpacking took %d bytes", used)
	}
	testkit.Must(t, err)
	testkit.Equal(t, "comes back", bytes.Equal(s.Bytes(), data), true)
}

func TestASnapshotPackedAgainstALikeOneIsSmallAndSharesWithIt(t *testing.T) {
	const size = 1 << 20
	known := snapshot.FromBytes(noise(size))
	for _, length := range []int{size - 5000, size, size + 5000} {
		data := noise(length)
		data[70_000]++
		var packed bytes.Buffer
		testkit.Must(t, snapshot.FromBytes(data).WritePackedAgainst(&packed, known))
		testkit.Equal(t, "packs to little", packed.Len() < size/50, true)
		got, err := snapshot.Unpacker{MaxBytes: 2 * size, Like: known, Against: known}.Read(&packed)
		testkit.Must(t, err)
		testkit.Equal(t, "comes back", bytes.Equal(got.Bytes(), data), true)
		testkit.Equal(t, "takes little", got.SizeBeyond(known) < size/50, true)
	}
}

func TestAStatedSizeTakesNoMemoryAndEachFailureHasItsKind(t *testing.T) {
	sound, broken := compress.Pack(noise(100_000)), errors.New("a bad disk")
	_, used := binary.Uvarint(sound)
	claiming := func(claim uint64) io.Reader {
		return bytes.NewReader(append(binary.AppendUvarint(nil, claim), sound[used:]...))
	}
	flipped := bytes.Clone(sound)
	flipped[len(flipped)/2] ^= 1
	// The frames are large, since under the race detector each skip takes a new buffer now and then.
	padding := bytes.Repeat(append([]byte{0x50, 0x2a, 0x4d, 0x18, 0, 0x10, 0, 0}, make([]byte, 0x1000)...), 128)
	for name, c := range map[string]struct {
		from io.Reader
		want error
	}{
		"over the limit":       {claiming(1 << 41), world.ErrFull},
		"less than it states":  {claiming(1 << 39), world.ErrDamaged},
		"more than it states":  {claiming(100), world.ErrDamaged},
		"a flipped bit":        {bytes.NewReader(flipped), world.ErrDamaged},
		"empty":                {bytes.NewReader(nil), world.ErrDamaged},
		"padding without end":  {bytes.NewReader(slices.Concat(sound[:used], padding, sound[used:])), world.ErrDamaged},
		"a failure at first":   {iotest.ErrReader(broken), broken},
		"a failure in between": {io.MultiReader(bytes.NewReader(sound[:5000]), iotest.ErrReader(broken)), broken},
	} {
		var err error
		used := allocatedBy(func() { _, err = snapshot.ReadPacked(c.from, 1<<40) })
		_, isFault := errors.AsType[*compress.Error](err)
		if !errors.Is(err, c.want) || isFault == errors.Is(err, broken) || used > 8<<20 {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, used)
		}
	}
}
