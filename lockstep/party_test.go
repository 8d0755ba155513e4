package lockstep_test

// A rig for sessions that outlive their host: every peer has a site of its own, and can be killed.

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/netsim"
	"github.com/tickbase/tickbase/world"
)

// venue is where all members are, unless a test puts one elsewhere.
type venue struct {
	nat     netsim.NAT
	link    netsim.Quality
	relayed bool
}

var inTheOpen = venue{nat: netsim.None, link: homeLink}

type party struct {
	*internet
	venue
	game    world.Game
	members []*member
}

type member struct {
	*peer
	name   string
	site   *netsim.Site
	socket *killable
}

// gather starts with no peer. Without a relay, the first host is in the open.
func gather(t *testing.T, v venue, test func(*party)) {
	hostNAT := netsim.None
	if v.relayed {
		hostNAT = v.nat
	}
	playAnywhere(t, hostNAT, func(n *internet) {
		n.hostSite.Set(v.link)
		test(&party{internet: n, venue: v, game: tally()})
	})
}

// found hosts with succession, and with a seat unless the options spectate.
func (y *party) found(name string, opts lockstep.Options) *member {
	y.Helper()
	opts.Succession = true
	return y.hostWith(name, opts)
}

func (y *party) hostWith(name string, opts lockstep.Options) *member {
	y.Helper()
	opts.Name = name
	if y.relayed {
		opts.Relay, opts.RelaySecret = y.relaySite.IP.String(), relaySecret
	}
	m := &member{name: name, site: y.hostSite, socket: &killable{PacketConn: y.hostSite.Socket(7777)}}
	m.peer = y.newPeer(&opts, m.socket)
	var err error
	m.Session, err = lockstep.Host(background, y.game, opts)
	must(y, err)
	y.Cleanup(func() { _ = m.Close() })
	y.host, y.members = m.peer, append(y.members, m)
	return m
}

func (y *party) tryEnter(name string, site *netsim.Site, invite string, opts lockstep.Options) (m *member, err error) {
	y.lastPort++
	opts.Name = name
	m = &member{name: name, site: site, socket: &killable{PacketConn: site.Socket(40000 + y.lastPort)}}
	m.peer, err = y.tryJoinOn(m.socket, world.Game{}, invite, opts)
	if err == nil {
		y.members = append(y.members, m)
	}
	return m, err
}

// enterAt returns once a player is a voter.
func (y *party) enterAt(name string, site *netsim.Site, opts lockstep.Options) *member {
	y.Helper()
	m, err := y.tryEnter(name, site, y.host.Invite(), opts)
	must(y, err)
	if !opts.Spectate {
		m.until("in line", func(s event.Status) bool { return slices.Contains(s.Successors, name) })
	}
	return m
}

func (y *party) enter(name string, opts lockstep.Options) *member {
	y.Helper()
	return y.enterAt(name, y.Site(y.nat, y.link), opts)
}

// four has ada host, and bob, cat and dan join.
func (y *party) four(opts lockstep.Options) (ada, bob, cat, dan *member) {
	y.Helper()
	none := lockstep.Options{}
	ada, bob, cat, dan = y.found("ada", opts), y.enter("bob", none), y.enter("cat", none), y.enter("dan", none)
	time.Sleep(time.Second)
	return ada, bob, cat, dan
}

func (y *party) kill(m *member) {
	m.socket.dead.Store(true)
	_ = m.socket.Close()
	y.forget(m)
}

func (y *party) forget(m *member) {
	y.members = slices.DeleteFunc(y.members, func(other *member) bool { return other == m })
}

// part stops the packets between one member and some others, both ways, or lets them through again.
func (m *member) part(blocked bool, others ...*member) {
	for _, other := range others {
		m.site.Block(other.site, blocked)
		other.site.Block(m.site, blocked)
	}
}

// nextHost waits until some members, or else all, have been told of one new host, and returns that.
func (y *party) nextHost(among ...*member) *member {
	y.Helper()
	if len(among) == 0 {
		among = y.members
	}
	change := next[event.HostChanged](among[0].peer)
	for _, m := range among[1:] {
		testkit.Equal(y, "the change that "+m.name+" heard of", next[event.HostChanged](m.peer), change)
	}
	host := y.members[slices.IndexFunc(y.members, func(m *member) bool { return m.name == change.Name })]
	synctest.Wait()
	invites := all[event.Listening](host.peer)
	testkit.Equal(y, "the invite that the new host told of", invites[len(invites)-1].Invite, host.Invite())
	y.host = host.peer
	return host
}

// settle demands one host, and that all members agree with it. It leaves the session paused.
func (y *party) settle() {
	y.Helper()
	for _, m := range y.members {
		y.agree(m.peer)
		testkit.Equal(y, m.name+" hosts", m.Status().Hosting, m.peer == y.host)
		testkit.Equal(y, m.name+"'s host", m.Status().Host, y.host.Status().Host)
	}
}

// timeStandstill watches a member's ticks. The function that it returns ends that, and gives the longest wait for one.
func (m *member) timeStandstill() (longest func() time.Duration) {
	stop, result := make(chan struct{}), make(chan time.Duration, 1)
	go func() {
		tick, tickedAt, worst := m.Status().Tick, time.Now(), time.Duration(0)
		for {
			worst = max(worst, time.Since(tickedAt))
			if latest := m.Status().Tick; latest != tick {
				tick, tickedAt = latest, time.Now()
			}
			select {
			case <-time.After(2 * time.Millisecond):
			case <-stop:
				result <- worst
				return
			case <-m.Done():
				result <- worst
				return
			}
		}
	}()
	return func() time.Duration {
		close(stop)
		return <-result
	}
}
