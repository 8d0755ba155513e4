package transport

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/route"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
)

const (
	// maxQueuedBytes is a backstop: the node stops sending long before it.
	maxQueuedBytes     = 32 << 20
	maxQueuedDatagrams = 8
	maxQueuedTransfers = 4
	// lingerFor is how long a goodbye gets to arrive. Closing a connection discards unread data.
	lingerFor = 2 * time.Second
)

// Link is a QUIC connection as a [replication.Link]. No method of it blocks.
type Link struct {
	endpoint *Endpoint
	conn     *quic.Conn
	key      proto.Key
	// hosting marks the end that accepted it. That is the host, or a peer that may become it.
	hosting bool
	routing routing

	maxMessageBytes atomic.Int64
	loaded          atomic.Int64
	// like is what a client's next transfer is likely to have much in common with.
	like atomic.Pointer[snapshot.Snapshot]

	mu     sync.Mutex
	queued []byte
	wake   chan struct{}

	datagrams chan []byte
	transfers chan *replication.Transfer
	// newestSnapshot is set while one waits. A nil among the transfers marks its turn.
	newestSnapshot atomic.Pointer[replication.Transfer]
	// expected says how to read each transfer that a host has asked its client for.
	expected chan snapshot.Unpacker
	fetches  chan fetch
	opened   chan struct{}
	closing  chan *proto.Goodbye
	once     sync.Once
}

var _ replication.Link = (*Link)(nil)

func newLink(e *Endpoint, conn *quic.Conn, hosting bool) *Link {
	l := &Link{
		endpoint: e, conn: conn, hosting: hosting, wake: make(chan struct{}, 1), closing: make(chan *proto.Goodbye, 1),
		datagrams: make(chan []byte, maxQueuedDatagrams), transfers: make(chan *replication.Transfer, maxQueuedTransfers),
		expected: make(chan snapshot.Unpacker, maxQueuedTransfers), fetches: make(chan fetch, 1), opened: make(chan struct{}),
		routing: routing{welcomed: make(chan struct{}, 1)},
	}
	l.key, _ = peerKey(conn.ConnectionState().TLS) // the handshake has checked it
	l.maxMessageBytes.Store(proto.MaxHostBytes)
	if hosting {
		l.maxMessageBytes.Store(proto.MaxHelloBytes)
	}
	return l
}

// tryPut adds to a queue unless it is full.
func tryPut[T any](queue chan<- T, item T) bool {
	select {
	case queue <- item:
		return true
	default:
		return false
	}
}

// putNewest adds to a queue. If that is full, its oldest gives way.
func putNewest[T any](queue chan T, item T) {
	if !tryPut(queue, item) {
		select {
		case <-queue:
		default:
		}
		tryPut(queue, item)
	}
}

// Send implements [replication.Link].
func (l *Link) Send(m proto.Message) {
	data, err := proto.EncodeChecked(m)
	if err != nil {
		l.Close(&proto.Goodbye{Reason: proto.Malformed, Text: "a message could not be sent: " + err.Error()})
		return
	}
	l.SendEncoded(data)
}

// SendEncoded implements [replication.Link].
func (l *Link) SendEncoded(data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queued) > maxQueuedBytes {
		l.abort()
		return
	}
	l.queued = append(binary.AppendUvarint(l.queued, uint64(len(data))), data...)
	tryPut(l.wake, struct{}{})
}

// SendDatagram implements [replication.Link]. On a choked link the oldest gives way.
func (l *Link) SendDatagram(data []byte) { putNewest(l.datagrams, data) }

// Close implements [replication.Link].
func (l *Link) Close(goodbye *proto.Goodbye) {
	if goodbye != nil {
		l.Send(goodbye)
	}
	l.once.Do(func() { l.closing <- goodbye })
}

func (l *Link) abort() { l.once.Do(func() { l.closing <- nil }) }

// Admit implements [replication.Link].
func (l *Link) Admit() { l.maxMessageBytes.Store(proto.MaxClientBytes) }

func (l *Link) admitted() bool { return l.maxMessageBytes.Load() == proto.MaxClientBytes }

// Key implements [replication.Link].
func (l *Link) Key() proto.Key { return l.key }

// Dialled implements [replication.Link].
func (l *Link) Dialled() bool { return !l.hosting }

// Nearby implements [replication.Link].
func (l *Link) Nearby() bool { return route.IsNearby(l.conn.RemoteAddr()) }

