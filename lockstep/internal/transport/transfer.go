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

	"github.com/tickbase/tickbase/lockstep/event"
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
				l.SendDatagram(proto.Encode(&report))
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
	switch {
	case err != nil:
		return err
	case t.World == nil:
		return writeAssets(to, t.Assets)
	}
	return t.World.WritePackedAgainst(to, t.Against)
}

func (l *Link) readTransfers() {
	next := l.nextFromHost
	if l.hosting {
		next = l.nextFromClient
	}
	for {
		if err := next(); err != nil {
			// The reader of the messages reports how a connection ended.
			if errors.Is(err, proto.ErrMalformed) || errors.Is(err, world.ErrFull) {
				l.endpoint.handler.Lost(l, err)
			}
			return
		}
	}
}

// nextFromHost fails with [world.ErrFull] on a world that is over this peer's limit, which is no fault of the host's.
func (l *Link) nextFromHost() error {
	stream, head, err := l.acceptTransfer(maxHostHeadBytes)
	if err != nil {
		return err
	}
	if head.Purpose == proto.Assets {
		return l.readAssets(stream, head.Game.Assets)
	}
	unpacker := snapshot.Unpacker{MaxBytes: l.endpoint.maxWorldBytes, Like: l.like.Swap(nil), Progress: l.progress(false)}
	return l.receiveWorld(stream, head, unpacker)
}

// progress returns the function that tells of one transfer, once that has proved to be long.
func (l *Link) progress(ofAssets bool) func(done, total int64) {
	toldAt, told := time.Now(), false
	return func(done, total int64) {
		if time.Since(toldAt) >= progressEvery || told && done == total {
			toldAt, told = time.Now(), done < total
			l.endpoint.handler.Loading(event.Loading{Bytes: done, Total: total, Assets: ofAssets})
		}
	}
}

// nextFromClient takes only what the host has asked for.
func (l *Link) nextFromClient() error {
	ctx := l.conn.Context()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case unpacker := <-l.expected:
		stream, head, err := l.acceptTransfer(maxClientHeadBytes)
		if err == nil {
			err = l.receiveWorld(stream, head, unpacker)
		}
		if errors.Is(err, world.ErrFull) {
			err = fmt.Errorf("%w: %w", proto.ErrMalformed, err)
		}
		return err
	}
}

func (l *Link) acceptTransfer(maxHeadBytes int64) (*bufio.Reader, *proto.Transfer, error) {
	accepted, err := l.conn.AcceptUniStream(l.conn.Context())
	if err != nil {
		return nil, nil, err
	}
	stream := bufio.NewReader(counted{Reader: accepted, total: &l.loaded})
	head, err := readHead(stream, maxHeadBytes)
	return stream, head, err
}

func (l *Link) receiveWorld(stream *bufio.Reader, head *proto.Transfer, unpacker snapshot.Unpacker) error {
	arrived, err := readWorld(stream, unpacker)
	if err == nil {
		l.endpoint.handler.ReceiveTransfer(l, &replication.Transfer{Head: *head, World: arrived})
	}
	return err
}

// readWorld reads to the stream's end, which frees its place. A transfer may have no world.
func readWorld(stream *bufio.Reader, unpacker snapshot.Unpacker) (*snapshot.Snapshot, error) {
	_, err := stream.Peek(1)
	if errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	arrived, err := unpacker.Read(stream)
	if errors.Is(err, world.ErrDamaged) {
		err = fmt.Errorf("%w: %w", proto.ErrMalformed, err)
	}
	return arrived, err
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
