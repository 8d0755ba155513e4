package lan

import (
	"context"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/pion/mdns/v2"

	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	// askEvery is how often the hosts are asked to answer.
	askEvery = time.Second
	// showEvery bounds how often the list changes.
	showEvery = 100 * time.Millisecond
)

// Browse calls show with the whole list of announced sessions whenever that changes, until the context ends.
// The list is sorted, has a bounded length, and holds only safe text. The calls come from Browse's own goroutine.
// It returns an error only if it cannot start.
func Browse(ctx context.Context, show func([]event.Found)) error {
	return browse(ctx, askNetworks, show)
}

// asker asks once who is there, and adds the answers to a list until stop is called.
type asker func(heard *list) (stop func(), err error)

func browse(ctx context.Context, ask asker, show func([]event.Found)) error {
	var heard list
	stop, err := ask(&heard)
	if err != nil {
		return fmt.Errorf("cannot look for sessions: %w", err)
	}
	asking, showing := time.NewTicker(askEvery), time.NewTicker(showEvery)
	defer asking.Stop()
	defer showing.Stop()
	var shown []event.Found
	for {
		select {
		case <-ctx.Done():
			stop()
			return nil
		case <-asking.C:
			stop()
			stop, err = ask(&heard)
			if err != nil {
				stop = func() {} // the list empties, until the network is back
			}
		case <-showing.C:
			if current := heard.current(); !slices.Equal(current, shown) {
				shown = current
				show(slices.Clone(current))
			}
		}
	}
}

// askNetworks opens a connection for one question. A lasting one would never tell that a host has gone,
// would remember every name that a stranger makes up, and would miss a network that comes later.
func askNetworks(heard *list) (stop func(), err error) {
	networks, err := localNetworks()
	if err != nil {
		return nil, err
	}
	conn, err := openMDNS(&net.UDPAddr{}, networks, mdns.WithQueryInterval(2*askEvery))
	if err != nil {
		return nil, err
	}
	conn.OnServiceDiscovered(func(service mdns.ServiceEvent) {
		if found, ok := readService(service, networks); ok {
			heard.add(service.Instance.Instance, found)
		}
	})
	ctx, cancel := context.WithCancel(context.Background())
	stop = func() {
		cancel()
		_ = conn.Close()
	}
	if err := conn.Browse(ctx, serviceType); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}
