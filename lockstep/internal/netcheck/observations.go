package netcheck

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
)

// maxDelays bounds the delays that are kept. Beyond it they are a fair sample.
const maxDelays = 1 << 20

// observations gathers what the clients of a session see.
type observations struct {
	mu                                     sync.Mutex
	delays                                 []time.Duration
	desync                                 *event.Desync
	applied, rejected, reconnects, resyncs int
	// ended is set once any client's session is over.
	ended   bool
	newHost string
	// failure is why the host could not run a tick.
	failure string
}

func (o *observations) onEvent(e event.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch e := e.(type) {
	case event.Applied:
		o.applied++
		if len(o.delays) < maxDelays {
			o.delays = append(o.delays, e.Delay)
		} else if place := rand.N(o.applied); place < maxDelays {
			o.delays[place] = e.Delay
		}
	case event.Rejected:
		o.rejected++
	case event.Desync:
		o.desync = cmp.Or(o.desync, &e)
	case event.Reconnected:
		o.reconnects++
	case event.Resynced:
		o.resyncs++
	case event.HostChanged:
		o.newHost = e.Name
	case event.Ended:
		o.ended = true
	}
}

// endsLoad reports whether more play would show nothing of the host under load.
func (o *observations) endsLoad() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.desync != nil || o.ended || o.newHost != ""
}

func (o *observations) successor() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.newHost
}

func (o *observations) setbacks() (resyncs, rejected int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.resyncs, o.rejected
}

// complete adds them to a report. A desync takes the place of its verdict.
func (o *observations) complete(r *NetReport) (desynced bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	r.Reconnects, r.Inputs = o.reconnects, o.applied
	if kept := len(o.delays); kept > 0 {
		slices.Sort(o.delays)
		r.MedianDelay = o.delays[kept/2]
		r.P99Delay = o.delays[kept*99/100]
	}
	if d := o.desync; d != nil {
		r.Report = checker.Report{Tick: d.Tick, Hash: r.Hash, Difference: d.Difference, Sides: [2]string{"the host", d.Name}}
		r.Message = fmt.Sprintf("%s went out of step on tick %d; \"check run\" names the system", d.Name, d.Tick)
	}
	return o.desync != nil
}
