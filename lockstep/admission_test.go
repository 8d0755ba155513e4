package lockstep_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/compress"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/proto"
	"github.com/tickbase/tickbase/world"
)

func flip(invite string, fromEnd int) string {
	at, letter := len(invite)-fromEnd, "a"
	if invite[at] == 'a' {
		letter = "b"
	}
	return invite[:at] + letter + invite[at+1:]
}

func TestEachRefusalHasItsOwnMessage(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{MaxPlayers: 1})
		invite := host.Invite()
		opts := lockstep.Options{Name: "eve", KeyFile: filepath.Join(r.dir, "eve.key")}
		eve := r.joinWith(world.Game{}, nearby, opts)
		errorHas(r, eve.Kick(background, "eve"), "only the host")
		errorHas(r, host.Kick(background, "nobody"), "nobody here")
		must(r, host.Kick(background, "eve"))
		errorHas(r, eve.Wait(background), "kicked")
		_, err := r.tryJoin(world.Game{}, invite, nearby, opts)
		errorHas(r, err, "kicked")

		r.join("ada", nearby)
		for text, want := range map[string]string{
			"127.0.0.1:1":    "needs an invite",
			flip(invite, 1):  "invite is wrong",
			flip(invite, 50): "not the one that made this invite",
			invite:           "full",
		} {
			_, err := r.tryJoin(world.Game{}, text, nearby, lockstep.Options{})
			errorHas(r, err, want)
			testkit.Equal(r, "is a refusal", errors.Is(err, lockstep.ErrRefused), true)
		}
		_, err = r.tryJoin(world.Game{}, invite[:len(invite)-3], nearby, lockstep.Options{})
		testkit.Equal(r, "is a bad invite", errors.Is(err, lockstep.ErrBadInvite), true)
		_, err = r.tryJoin(world.Game{}, invite, cut, lockstep.Options{})
		testkit.Equal(r, "is unreachable", errors.Is(err, lockstep.ErrUnreachable), true)
		_, err = r.tryJoin(world.Game{}, " <"+strings.ToUpper(invite)+"/>\n", nearby, lockstep.Options{Spectate: true})
		must(r, err)

		for want, change := range map[string]func(*proto.Hello){
			"protocol version 2 and this client version 3": func(h *proto.Hello) { h.Version++ },
			"and this client 3.1.0":                        func(h *proto.Hello) { h.SQLite = "3.1.0" },
		} {
			c := r.dial()
			change(c.hello)
			c.send(c.hello)
			testkit.Has(r, c.goodbye(), want)
		}
	})
}

func TestAnotherGameIsRefusedWithTheDifferenceNamed(t *testing.T) {
	play(t, func(r *rig) {
		build := func(old, changed string) world.Game {
			game := parse(strings.ReplaceAll(tallySource, old, changed))
			game.Systems = append(game.Systems, world.Go("work", func(*world.Ctx) error { return nil }))
			return game
		}
		r.start(build("", ""), lockstep.Options{Open: true})
		reordered, versioned := build("", ""), build("", "")
		reordered.Systems[3], reordered.Systems[4], versioned.Version = reordered.Systems[4], reordered.Systems[3], "2"
		for want, game := range map[string]world.Game{
			`SQL of system "move" differs`:           build("rand(id)", "2 * rand(id)"),
			"setup SQL differs":                      build("-- @on say", "CREATE INDEX i ON dot(x);\n-- @on say"),
			"rate is 30 here and 60 there":           build("@pointer", "@pointer\n-- @hz 30"),
			`interval of system "fragile" is 5 here`: build("every 10", "every 5"),
			"order of systems":                       reordered, `version is "2" here`: versioned, "a Go game that this program does not have": {},
		} {
			_, err := r.tryJoin(game, r.host.Invite(), nearby, lockstep.Options{})
			errorHas(r, err, want)
			testkit.Equal(r, "is other rules", errors.Is(err, lockstep.ErrOtherRules), true)
		}
		crlf := build("", "")
		crlf.Setup = strings.ReplaceAll(crlf.Setup, "\n", "\r\n")
		ada, err := r.tryJoin(crlf, "127.0.0.1:1", nearby, lockstep.Options{})
		must(r, err)
		testkit.Equal(r, "first seat", ada.Status().Player, 1)
	})
}

func TestNamesAndTextStayText(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		const sql = "'); DROP TABLE dot; --é"
		ada := r.join("\x1b[2J\u202e"+sql, nearby)
		testkit.Equal(r, "name", next[event.Joined](host).Name, "\ufffd[2J\ufffd"+sql)
		ada.say(sql + "\x00\xff")
		next[event.Applied](ada)
		testkit.Equal(r, "data", host.ask("SELECT data FROM said"), sql+"\x00\xff")
	})
}

// rawClient speaks QUIC to the host with none of the client's good manners.
type rawClient struct {
	r      *rig
	conn   *quic.Conn
	stream *quic.Stream
	hello  *proto.Hello
}

func (r *rig) dial() *rawClient {
	_, key, _ := ed25519.GenerateKey(nil)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key)
	must(r, err)
	socket := &quic.Transport{Conn: r.net.Client(nearby).Conn}
	r.Cleanup(func() { _, _ = socket.Close(), socket.Conn.Close() })
	invite, _ := transport.ParseInvite(r.host.Invite())
	run := binary.BigEndian.Uint64(key)
	hello := &proto.Hello{Version: proto.Version, Secret: invite.Secret, Name: "raw", Run: run, SQLite: world.SQLiteVersion()}
	c := &rawClient{r: r, hello: hello}
	certificates := []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}
	c.conn, err = socket.Dial(background, &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 1},
		&tls.Config{InsecureSkipVerify: true, NextProtos: []string{"tickbase"}, Certificates: certificates},
		&quic.Config{EnableDatagrams: true, KeepAlivePeriod: time.Second})
	must(r, err)
	c.stream, err = c.conn.OpenStream()
	must(r, err)
	return c
}

