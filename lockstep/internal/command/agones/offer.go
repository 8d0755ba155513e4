package agones

import (
	"context"
	"net/http"
	"time"
)

const (
	inviteKey = "invite"
	// inviteAnnotation is that key as the GameServer shows it.
	inviteAnnotation = "agones.dev/sdk-" + inviteKey

	// The sidecar answers a call at once and changes the GameServer later, perhaps in another order, or never if it restarts.
	// showWithin is how long Ready waits for the invite to show, and resendAfter how soon a change that does not show is sent again.
	showWithin  = 5 * time.Second
	resendAfter = 10 * time.Second
)

// sent is the last value that the sidecar took. It is zero after a failure, when that is not known.
type sent[T comparable] struct {
	value T
	at    time.Time
}

// isDue reports whether to send a value, given what the GameServer shows.
func (s sent[T]) isDue(value, shown T) bool {
	return s.at.IsZero() || value != s.value || value != shown && time.Since(s.at) >= resendAfter
}

// offer puts the server in the pool: first its public address, then its invite, and only then Ready.
type offer struct {
	agent   *Agent
	session Session

	toldOfWait bool
	addr       string
	invite     sent[string]
	// asked means that Ready was sent, and askedAt is when the sidecar last took it.
	asked   bool
	askedAt time.Time
	// done means that Ready must never be sent again.
	done bool
}

func (o *offer) update(ctx context.Context) error {
	server, updates := o.agent.known.get()
	if updates == 0 || o.session.Invite() == "" {
		return nil
	}
	if err := o.move(ctx, server); err != nil || o.addr == "" {
		return err
	}
	invite, shown := o.session.Invite(), server.Meta.Annotations[inviteAnnotation]
	if o.invite.isDue(invite, shown) {
		o.invite = sent[string]{}
		body := map[string]string{"key": inviteKey, "value": invite}
		if err := o.agent.sidecar.call(ctx, http.MethodPut, "/metadata/annotation", body, nil); err != nil {
			return err
		}
		o.invite = sent[string]{value: invite, at: time.Now()}
	}
	if shown != invite && time.Since(o.invite.at) < showWithin {
		return nil
	}
	return o.askForReady(ctx)
}

// move gives the session its public address, once there is one.
func (o *offer) move(ctx context.Context, server gameServer) error {
	addr := server.publicAddr(o.agent.cfg.PublicAddr)
	if addr == "" && !o.toldOfWait {
		o.toldOfWait = true
		o.agent.notice("waiting for Agones to give this server an address and a port; its spec must list one in ports")
	}
	if addr == "" || addr == o.addr {
		return nil
	}
	if err := o.session.SetPublicAddr(ctx, addr); err != nil {
		return err
	}
	o.addr = addr
	return nil
}

// askForReady looks first, since Ready would put a match that is under way back in the pool.
// The container may have restarted, or an earlier try may have worked though it got no answer.
func (o *offer) askForReady(ctx context.Context) error {
	if o.done || time.Since(o.askedAt) < resendAfter {
		return nil
	}
	server, err := o.agent.fetch(ctx)
	if err != nil {
		return err
	}
	now := server.Status.State
	isTaken := now == allocated || now == reserved || now == unhealthy || now == shutDown
	if isTaken || o.asked && (now == ready || now == readyRequested) {
		o.done = true
		return nil
	}
	o.asked = true
	if err := o.agent.sidecar.call(ctx, http.MethodPost, "/ready", empty{}, nil); err != nil {
		return err
	}
	o.askedAt = time.Now()
	return nil
}
