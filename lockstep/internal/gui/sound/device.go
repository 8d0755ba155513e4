package sound

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
)

const (
	// deviceBuffer and mixedAhead together are the delay of a sound. The device takes up to its whole buffer at once.
	deviceBuffer = 30 * time.Millisecond
	mixedAhead   = 4 * blockMoments * momentBytes
)

// device is nil if there is none. A process can open only one, and can never close it.
var device = sync.OnceValue(func() *oto.Context {
	quietenALSA()
	options := oto.NewContextOptions{SampleRate: Rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: deviceBuffer}
	opened, ready, err := oto.NewContext(&options)
	if err != nil {
		return nil
	}
	<-ready
	if opened.Err() != nil {
		return nil
	}
	return opened
})

// Play sends a mixer to the speakers until the context ends. With no device it does nothing.
// It returns at once, since a sound server may be slow to answer, or never do so.
func Play(ctx context.Context, mixer io.Reader) {
	go func() {
		if device() == nil {
			return
		}
		player := device().NewPlayer(mixer)
		player.SetBufferSize(mixedAhead)
		player.Play()
		<-ctx.Done()
		player.PauseAndStopReading()
	}()
}
