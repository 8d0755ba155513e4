package command

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tickbase/tickbase/lockstep"
	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/command/console"
	"github.com/tickbase/tickbase/lockstep/internal/command/printer"
	"github.com/tickbase/tickbase/lockstep/internal/command/shell"
)

const lookForHangEvery = time.Second

// Peer runs one session, with its console and its bots.
type Peer struct {
	// Options, and Watch, which is how often to print the status, may be changed until the peer starts.
	Options lockstep.Options
	Watch   time.Duration

	out      *printer.Printer
	debug    bool
	bots     int
	reloader reloader
	// botSeats holds the player of each bot that has joined.
	botSeats    sync.Map
	series      *series
	metricsAddr string
	// beside are run once the session has started, each on a goroutine of its own. Stop waits for them.
	beside []func(*lockstep.Session)
	// atEnd, if set, is run once the session has ended, before its last lines are printed.
	atEnd func()
	// open hosts or joins.
	open func(context.Context, lockstep.Options) (*lockstep.Session, error)

	ctx        context.Context
	quit       context.CancelFunc
	background sync.WaitGroup
}

func (in *Invocation) newPeer(flags PeerFlags, opts lockstep.Options) *Peer {
	p := &Peer{Options: opts, Watch: flags.Watch, out: in.Out, debug: flags.Debug, reloader: reloader{in: in}, series: in.series}
	if p.series != nil {
		p.ctx, p.quit = context.WithCancel(p.series.ctx)
	} else {
		p.ctx, p.quit = in.UntilSignal()
	}
	return p
}

// Context ends on a signal, or on the console's quit.
func (p *Peer) Context() context.Context { return p.ctx }

// Start hosts or joins. Each event is printed, and then passed to onEvent.
// The caller closes the session, and then calls Stop.
func (p *Peer) Start(ctx context.Context, onEvent func(event.Event)) (*lockstep.Session, error) {
	listening := make(chan struct{})
	inviteIsOut := sync.OnceFunc(func() { close(listening) }) // a host tells of its invite again whenever that changes
	opts := p.Options
	opts.OnEvent = func(e event.Event) {
		if news, ok := e.(event.Listening); ok {
			p.out.Emit(printer.Listening{Listening: news, Metrics: p.metricsAddr})
			inviteIsOut()
		} else {
			p.out.Emit(e)
		}
		onEvent(e)
	}
	session, err := p.open(ctx, opts)
	if err != nil {
		return nil, err
	}
	if session.Invite() != "" {
		// Wait even with no bots, so that the console does not start before the invite is out.
		<-listening
		for i := range p.bots {
			p.background.Go(func() { p.runBot(session, i+1) })
		}
	}
	for _, work := range p.beside {
		p.background.Go(func() { work(session) })
	}
	if p.Watch > 0 {
		p.background.Go(func() { p.printStatuses(session) })
	}
	p.reloader.tell = onEvent
	if p.reloader.watcher != nil {
		p.background.Go(func() { p.reloader.keepReloading(p.ctx, session) })
	}
	p.startConsole(session)
	return session, nil
}

func (p *Peer) startConsole(session *lockstep.Session) {
	reload := func(ctx context.Context, path string) error { return p.reloader.load(ctx, session, path, false) }
	commands := &console.Console{Session: session, Out: p.out, Debug: p.debug, Reload: reload, Quit: p.quit}
	if p.series != nil {
		commands.Quit = p.series.quit
		p.series.console.Store(commands)
		return
	}
	p.background.Go(func() {
		// The last lines are printed when the session ends, since a window may stay open long after.
		err := session.Wait(context.Background())
		if p.atEnd != nil {
			p.atEnd()
		}
		commands.WhenIdle(func() { p.out.Finish(adviseOnLimits(err)) })
	})
	go commands.Run(p.ctx, shell.Input()) // never waited for: a read of standard input cannot be cancelled
}

// Stop ends the bots and waits until the last lines are printed.
func (p *Peer) Stop() {
	p.quit()
	p.background.Wait()
}

// RunInTerminal runs the session to its end, with no window.
func (p *Peer) RunInTerminal() error {
	shell.ShowConsole()
	session, err := p.Start(p.ctx, func(event.Event) {})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	if err != nil {
		return err
	}
	closed := make(chan error, 1)
	go func() {
		select {
		case <-p.ctx.Done():
		case <-session.Done():
		}
		closed <- session.Close()
	}()
	for look := time.Tick(lookForHangEvery); ; {
		select {
		case err := <-closed:
			p.Stop()
			return err
		case <-look:
			// A hung session cannot be closed. With a state folder, the next start goes on from its last tick.
			if (p.ctx.Err() != nil || p.Options.State != "") && session.Status().Hung {
				return errHung
			}
		}
	}
}

func (p *Peer) printStatuses(session *lockstep.Session) {
	ticker := time.NewTicker(p.Watch)
	defer ticker.Stop()
	for {
		select {
		case <-session.Done():
			return
		case <-ticker.C:
			p.out.Emit(printer.BriefStatus{Status: session.Status()})
		}
	}
}