// Stats implements [replication.Link].
func (l *Link) Stats() replication.LinkStats {
	s := l.conn.ConnectionStats()
	return replication.LinkStats{
		RoundTrip: s.SmoothedRTT, PacketsSent: s.PacketsSent, PacketsLost: s.PacketsLost,
		Loaded: l.loaded.Load(), Relayed: route.IsRelayed(l.conn.RemoteAddr()), Addr: route.DirectAddr(l.conn.RemoteAddr()),
	}
}

// run serves the link until its connection has ended.
func (l *Link) run() {
	var workers sync.WaitGroup
	defer workers.Wait()
	handler := l.endpoint.handler
	workers.Go(l.awaitClose)
	handler.Opened(l)
	close(l.opened)
	open := l.conn.OpenStreamSync
	if l.hosting {
		open = l.conn.AcceptStream
	}
	stream, err := open(l.conn.Context())
	if err == nil {
		workers.Go(func() { l.writeStream(stream) })
		for _, work := range []func(){l.writeDatagrams, l.readDatagrams, l.writeTransfers, l.readTransfers, l.fetchAssets, l.keepRoute} {
			workers.Go(work)
		}
		err = l.readStream(bufio.NewReader(stream))
		l.endRouting()
	}
	// The close repeats the goodbye, in case it overtook it.
	if closed, ok := errors.AsType[*quic.ApplicationError](err); ok && closed.Remote && closed.ErrorCode > 0 {
		handler.Receive(l, &proto.Goodbye{Reason: proto.Reason(closed.ErrorCode - 1), Text: closed.ErrorMessage}, true)
	}
	handler.Lost(l, err) // which closes it, perhaps with a goodbye
}

func (l *Link) awaitClose() {
	ended := l.conn.Context().Done()
	select {
	case <-ended:
	case goodbye := <-l.closing:
		if goodbye == nil {
			_ = l.conn.CloseWithError(0, "")
			return
		}
		select {
		case <-ended:
		case <-time.After(lingerFor):
			_ = l.conn.CloseWithError(quic.ApplicationErrorCode(goodbye.Reason)+1, goodbye.Text)
		}
	}
}

func (l *Link) writeStream(stream io.Writer) {
	for {
		select {
		case <-l.conn.Context().Done():
			return
		case <-l.wake:
		}
		l.mu.Lock()
		data := l.queued
		l.queued = nil
		l.mu.Unlock()
		if _, err := stream.Write(data); err != nil {
			return
		}
	}
}

func (l *Link) readStream(stream *bufio.Reader) error {
	for {
		data, err := readSized(stream, l.maxMessageBytes.Load)
		if err != nil {
			return err
		}
		m, err := proto.Decode(data)
		if err != nil {
			return err
		}
		if !l.takeRouting(m) {
			l.endpoint.handler.Receive(l, m, true)
		}
	}
}

// readSized reads a varint and that many bytes, using memory only as they arrive.
func readSized(r *bufio.Reader, limit func() int64) ([]byte, error) {
	size, err := binary.ReadUvarint(r)
	if err != nil {
		return nil, err
	}
	if size > uint64(limit()) {
		return nil, fmt.Errorf("%w: %d bytes at once, where %d are allowed", proto.ErrMalformed, size, limit())
	}
	const pieceBytes = 4 << 10
	data := bytes.NewBuffer(make([]byte, 0, min(size, pieceBytes)))
	for left := int(size); left > 0; left = int(size) - data.Len() {
		piece, err := r.Peek(min(left, pieceBytes))
		if err != nil {
			return nil, err
		}
		data.Write(piece)
		_, _ = r.Discard(len(piece))
	}
	return data.Bytes(), nil
}

// writeDatagrams is woken for each tick, and a plain receive costs it far less than a select.
func (l *Link) writeDatagrams() {
	ctx := l.conn.Context()
	context.AfterFunc(ctx, func() { tryPut(l.datagrams, nil) })
	for ctx.Err() == nil {
		_ = l.conn.SendDatagram(<-l.datagrams) // the stream makes up for any that fail
	}
}

func (l *Link) readDatagrams() {
	for {
		data, err := l.conn.ReceiveDatagram(l.conn.Context())
		if err != nil {
			return
		}
		m, err := proto.Decode(data)
		if err != nil {
			l.endpoint.handler.Lost(l, err)
			return
		}
		l.endpoint.handler.Receive(l, m, false)
	}
}
