package transport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func written(t *testing.T, sent *snapshot.Snapshot) []byte {
	var stream bytes.Buffer
	testkit.Must(t, writeTransfer(&stream, &replication.Transfer{Head: proto.Transfer{Tick: 7}, World: sent}))
	return stream.Bytes()
}

func readTransfer(from io.Reader, maxHeadBytes int64, unpacker snapshot.Unpacker) (*replication.Transfer, error) {
	stream := bufio.NewReader(from)
	head, err := readHead(stream, maxHeadBytes)
	if err != nil {
		return nil, err
	}
	arrived, err := readWorld(stream, unpacker)
	return &replication.Transfer{Head: *head, World: arrived}, err
}

func TestATransferArrivesWithItsWorldOrWithout(t *testing.T) {
	for _, size := range []int{0, 1000} {
		stream := bytes.NewReader(written(t, snapshot.FromBytes(make([]byte, size))))
		transfer, err := readTransfer(stream, 100, snapshot.Unpacker{MaxBytes: 2000})
		testkit.Must(t, err)
		testkit.Equal(t, "tick", transfer.Head.Tick, 7)
		testkit.Equal(t, "has a world", transfer.World != nil, size > 0)
		testkit.Equal(t, "the world's size", transfer.World.Size(), size)
	}
}

func TestOnlyADamagedTransferIsMalformed(t *testing.T) {
	sound, lost := written(t, snapshot.FromBytes(make([]byte, 1000))), errors.New("lost")
	cut := sound[:len(sound)-1]
	for name, c := range map[string]struct {
		stream            io.Reader
		maxHead, maxWorld int64
		kind              error
		malformed         bool
	}{
		"cut short":          {bytes.NewReader(cut), 100, 2000, world.ErrDamaged, true},
		"too large a head":   {bytes.NewReader(sound), 3, 2000, proto.ErrMalformed, true},
		"too large a world":  {bytes.NewReader(sound), 100, 500, world.ErrFull, false},
		"lost in mid-stream": {io.MultiReader(bytes.NewReader(cut), iotest.ErrReader(lost)), 100, 2000, lost, false},
	} {
		_, err := readTransfer(c.stream, c.maxHead, snapshot.Unpacker{MaxBytes: c.maxWorld})
		if !errors.Is(err, c.kind) || errors.Is(err, proto.ErrMalformed) != c.malformed {
			t.Errorf("%s: got %v, want %v", name, err, c.kind)
		}
	}
}

func TestALinkReportsProgressForAsLongAsARestoreTakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		link := &Link{datagrams: make(chan []byte, maxQueuedDatagrams)}
		done, loaded := link.Restoring(proto.Report{Received: 5}), int64(0)
		for start := time.Now(); time.Since(start) < time.Minute; {
			before := time.Now()
			m, err := proto.Decode(<-link.datagrams)
			testkit.Must(t, err)
			report := *m.(*proto.Report)
			testkit.Equal(t, "the gap", time.Since(before), restoringEvery)
			testkit.Equal(t, "is progress", report.Received == 5 && report.Loaded > loaded, true)
			loaded = report.Loaded
		}
		done()
		time.Sleep(time.Minute)
		testkit.Equal(t, "reports afterwards", len(link.datagrams), 0)
	})
}
