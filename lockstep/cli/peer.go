package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/transport"
	"github.com/tickbase/tickbase/lockstep/window"
)

// peer runs one session with its console and its bots.
type peer struct {
	out   *printer
	flags peerFlags
	bots  int
	opts  lockstep.Options
	enter func(context.Context, lockstep.Options) (*lockstep.Session, error)

	// ctx ends on a signal or on quit.
	ctx     context.Context
	quit    context.CancelFunc
	helpers sync.WaitGroup
	// commanding is held while a console command runs, so that the process does not exit in mid-save.
	commanding sync.Mutex
}

func newPeer(out *printer, flags peerFlags, bots int, opts lockstep.Options, enter func(context.Context, lockstep.Options) (*lockstep.Session, error)) *peer {
	p := &peer{out: out, flags: flags, bots: bots, opts: opts, enter: enter}
	p.ctx, p.quit = untilSignal()
	return p
}

// untilSignal ends on the first SIGINT or SIGTERM. A second one kills the process.
func untilSignal() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func (p *peer) start(ctx context.Context, alsoTell func(event.Event)) (*lockstep.Session, error) {
	opts, listening := p.opts, make(chan event.Listening, 1)
	opts.OnEvent = func(e event.Event) {
		if l, ok := e.(event.Listening); ok {
			listening <- l
		}
		p.out.emit(e)
		alsoTell(e)
	}
	session, err := p.enter(ctx, opts)
	if err != nil {
		return nil, err
	}
	if session.Invite() != "" {
		l := <-listening // also keeps the console's answers after it
		for i := range p.bots {
			p.helpers.Go(func() { p.runBot(session, localInvite(l), fmt.Sprint("bot", i+1)) })
		}
	}
	if p.flags.Watch > 0 {
		p.helpers.Go(func() { p.watch(session) })
	}
	p.helpers.Go(func() { // a window may stay open long after
		err := session.Wait(context.Background())
		p.commanding.Lock()
		defer p.commanding.Unlock()
		p.out.finish(err)
	})
	go p.console(session, os.Stdin) // a read of standard input cannot be cancelled
	return session, nil
}

func (p *peer) inTerminal() error {
	session, err := p.start(p.ctx, func(event.Event) {})
	if errors.Is(err, context.Canceled) {
		return nil
	} else if err != nil {
		return err
	}
	select {
	case <-p.ctx.Done():
	case <-session.Done():
	}
	return p.settle(session.Close())
}

func (p *peer) inWindow(opts window.Options) error {
	err := window.Play(p.ctx, p.start, opts)
	if errors.Is(err, window.ErrNoDisplay) {
		return err
	}
	return p.settle(err)
}

func (p *peer) settle(err error) error {
	p.quit()
	p.helpers.Wait()
	return err
}

// localInvite reaches this process's own host without leaving the machine.
func localInvite(l event.Listening) string {
	invite, _ := transport.ParseInvite(l.Invite)
	if host, port, _ := net.SplitHostPort(l.Addr); net.ParseIP(host).IsUnspecified() {
		invite.Addr = net.JoinHostPort("127.0.0.1", port)
	}
	return invite.String()
}

func (p *peer) runBot(host *lockstep.Session, invite, name string) {
	bot, err := lockstep.Join(p.ctx, host.Game(), invite, lockstep.Options{Name: name, Bot: true, Limits: p.opts.Limits, DumpDir: p.opts.DumpDir})
	if err == nil {
		<-host.Done()
		_ = bot.Close() // the host has told how it left
	} else if p.ctx.Err() == nil {
		p.out.emit(event.Error{Message: fmt.Sprintf("%s could not join: %v", name, err)})
	}
}

func (p *peer) watch(session *lockstep.Session) {
	ticker := time.NewTicker(p.flags.Watch)
	defer ticker.Stop()
	for {
		select {
		case <-session.Done():
			return
		case <-ticker.C:
			p.out.emit(briefStatus{session.Status()})
		}
	}
}
