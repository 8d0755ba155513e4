package window

import (
	"time"

	"github.com/tickbase/tickbase/lockstep/event"
)

const (
	sampleEvery = 250 * time.Millisecond
	maxSamples  = 120
)

// series holds the latest samples of one figure, oldest first.
type series []float64

func (s *series) add(value float64) { *s = append((*s)[max(len(*s)+1-maxSamples, 0):], value) }

func (s series) last() float64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1]
}

func (s series) peak() (highest float64) {
	for _, value := range s {
		highest = max(highest, value)
	}
	return highest
}

// history is what the plots show. It is kept while they are hidden, so that they open with a past.
type history struct {
	next      time.Time
	roundTrip series
	buffer    series
	costs     map[string]series
}

func (h *history) sample(status event.Status, hosting bool, now time.Time) {
	if now.Before(h.next) || status.Phase == event.Over {
		return
	}
	h.next = now.Add(sampleEvery)
	roundTrip, buffer := status.RoundTrip, status.Buffered
	if hosting { // it has no link of its own, so its worst peer's stands in
		for _, peer := range status.Peers {
			roundTrip, buffer = max(roundTrip, peer.RoundTrip), max(buffer, peer.Behind)
		}
	}
	h.roundTrip.add(float64(roundTrip))
	h.buffer.add(float64(buffer))
	if h.costs == nil {
		h.costs = map[string]series{}
	}
	for _, cost := range status.Systems {
		samples := h.costs[cost.Name]
		samples.add(float64(cost.Time))
		h.costs[cost.Name] = samples
	}
}
