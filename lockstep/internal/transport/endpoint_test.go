package transport

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/quic-go/quic-go"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep/internal/assetcache"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/lockstep/internal/route"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

// admitter admits each link, and keeps no hold on it.
type admitter struct {
	Handler
	conns chan weak.Pointer[quic.Conn]
}

func (a admitter) Opened(l *Link) {
	l.Admit()
	a.conns <- weak.Make(l.conn)
}

func (admitter) Lost(l *Link, _ error) { l.Close(nil) }

// visitor names its port on a relay, and leaves a second later.
type visitor struct{ Handler }

func (visitor) Opened(l *Link) {
	l.Send(&proto.Addresses{Relayed: 7})
	time.AfterFunc(time.Second, func() { l.Close(nil) })
}

func (visitor) Lost(*Link, error) {}

func TestAHostKeepsNothingOfALinkThatHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		internet := netsim.NewInternet(1)
		defer internet.Close()
		site := internet.Site(netsim.None, netsim.Quality{})
		id, err := LoadIdentity("")
		testkit.Must(t, err)
		socket := route.Open(site.Socket(1), route.Relay{Addr: site.IP.String() + ":3478"})
		admitted := admitter{conns: make(chan weak.Pointer[quic.Conn], 1)}
		host := NewEndpoint(socket, id, world.Limits{}, &assetcache.Cache{}, admitted)
		defer host.Close()
		testkit.Must(t, host.Listen())

		client := NewEndpoint(site.Socket(2), id.Bot(1), world.Limits{}, &assetcache.Cache{}, visitor{})
		defer client.Close()
		dialer, err := NewDialer(t.Context(), NewInvite(id, socket.LocalAddr()))
		testkit.Must(t, err)
		testkit.Must(t, dialer.Dial(t.Context(), client))
		conn := <-admitted.conns
		time.Sleep(time.Minute)
		runtime.GC()
		testkit.Equal(t, "the connection has been collected", conn.Value() == nil, true)
	})
}
