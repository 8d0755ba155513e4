package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"log"
	"math/rand/v2"
	"reflect"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"
	"github.com/quic-go/quic-go"

	"github.com/tickbase/tickbase/proto"
)

// These are as a client has them.
const (
	repeatAfter    = 20 * time.Millisecond
	datagramRounds = 3
)

type player struct {
	conn   *quic.Conn
	stream *quic.Stream
	seat   int

	mu     sync.Mutex
	report proto.Report
	// started is set by the first of the log that the stream brings.
	started bool
	// These count its inputs.
	sent, streamed, logged int64
}

// join returns once it is welcome.
func join(conn *quic.Conn, run uint64) *player {
	p := &player{conn: conn, stream: must(conn.OpenStream()), report: proto.Report{InStep: true}}
	messages := bufio.NewReader(p.stream)
	version, _, _ := sqlite3.Version()
	p.send(&proto.Hello{Version: proto.Version, Run: run, SQLite: version})
	for p.seat == 0 {
		switch m := read(messages).(type) {
		case *proto.Offer:
			p.send(&proto.Accept{})
		case *proto.Welcome:
			p.seat = m.Player
		}
	}
	must(io.Copy(io.Discard, must(conn.AcceptUniStream(context.Background())))) // the world
	go func() {
		for {
			p.hear(read(messages), true)
		}
	}()
	go func() {
		for {
			p.hear(must(proto.Decode(must(conn.ReceiveDatagram(context.Background())))), false)
		}
	}()
	return p
}

func (p *player) send(m proto.Message) {
	data := proto.Encode(m)
	must(p.stream.Write(append(binary.AppendUvarint(nil, uint64(len(data))), data...)))
}

func read(messages *bufio.Reader) proto.Message {
	data := make([]byte, must(binary.ReadUvarint(messages)))
	must(io.ReadFull(messages, data))
	m := must(proto.Decode(data))
	if goodbye, ok := m.(*proto.Goodbye); ok {
		log.Fatal("the host says: ", goodbye.Text)
	}
	return m
}

func (p *player) hear(m proto.Message, reliable bool) {
	if inner := reflect.ValueOf(m).Elem().FieldByName("Log"); inner.IsValid() { // a type that the last release lacks
		m = inner.Addr().Interface().(proto.Message)
	}
	part, isLog := m.(*proto.Log)
	if !isLog {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if reliable && !p.started {
		p.started, p.report.Received = true, part.First
	}
	for index, data := part.First, part.Entries; p.started && len(data) > 0 && index <= p.report.Received; index++ {
		entry, rest, err := proto.ReadEntry(data)
		check(err)
		if index == p.report.Received {
			p.follow(entry)
		}
		data = rest
	}
}

func (p *player) follow(entry proto.Entry) {
	p.report.Received++
	p.report.Applied = p.report.Received
	switch e := entry.(type) {
	case *proto.Tick:
		p.report.Tick, p.report.Hash = p.report.Tick+1, e.Hash
	case *proto.Act:
		if e.Player == p.seat {
			p.logged++
		}
	}
}

// play reports, and sends an input each second.
func (p *player) play(reportEvery time.Duration) {
	time.Sleep(rand.N(reportEvery))
	go p.keepWaving()
	for range time.Tick(reportEvery) {
		p.mu.Lock()
		report := p.report
		report.InStep = report.Tick > 0 // it does not know the first hash
		if m := p.inputsAfter(p.streamed); m != nil {
			p.streamed = p.sent
			p.send(m)
		}
		p.mu.Unlock()
		check(p.conn.SendDatagram(proto.Encode(&report)))
	}
}

func (p *player) keepWaving() {
	time.Sleep(rand.N(time.Second))
	for range time.Tick(time.Second) {
		p.mu.Lock()
		p.sent++
		p.mu.Unlock()
		for range datagramRounds {
			p.mu.Lock()
			m := p.inputsAfter(0)
			p.mu.Unlock()
			if m != nil {
				_ = p.conn.SendDatagram(proto.Encode(m)) // too many for one go on the stream
				time.Sleep(repeatAfter)
			}
		}
	}
}

// inputsAfter leaves out those that the log has. It is nil if there are no others.
func (p *player) inputsAfter(count int64) *proto.Commands {
	m := &proto.Commands{First: max(count, p.logged) + 1}
	for sequence := m.First; sequence <= p.sent; sequence++ {
		m.List = append(m.List, proto.Command{Input: proto.Input{Action: "wave", NoX: true, NoY: true}})
	}
	if len(m.List) == 0 {
		return nil
	}
	return m
}
