package agones

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// pollEvery is how soon a change is seen that the stream has missed, as it does just after its first line.
const pollEvery = 5 * time.Second

// gamePortNames are the names that mark the game's port among several, best first.
var gamePortNames = []string{"game", "default"}

type state string

const (
	readyRequested state = "RequestReady"
	ready          state = "Ready"
	allocated      state = "Allocated"
	reserved       state = "Reserved"
	unhealthy      state = "Unhealthy"
	shutDown       state = "Shutdown"
)

// gameServer is the part of Agones's GameServer that a host reads. It is zero until the sidecar has answered.
type gameServer struct {
	Meta struct {
		Annotations map[string]string `json:"annotations"`
	} `json:"object_meta"`
	Status struct {
		State    state              `json:"state"`
		Address  string             `json:"address"`
		Ports    []port             `json:"ports"`
		Counters map[string]counter `json:"counters"`
	} `json:"status"`
}

type port struct {
	Name string `json:"name"`
	Port uint16 `json:"port"`
}

type counter struct {
	Count    int64 `json:"count,string"`
	Capacity int64 `json:"capacity,string"`
}

// publicAddr is empty until the pod has been scheduled. What the user gave goes before what Agones says.
func (g gameServer) publicAddr(given string) string {
	if _, _, err := net.SplitHostPort(given); err == nil {
		return given
	}
	host, number := cmp.Or(strings.Trim(given, "[]"), g.Status.Address), g.gamePort()
	if host == "" || number == 0 {
		return ""
	}
	return net.JoinHostPort(host, strconv.Itoa(int(number)))
}

// gamePort goes by names, since the sidecar tells neither a port's protocol nor where it leads.
func (g gameServer) gamePort() uint16 {
	ports := g.Status.Ports
	for _, name := range gamePortNames {
		if i := slices.IndexFunc(ports, func(p port) bool { return p.Name == name }); i >= 0 {
			return ports[i].Port
		}
	}
	if len(ports) == 0 {
		return 0
	}
	return ports[0].Port
}

// knownServer is the last that was heard of the GameServer.
type knownServer struct {
	mu     sync.Mutex
	server gameServer
	// updates is 0 until the sidecar has answered.
	updates int
}

func (k *knownServer) get() (server gameServer, updates int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.server, k.updates
}

func (k *knownServer) set(server gameServer) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.server = server
	k.updates++
}

// setUnlessOvertaken drops an answer if other news has come since it was asked for.
func (k *knownServer) setUnlessOvertaken(server gameServer, updatesBefore int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.updates == updatesBefore {
		k.server = server
		k.updates++
	}
}

// fetch asks for the GameServer as it is now.
func (a *Agent) fetch(ctx context.Context) (gameServer, error) {
	_, updates := a.known.get()
	var server gameServer
	if err := a.sidecar.call(ctx, http.MethodGet, "/gameserver", nil, &server); err != nil {
		return gameServer{}, err
	}
	a.known.setUnlessOvertaken(server, updates)
	return server, nil
}

func (a *Agent) poll(ctx context.Context) error {
	_, err := a.fetch(ctx)
	return err
}

// watch follows the stream of changes until it ends. That alone is no trouble: the next try shows whether the sidecar has gone.
func (a *Agent) watch(ctx context.Context) error {
	stream, err := a.sidecar.open(ctx, http.MethodGet, "/watch/gameserver", nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxAnswerBytes)
	for lines.Scan() {
		var line struct {
			Result *gameServer `json:"result"`
		}
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			return fmt.Errorf("a line of /watch/gameserver cannot be read: %w", err)
		}
		if line.Result == nil { // a stream ends with a line that holds an error
			return nil
		}
		a.known.set(*line.Result)
		a.troubles.note(watching, nil)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a line of /watch/gameserver has more than %d bytes", maxAnswerBytes)
	}
	return nil
}
