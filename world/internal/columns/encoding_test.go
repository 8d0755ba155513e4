package columns

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// read gives the rows a right checksum, as a forger would. What it accepts must be written back the same, and be safe to search.
func read(t *testing.T, rows []byte) error {
	conn, err := sqlite.Open(nil)
	testkit.Must(t, err)
	s, err := Attach(conn)
	testkit.Must(t, err)
	defer s.Close()
	d, err := Define("T", "CREATE VIRTUAL TABLE T USING component(x REAL, y REAL NOT NULL, n INTEGER)", nil)
	testkit.Must(t, err)
	tables, err := s.Bind([]Definition{d})
	testkit.Must(t, err)

	encoded := binary.LittleEndian.AppendUint64(bytes.Clone(rows), xxh3.Hash(rows))
	if err := s.Read(bytes.NewReader(encoded), tables, func() error { return nil }); err != nil {
		return err
	}
	var again bytes.Buffer
	Present(tables).Write(&again)
	testkit.Equal(t, "it is written as it was read", bytes.HasPrefix(encoded, again.Bytes()), true)
	testkit.Equal(t, "within its bound", int64(again.Len()) <= EncodedBytes(1, s.Bytes()), true)
	for _, ch := range Present(tables).chunks[0] {
		for i, offset := range ch.offsets() {
			row, found := tables[0].Find(ch.firstID() + int64(offset))
			testkit.Equal(t, "each row is found", found && row == Row{chunk: ch, index: i}, true)
		}
	}
	return nil
}

// twoRows is a chunk of table T.
type twoRows struct {
	Key, Rows int64
	Offsets   [2]uint16
	X, Y, N   [2]uint64
	Nulls     [2]byte
}

func encode(change func(second *twoRows)) []byte {
	first := twoRows{Key: -1, Rows: 2, Offsets: [2]uint16{3, 4095}, X: [2]uint64{NullReal}, N: [2]uint64{7}, Nulls: [2]byte{0, 1}}
	second := first
	second.Key = 9
	change(&second)
	encoded, _ := binary.Append([]byte{2, 0, 0, 0, 0, 0, 0, 0}, binary.LittleEndian, []twoRows{first, second})
	return encoded
}

func TestForgedChunksAreRefused(t *testing.T) {
	testkit.Must(t, read(t, encode(func(*twoRows) {})))
	for _, forged := range []struct {
		want   string
		change func(*twoRows)
	}{
		{"out of order", func(c *twoRows) { c.Key = -1 }},
		{"out of order", func(c *twoRows) { c.Key = math.MaxInt64 }},
		{"impossible size", func(c *twoRows) { c.Rows = 0 }},
		{"impossible size", func(c *twoRows) { c.Rows = 4097 }},
		{"cut short", func(c *twoRows) { c.Rows = 9 }},
		{"ids", func(c *twoRows) { c.Offsets[1] = 3 }},
		{"ids", func(c *twoRows) { c.Offsets[1] = 4096 }},
		{"ids", func(c *twoRows) { c.Key = math.MaxInt64 >> chunkBits }},
		{"column x", func(c *twoRows) { c.X[1] = 1 << 63 }},
		{"column x", func(c *twoRows) { c.X[1] = NullReal + 1 }},
		{"column y", func(c *twoRows) { c.Y[1] = NullReal }},
		{"column n", func(c *twoRows) { c.Nulls[0] = 1 }},
		{"column n", func(c *twoRows) { c.Nulls[1] = 2 }},
	} {
		testkit.ErrorHas(t, read(t, encode(forged.change)), forged.want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(encode(func(*twoRows) {}))
	f.Fuzz(func(t *testing.T, rows []byte) { _ = read(t, rows) })
}
