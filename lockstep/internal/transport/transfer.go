package transport

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

const progressEvery = 250 * time.Millisecond

// writeTransfers compresses here, so that the tick pays only for the copy.
func (l *Link) writeTransfers() {
	ctx := l.conn.Context()
	for {
		select {
		case <-ctx.Done():
			return
		case t := <-l.transfers:
			packed := compress.Pack(t.Head(), t.World)
			stream, err := l.conn.OpenUniStreamSync(ctx)
			if err != nil {
				return
			}
			_, sizeErr := stream.Write(binary.AppendUvarint(nil, uint64(len(packed))))
			_, err = stream.Write(packed)
			if errors.Join(sizeErr, err, stream.Close()) != nil {
				return
			}
		}
	}
}

func (l *Link) readTransfers() {
	ctx, handler := l.conn.Context(), l.endpoint.handler
	limit := l.endpoint.maxWorldBytes + proto.MaxStateBytes
	for {
		if l.hosting {
			select {
			case <-ctx.Done():
				return
			case limit = <-l.expected:
			}
		}
		stream, err := l.conn.AcceptUniStream(ctx)
		if err != nil {
			return
		}
		toldAt, told := time.Now(), false
		reader := bufio.NewReader(stream)
		packed, err := readSized(reader, func() int64 { return limit }, func(more, done, total int64) {
			l.loaded.Add(more)
			if !l.hosting && (time.Since(toldAt) >= progressEvery || told && done == total) {
				toldAt, told = time.Now(), true
				handler.Loading(done, total)
			}
		})
		if err == nil {
			_, _ = reader.ReadByte() // seeing the stream's end frees its place
		}
		if err != nil && !errors.Is(err, proto.ErrMalformed) {
			return // the stream's reader reports how the connection ended
		}
		var t *proto.Transfer
		if err == nil {
			t, err = unpack(packed, limit)
		}
		if err != nil {
			handler.Lost(l, err)
			return
		}
		handler.ReceiveTransfer(l, t)
	}
}

// unpack fails as [world.Restore] would, so that a user sees one kind of error for a bad snapshot.
func unpack(packed []byte, limit int64) (*proto.Transfer, error) {
	data, err := compress.Unpack(packed, limit)
	if fault, ok := errors.AsType[*compress.Error](err); ok {
		kind := world.ErrDamaged
		if fault.TooLarge {
			kind = world.ErrLimit
		}
		return nil, fmt.Errorf("%w: %w: %s", proto.ErrMalformed, kind, fault.Detail)
	} else if err != nil {
		return nil, err
	}
	return proto.DecodeTransfer(data)
}
