package record

import (
	"errors"
	"io"
)

// partBytes bounds a part, and so how long a snapshot keeps the log from the disk.
const partBytes = 2 << 20

// packable is a [snapshot.Snapshot] or an [assetFile].
type packable interface {
	Size() int
	WritePacked(to io.Writer) error
}

// part is a stretch of a packed world. The last tells how the packing went.
type part struct {
	bytes []byte
	last  bool
	err   error
}

// packer packs a world on a goroutine of its own, at most a part ahead of whoever takes them.
type packer struct {
	parts     chan part
	cancelled chan struct{}
	filling   []byte
}

func startPacking(world packable) *packer {
	p := &packer{parts: make(chan part), cancelled: make(chan struct{})}
	go func() {
		defer close(p.parts)
		err := world.WritePacked(p)
		_ = p.send(part{bytes: p.filling, last: true, err: err})
	}()
	return p
}

func (p *packer) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if len(p.filling) == partBytes {
			if err := p.send(part{bytes: p.filling}); err != nil {
				return 0, err
			}
			p.filling = make([]byte, 0, partBytes)
		}
		n := min(len(rest), partBytes-len(p.filling))
		p.filling, rest = append(p.filling, rest[:n]...), rest[n:]
	}
	return len(data), nil
}

func (p *packer) send(next part) error {
	select {
	case p.parts <- next:
		return nil
	case <-p.cancelled:
		return errors.New("nobody takes the parts")
	}
}

// stop waits for the goroutine to end.
func (p *packer) stop() {
	close(p.cancelled)
	for range p.parts {
	}
}
