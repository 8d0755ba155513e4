package agones

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/roster"
)

const (
	counterName = "players"
	// allocatedAnnotation changes with each allocation, also of a server that is allocated already.
	allocatedAnnotation = "agones.dev/last-allocated"
)

// headcount keeps the counter at the number of seats in use or held, which is what counts toward the host's limit on players.
type headcount struct {
	agent   *Agent
	session Session

	count sent[int64]
	// refused means that the sidecar has no such counter.
	refused bool
}

func (h *headcount) update(ctx context.Context) error {
	server, updates := h.agent.known.get()
	shown, declared := server.Status.Counters[counterName]
	if updates == 0 || h.refused && !declared {
		return nil
	}
	status := h.session.Status()
	count := int64(roster.Players(status.Peers) + status.HeldSeats)
	if declared {
		count = min(count, shown.Capacity) // the sidecar refuses more, and would go on showing free seats
	}
	if !h.count.isDue(count, shown.Count) {
		return nil
	}
	h.count = sent[int64]{}
	body := map[string]string{"count": strconv.FormatInt(count, 10)}
	err := h.agent.sidecar.call(ctx, http.MethodPatch, "/v1beta1/counters/"+counterName, body, nil)
	if errors.Is(err, errRefused) && !declared {
		h.refused = true
		h.agent.notice("Agones gets no count of players, since this server's spec has no counter %q", counterName)
		return nil
	}
	if err == nil {
		h.count = sent[int64]{value: count, at: time.Now()}
	}
	return err
}

// awaitDisuse says why the session has no more need of this server. It returns "" if the context ends first.
func (a *Agent) awaitDisuse(ctx context.Context, session Session, isOwnBot func(player int) bool) string {
	isPerson := func(peer event.Peer) bool { return peer.Player != 0 && !isOwnBot(peer.Player) }
	neededAt, allocation := time.Now(), ""
	for sleep(ctx, lookEvery) {
		status := session.Status()
		if !status.Hosting && status.Phase == event.Playing {
			return "a player hosts the session now"
		}
		server, _ := a.known.get()
		latest := server.Meta.Annotations[allocatedAnnotation]
		if server.Status.State != allocated || latest != allocation || slices.ContainsFunc(status.Peers, isPerson) {
			neededAt, allocation = time.Now(), latest
		}
		if status.Failure != "" && server.Status.State != allocated {
			return "the game has failed before it was allocated"
		}
		if limit := a.cfg.EmptyTimeout; limit > 0 && time.Since(neededAt) >= limit {
			return fmt.Sprintf("no player has been here for %v", limit)
		}
	}
	return ""
}
