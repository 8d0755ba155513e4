package transport

// Assets travel as a transfer whose head lists them, and their files follow it. A client reads its cache,
// and checks and keeps what arrives, on the link's goroutines, so none of that holds up a tick.

import (
	"errors"
	"fmt"
	"io"

	"github.com/tickbase/tickbase/lockstep/internal/manifest"
	"github.com/tickbase/tickbase/lockstep/internal/replication"
	"github.com/tickbase/tickbase/lockstep/internal/snapshot"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world/asset"
)

// fetch is what a client lacks for the snapshot at an index.
type fetch struct {
	index int64
	items []manifest.Item
}

// Fetch implements [replication.Link].
func (l *Link) Fetch(index int64, items []manifest.Item) {
	putNewest(l.fetches, fetch{index: index, items: items}) // one that still waits is for a snapshot that has been overtaken
}

func (l *Link) fetchAssets() {
	for {
		select {
		case <-l.conn.Context().Done():
			return
		case next := <-l.fetches:
			l.fetch(next)
		}
	}
}

// fetch asks the host for what is not in the cache.
func (l *Link) fetch(f fetch) {
	want := &proto.Want{Index: f.index}
	for _, item := range f.items {
		if l.conn.Context().Err() != nil {
			return
		}
		if a, found := l.endpoint.cache.Read(item); found {
			l.loaded.Add(int64(item.Size)) // so that the host sees progress
			l.deliverAsset(a)
		} else {
			want.Sums = append(want.Sums, item.Sum)
		}
	}
	if len(want.Sums) > 0 {
		l.Send(want)
	}
}

func (l *Link) deliverAsset(a asset.Asset) {
	l.endpoint.handler.ReceiveTransfer(l, &replication.Transfer{Head: proto.Transfer{Purpose: proto.Assets}, Assets: []asset.Asset{a}})
}

func writeAssets(to io.Writer, assets []asset.Asset) error {
	for _, a := range assets {
		if _, err := to.Write(a.Content.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// readAssets hands on each file as it arrives, so that a lost link costs only the one on its way.
func (l *Link) readAssets(stream io.Reader, list string) error {
	items, err := manifest.Decode(list)
	if err != nil {
		return err
	}
	defer l.endpoint.cache.Trim()
	var total int64
	for _, item := range items {
		total += int64(item.Size)
	}
	files := snapshot.WithProgress(stream, total, l.progress(true))
	for _, item := range items {
		data, err := io.ReadAll(io.LimitReader(files, int64(item.Size)))
		if err != nil {
			return err
		}
		a, err := item.WithContent(data)
		if err != nil {
			return fmt.Errorf("%w: %w", proto.ErrMalformed, err)
		}
		l.endpoint.cache.Write(a.Content)
		l.deliverAsset(a)
	}
	_, err = io.ReadFull(stream, make([]byte, 1)) // the stream's end frees its place
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err == nil:
		return fmt.Errorf("%w: bytes after the last asset", proto.ErrMalformed)
	}
	return err
}
