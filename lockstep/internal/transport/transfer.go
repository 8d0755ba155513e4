package transport

// A transfer has a stream of its own: its packed head after that one's length, and then its packed world, if it has one.
// The world is packed as it leaves and unpacked as it arrives, so neither side holds it twice.

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

const (
	progressEvery = 250 * time.Millisecond
	// restoringEvery is how often a client says that it is still restoring a world.
	restoringEvery = 100 * time.Millisecond
	// A host's head holds a state and a list of tables. A client's holds neither.
	maxHostHeadBytes   = proto.MaxStateBytes + proto.MaxHostBytes
	maxClientHeadBytes = 1 << 10
)

// Transfer implements [replication.Link].
func (l *Link) Transfer(t *replication.Transfer) {
	if t.Head.Purpose == proto.Evidence && t.World != nil {
		tryPut(l.expected, snapshot.Unpacker{MaxBytes: int64(t.MaxAnswerBytes()), Like: t.World, Against: t.World})
	}
	if t.Head.Purpose == proto.Snapshot {
		if l.newestSnapshot.Swap(t) != nil {
			return // a slow client need not load the world of each reload
		}
		t = nil
	}
	if !tryPut(l.transfers, t) {
		l.abort()
	}
}

// Expect implements [replication.Link].
func (l *Link) Expect(like *snapshot.Snapshot) { l.like.Store(like) }

// Restoring implements [replication.Link].
func (l *Link) Restoring(report proto.Report) (done func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(restoringEvery):
				report.Loaded = l.loaded.Add(1)
				l.SendDatagram(&report)
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

// writeTransfers packs here, so that the tick pays only for the snapshot.
func (l *Link) writeTransfers() {
	ctx := l.conn.Context()
	for {
		select {
		case <-ctx.Done():
			return
		case t := <-l.transfers:
			if t == nil {
				t = l.newestSnapshot.Swap(nil)
			}
			stream, err := l.conn.OpenUniStreamSync(ctx)
			if err != nil || writeTransfer(stream, t) != nil || stream.Close() != nil {
				return
			}
		}
	}
}

func writeTransfer(to io.Writer, t *replication.Transfer) error {
	head := compress.Pack(t.Head.Head())
	_, err := to.Write(append(binary.AppendUvarint(nil, uint64(len(head))), head...))
	if err != nil || t.World == nil {
		return err
	}
	return t.World.WritePackedAgainst(to, t.Against)
}

func (l *Link) readTransfers() {
	next := l.nextFromHost
	if l.hosting {
		next = l.nextFromClient
	}
	for {
		t, err := next()
		if err != nil {
			// The reader of the messages reports how a connection ended.
			if errors.Is(err, proto.ErrMalformed) || errors.Is(err, world.ErrFull) {
				l.endpoint.handler.Lost(l, err)
			}
			return
		}
		l.endpoint.handler.ReceiveTransfer(l, t)
	}
}

// nextFromHost fails with [world.ErrFull] on a world that is over this peer's limit, which is no fault of the host's.
func (l *Link) nextFromHost() (*replication.Transfer, error) {
	stream, err := l.conn.AcceptUniStream(l.conn.Context())
	if err != nil {
		return nil, err
	}
	toldAt, told := time.Now(), false
	tell := func(done, total int64) {
		if time.Since(toldAt) >= progressEvery || told && done == total {
			toldAt, told = time.Now(), done < total
			l.endpoint.handler.Loading(done, total)
		}
	}
	unpacker := snapshot.Unpacker{MaxBytes: l.endpoint.maxWorldBytes, Like: l.like.Swap(nil), Progress: tell}
	return readTransfer(counted{Reader: stream, total: &l.loaded}, maxHostHeadBytes, unpacker)
}

// nextFromClient takes only what the host has asked for.
func (l *Link) nextFromClient() (*replication.Transfer, error) {
	ctx := l.conn.Context()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case unpacker := <-l.expected:
		stream, err := l.conn.AcceptUniStream(ctx)
		if err != nil {
			return nil, err
		}
		t, err := readTransfer(counted{Reader: stream, total: &l.loaded}, maxClientHeadBytes, unpacker)
		if errors.Is(err, world.ErrFull) {
			err = fmt.Errorf("%w: %w", proto.ErrMalformed, err)
		}
		return t, err
	}
}

// readTransfer reads to the stream's end, which frees its place.
func readTransfer(from io.Reader, maxHeadBytes int64, unpacker snapshot.Unpacker) (*replication.Transfer, error) {
	stream := bufio.NewReader(from)
	head, err := readHead(stream, maxHeadBytes)
	if err != nil {
		return nil, err
	}
	t := &replication.Transfer{Head: *head}
	_, err = stream.Peek(1)
	if errors.Is(err, io.EOF) {
		return t, nil
	} else if err != nil {
		return nil, err
	}
	t.World, err = unpacker.Read(stream)
	if errors.Is(err, world.ErrDamaged) {
		err = fmt.Errorf("%w: %w", proto.ErrMalformed, err)
	}
	return t, err
}

func readHead(stream *bufio.Reader, maxBytes int64) (*proto.Transfer, error) {
	packed, err := readSized(stream, func() int64 { return maxBytes })
	if err != nil {
		return nil, err
	}
	head, err := compress.Unpack(packed, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", proto.ErrMalformed, err)
	}
	return proto.DecodeTransfer(head)
}

// counted adds what it reads to a total.
type counted struct {
	io.Reader
	total *atomic.Int64
}

func (c counted) Read(into []byte) (int, error) {
	n, err := c.Reader.Read(into)
	c.total.Add(int64(n))
	return n, err
}
