package testkit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"regexp"
	"strings"
	"time"
)

// annotationKey is Kubernetes's rule for a name, less the room that the prefix takes.
var annotationKey = regexp.MustCompile(`^[A-Za-z0-9]([-_.A-Za-z0-9]{0,57}[A-Za-z0-9])?$`)

// errNoCounter is no mistake of the caller's, since a spec need not declare any.
var errNoCounter = errors.New("counter not found")

func drain(r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }

// ServeHTTP is the REST API.
func (s *Sidecar) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var fault http.HandlerFunc
	s.Change(func(now *SidecarState) {
		now.Calls[r.URL.Path]++
		fault = now.Faults[r.URL.Path]
		if fault == nil {
			fault = now.Faults[""]
		}
	})
	if fault == nil {
		fault = s.Answer
	}
	fault(w, r)
}

// Answer is the sidecar with no fault. A fault may call it.
func (s *Sidecar) Answer(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	w.Header().Set("Content-Type", "application/json")
	var answer any = struct{}{}
	status := http.StatusBadRequest
	counter, isCounter := strings.CutPrefix(r.URL.Path, "/v1beta1/counters/")
	switch call := r.Method + " " + r.URL.Path; {
	case r.Method != http.MethodGet && r.Header.Get("Content-Type") != "application/json":
		err = errors.New("the body is not marked as JSON")
	case call == "GET /watch/gameserver":
		s.stream(w, r)
		return
	case call == "GET /gameserver":
		now, version, _ := s.look()
		answer = now.asJSON(version)
	case call == "POST /health", call == "POST /ready", call == "POST /shutdown":
		err = s.signal(r.URL.Path, body)
	case call == "PUT /metadata/annotation":
		err = s.annotate(body)
	case r.Method == http.MethodPatch && isCounter:
		status = http.StatusInternalServerError // its errors have no code of gRPC's
		answer, err = s.count(counter, body)
	default:
		status, err = http.StatusNotFound, errors.New("no such call")
	}
	if err != nil {
		if !errors.Is(err, errNoCounter) {
			s.t.Errorf("the sidecar refuses %s %s %s: %v", r.Method, r.URL.Path, body, err)
		}
		w.WriteHeader(status)
		answer = map[string]any{"code": 2, "message": err.Error(), "details": []any{}}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// stream sends the server as it is, and then each change.
func (s *Sidecar) stream(w http.ResponseWriter, r *http.Request) {
	var last *GameServer
	for {
		now, version, changed := s.look()
		if last == nil || !now.MuteStreams && !reflect.DeepEqual(*last, now.GameServer) {
			last = &now.GameServer
			_ = json.NewEncoder(w).Encode(map[string]any{"result": now.asJSON(version)})
			_ = http.NewResponseController(w).Flush()
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

// signal takes a call that has no arguments. As in Agones, Ready puts an allocated server back in the pool.
func (s *Sidecar) signal(path string, body []byte) error {
	if string(body) != "{}" {
		return errors.New("the body must be {}")
	}
	s.Change(func(now *SidecarState) {
		switch {
		case path == "/health":
			s.lastPing, s.failures = time.Now(), 0
		case now.State == "Unhealthy" || now.State == "Shutdown":
		case path == "/ready":
			now.State, now.InviteAtReady = "Ready", now.Invite()
		default:
			now.State = "Shutdown"
		}
	})
	return nil
}

func (s *Sidecar) annotate(body []byte) error {
	var pair struct{ Key, Value string }
	if err := decodeStrictly(body, &pair); err != nil {
		return err
	}
	if !annotationKey.MatchString(pair.Key) {
		return fmt.Errorf("invalid annotation key %q", pair.Key)
	}
	timer := time.AfterFunc(s.Now().AnnotationLag, func() {
		s.Change(func(now *SidecarState) { now.Annotations[sdkPrefix+pair.Key] = pair.Value })
	})
	s.t.Cleanup(func() { timer.Stop() })
	return nil
}

func (s *Sidecar) count(name string, body []byte) (counter Counter, err error) {
	var update struct {
		Count *int64 `json:"count,string"`
	}
	if err := decodeStrictly(body, &update); err != nil {
		return counter, err
	}
	s.Change(func(now *SidecarState) {
		var declared bool
		counter, declared = now.Counters[name]
		switch {
		case update.Count == nil:
			err = errors.New("no count")
		case !declared:
			err = fmt.Errorf("%w: %s", errNoCounter, name)
		case *update.Count < 0 || *update.Count > counter.Capacity:
			err = fmt.Errorf("the count is not within 0 and %d", counter.Capacity)
		default:
			counter.Count = *update.Count
			now.Counters[name] = counter
		}
	})
	return counter, err
}