func (c *rawClient) write(data []byte) {
	_, _ = c.stream.Write(append(binary.AppendUvarint(nil, uint64(len(data))), data...)) // the host may have hung up
}

func (c *rawClient) send(messages ...proto.Message) {
	for _, m := range messages {
		c.write(proto.Encode(m))
	}
}

// goodbye waits for the host to hang up, and returns its reason.
func (c *rawClient) goodbye() string {
	_, err := io.Copy(io.Discard, c.stream)
	return err.Error()
}

func TestAMalformedMessageEndsOnlyThatConnection(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		ada := r.join("ada", nearby)
		for _, misbehave := range []func(*rawClient){
			func(c *rawClient) { c.write([]byte{99, 1, 2}) },
			func(c *rawClient) { _, _ = c.stream.Write(binary.AppendUvarint(nil, 1<<40)) },
			func(c *rawClient) { _ = c.conn.SendDatagram([]byte{6, 1, 200}) },
			func(c *rawClient) { c.send(&proto.Log{Entries: proto.AppendEntry(nil, &proto.Act{Player: 1})}) },
			func(c *rawClient) { c.send(&proto.Commands{First: 9, List: []proto.Command{{Control: proto.Pause}}}) },
			func(c *rawClient) {
				c.send(&proto.Commands{First: 1, List: []proto.Command{{Control: proto.Pause}, {Input: proto.Input{Action: "\x00"}}}}, &proto.Accept{})
			},
			func(c *rawClient) { c.send(&proto.Report{Tick: 1 << 40}) },
			func(c *rawClient) { c.send(&proto.Desync{Tick: 1 << 40}) },
		} {
			for _, joined := range []bool{false, true} {
				c := r.dial()
				c.send(c.hello)
				if joined {
					c.send(&proto.Accept{})
					next[event.Joined](host)
				}
				time.Sleep(100 * time.Millisecond)
				misbehave(c)
				testkit.Has(r, c.goodbye(), "broke the protocol")
			}
		}
		must(r, ada.Resume())
		ada.say("unharmed")
		next[event.Applied](ada)
		r.agree(ada)
		testkit.Equal(r, "players", host.ask("SELECT sum(connected) FROM player"), "1")
	})
}

// A peer knows its own inputs in the log by its run, which every peer can read there.
func TestNobodyJoinsUnderAnothersRun(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		first, second := r.dial(), r.dial()
		first.send(first.hello, &proto.Accept{})
		next[event.Joined](host)
		second.hello.Run = first.hello.Run
		second.send(second.hello, &proto.Accept{})
		testkit.Has(r, second.goodbye(), "its run is not its own")
	})
}

func TestAHalfOpenJoinIsEnded(t *testing.T) {
	play(t, func(r *rig) {
		r.start(tally(), lockstep.Options{})
		mute, start := r.dial(), time.Now()
		r.join("ada", nearby)
		<-mute.conn.Context().Done()
		atMost(r.T, "time held open", time.Since(start), 16*time.Second)
	})
}

func TestAJoinerThatStopsReadingBlocksNobodyAndIsDropped(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(parse(tallySource+"-- @setup\nCREATE TABLE big AS SELECT randomblob(2000000)"), lockstep.Options{})
		ada, stuck := r.join("ada", nearby), r.dial()
		stuck.send(stuck.hello, &proto.Accept{})
		go func() {
			for stuck.conn.SendDatagram(proto.Encode(&proto.Report{})) == nil && stuck.conn.Context().Err() == nil {
				time.Sleep(100 * time.Millisecond)
			}
		}()
		start := time.Now()
		bob, cyd := r.join("bob", nearby), r.join("cyd", nearby)
		atMost(r.T, "time for two other joins", time.Since(start), 2*time.Second)
		atLeast(r.T, "speed", r.speedOver(5*time.Second), 0.99)
		left := next[event.Left](host)
		testkit.Has(r, left.Name+": "+left.Reason, "raw: it took in nothing")
		r.agree(ada, bob, cyd)
		<-stuck.conn.Context().Done()
		time.Sleep(time.Second)
	})
}

func TestAnOversizedAnswerToEvidenceIsRefused(t *testing.T) {
	play(t, func(r *rig) {
		host := r.start(tally(), lockstep.Options{})
		c := r.dial()
		c.send(c.hello, &proto.Accept{})
		joined := next[event.Joined](host)
		time.Sleep(time.Second)
		c.send(&proto.Desync{Tick: joined.Tick + 1})
		time.Sleep(200 * time.Millisecond)
		stream, err := c.conn.OpenUniStream()
		must(r, err)
		head := compress.Pack((&proto.Transfer{Purpose: proto.Testimony, Tick: joined.Tick + 1}).Head())
		_, err = stream.Write(slices.Concat(binary.AppendUvarint(nil, uint64(len(head))), head, compress.Pack(make([]byte, 8<<20))))
		must(r, errors.Join(err, stream.Close()))
		testkit.Has(r, c.goodbye(), "are allowed")
	})
}
