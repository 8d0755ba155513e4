package agones

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/tickbase/tickbase/lockstep/internal/safetext"
)

const (
	portVariable = "AGONES_SDK_HTTP_PORT"
	defaultPort  = "9358"

	// callWithin bounds a call, and the opening of a stream.
	callWithin = 5 * time.Second
	// maxAnswerBytes bounds an answer, and a line of a stream. Kubernetes by default stores no object above 1.5 MiB.
	maxAnswerBytes = 2 << 20
	maxHeaderBytes = 16 << 10
	// maxReasonBytes is how much of a refusal is shown.
	maxReasonBytes = 200
)

var (
	errNoAnswer = errors.New("the sidecar does not answer")
	errRefused  = errors.New("the sidecar refuses")
)

// empty is the body of a call that has no arguments. The sidecar wants {}, and not nothing.
type empty struct{}

// sidecar makes the calls.
type sidecar struct {
	addr   string
	client *http.Client
}

func newSidecar() (*sidecar, error) {
	port := cmp.Or(os.Getenv(portVariable), defaultPort)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, fmt.Errorf("%s is %q, which is not a port such as %s", portVariable, port, defaultPort)
	}
	// No proxy and no redirect, since the invite must not leave the pod by this way.
	client := &http.Client{
		Transport:     &http.Transport{ResponseHeaderTimeout: callWithin, MaxResponseHeaderBytes: maxHeaderBytes},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &sidecar{addr: net.JoinHostPort("localhost", port), client: client}, nil
}

// call sends the body and fills in the answer, both as JSON. Either may be nil.
func (s *sidecar) call(ctx context.Context, method, path string, body, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, callWithin)
	defer cancel()
	stream, err := s.open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer stream.Close()
	text, err := io.ReadAll(io.LimitReader(stream, maxAnswerBytes+1))
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", errNoAnswer, err)
	case len(text) > maxAnswerBytes:
		return fmt.Errorf("the answer to %s %s has more than %d bytes", method, path, maxAnswerBytes)
	case answer == nil:
		return nil
	}
	if err := json.Unmarshal(text, answer); err != nil {
		return fmt.Errorf("the answer to %s %s cannot be read: %w", method, path, err)
	}
	return nil
}

// open returns the body of a good answer.
func (s *sidecar) open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	var text []byte
	if body != nil {
		text, _ = json.Marshal(body) // only ever strings
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+s.addr+path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoAnswer, err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	giveUp := time.AfterFunc(callWithin, func() { _ = response.Body.Close() }) // a stream's context has no limit
	defer giveUp.Stop()
	reason, _ := io.ReadAll(io.LimitReader(response.Body, maxReasonBytes))
	shown := safetext.Text(string(bytes.TrimSpace(reason)))
	return nil, fmt.Errorf("%w %s %s with status %d: %s", errRefused, method, path, response.StatusCode, shown)
}
