package printer

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tickbase/tickbase/lockstep/event"
	"github.com/tickbase/tickbase/lockstep/internal/checker"
	"github.com/tickbase/tickbase/lockstep/internal/diff"
)

// describe words an event for people.
func describe(e event.Event) []string {
	line := func(format string, args ...any) []string { return []string{fmt.Sprintf(format, args...)} }
	switch e := e.(type) {
	case Listening:
		return withMetrics(e.Metrics, "listening on "+e.Addr+"; to join, run client with this invite:", "  "+e.Invite)
	case event.Found:
		return describeFound(e)
	case RelayListening:
		return withMetrics(e.Metrics, "relaying on "+e.Addr+"; hosts name it with --relay")
	case RelayUsage:
		return line("%v", e)
	case event.Loading:
		what := "the world"
		if e.Assets {
			what = "pictures and sounds"
		}
		return line("loading %s: %d%% of %.1f MB", what, 100*e.Bytes/max(e.Total, 1), float64(e.Total)/1e6)
	case event.Resuming:
		return line("resuming: at tick %d, on the way from %d to %d", e.Tick, e.First, e.Last)
	case event.Saving:
		return line("saving in %s; to go on from there later, give that folder to --state", e.Dir)
	case event.Ready:
		if e.Player == 0 {
			return line("ready at tick %d, hash %s", e.Tick, e.Hash)
		}
		return line("ready at tick %d, hash %s, as player %d", e.Tick, e.Hash, e.Player)
	case event.Joined:
		return line("tick %d: %s joined as player %d", e.Tick, e.Name, e.Player)
	case event.Left:
		return line("tick %d: %s left (%s)", e.Tick, e.Name, e.Reason)
	case event.Paused:
		return line("tick %d: paused by %s, hash %s", e.Tick, e.By, e.Hash)
	case event.Resumed:
		return line("tick %d: resumed by %s", e.Tick, e.By)
	case event.Speed:
		return line("tick %d: speed %vx, set by %s", e.Tick, e.Speed, e.By)
	case event.Applied:
		if e.Release {
			return line("tick %d: released %s", e.Tick, e.Action)
		}
		return line("tick %d: applied %s", e.Tick, e.Action)
	case event.Rejected:
		return line("rejected %s: %s", e.Action, e.Message)
	case event.Desync:
		return describeDesync(e)
	case event.Resynced:
		return line("tick %d: back in step, hash %s", e.Tick, e.Hash)
	case event.Reloaded:
		return line("tick %d: reloaded, version %d, hash %s", e.Tick, e.Version, e.Hash)
	case event.Print:
		return line("tick %d: %s", e.Tick, strings.TrimPrefix(e.System+": "+e.Text, ": "))
	case event.Reconnected:
		return line("tick %d: connected again", e.Tick)
	case event.HostChanged:
		return line("tick %d: %s is the host now", e.Tick, e.Name)
	case event.Notice:
		return line("%s", e.Message)
	case event.Error:
		return line("error: %s", e.Message)
	case event.Ended:
		return line("ended at tick %d, hash %s", e.Tick, e.Hash)
	case Saved:
		return line("saved tick %d in %s", e.Tick, e.File)
	case BriefStatus:
		return line("%s, %d peers", describeClock(e.Status), len(e.Peers))
	case event.Status:
		lines := []string{describeClock(e), "  " + describeHost(e)}
		for _, way := range e.Ways {
			lines = append(lines, "  "+way.Message)
		}
		return append(lines, describePeers(e.Peers)...)
	case Rows:
		return describeRows(e)
	case checker.Timings:
		table, notes := e.Table()
		return append(align(table), notes...)
	case interface{ Lines() []string }:
		return e.Lines()
	}
	return line("%s", e.Kind())
}

func withMetrics(addr string, lines ...string) []string {
	if addr == "" {
		return lines
	}
	return append(lines, "metrics at http://"+addr+"/metrics")
}

func describeFound(e event.Found) []string {
	players := fmt.Sprint(e.Players, " players")
	if e.Players == 1 {
		players = "1 player"
	}
	how := "  to join, ask its host for the invite"
	if e.Open {
		how = "  open; to join, run client with " + e.Addr
	}
	return []string{fmt.Sprintf("%s, hosted by %s at %s, %s", e.Game, e.Name, e.Addr, players), how}
}

func describeDesync(e event.Desync) []string {
	lines := []string{fmt.Sprintf("tick %d: DESYNC between the host and %s", e.Tick, e.Name)}
	lines = append(lines, checker.DifferenceLines(e.Difference, "the host", e.Name)...)
	if e.Note != "" {
		lines = append(lines, "  "+e.Note)
	}
	if e.File != "" {
		lines = append(lines, "  both worlds are in "+e.File)
	}
	return lines
}

func describeClock(s event.Status) string {
	text := fmt.Sprintf("tick %d, hash %s, ", s.Tick, s.Hash)
	switch {
	case s.Awaited > 0:
		text += fmt.Sprintf("waiting until %d have joined", s.Awaited)
	case s.Paused:
		text += fmt.Sprintf("paused by %s, speed %vx", s.PausedBy, s.Speed)
	default:
		text += fmt.Sprintf("speed %vx, actual %.1fx", s.Speed, s.ActualSpeed)
	}
	if s.LimitedBy != "" {
		text += ", limited by " + s.LimitedBy
	}
	if s.Route != "" {
		text += ", " + string(s.Route)
	}
	if s.Prediction.Reach > 0 || s.Prediction.Shortened {
		text += fmt.Sprintf(", predicting with a reach of %d and an error of %.1f", s.Prediction.Reach, s.Prediction.Error)
	}
	if s.Prediction.Shortened {
		text += " (shortened)"
	}
	if s.FairDelay > 0 {
		text += fmt.Sprintf(", own inputs wait %v", s.FairDelay.Round(time.Millisecond))
	}
	if s.HostSilent {
		text += ", the host is silent"
	}
	if s.HostBusy {
		text += ", the host is busy"
	}
	if s.Phase != event.Playing {
		text += ", " + string(s.Phase)
	}
	if s.CanTakeOver {
		text += `, "takeover" goes on without the host`
	}
	return text
}

func describeHost(s event.Status) string {
	text := "hosted by " + s.Host
	if s.Hosting {
		text += " (this peer)"
	}
	switch {
	case len(s.Successors) > 0:
		text += "; next in line: " + strings.Join(s.Successors, ", ")
	case s.Succession:
		text += "; no player could take over"
	}
	return text
}

func describePeers(peers []event.Peer) []string {
	if len(peers) == 0 {
		return nil
	}
	table := [][]string{{"", "peer", "player", "round trip", "loss", "behind", "verified", ""}}
	for _, p := range peers {
		seat := fmt.Sprint(p.Player)
		if p.Player == 0 {
			seat = "spectator"
		}
		var state string
		switch {
		case p.Silent:
			state = "silent"
		case p.Loading:
			state = "loading"
		case p.Relayed:
			state = "relayed"
		}
		roundTrip := p.RoundTrip.Round(100 * time.Microsecond).String()
		loss := fmt.Sprintf("%.0f%%", 100*p.Loss)
		table = append(table, []string{"", p.Name, seat, roundTrip, loss, fmt.Sprint(p.Behind), fmt.Sprint(p.Verified), state})
	}
	return align(table)
}

func describeRows(r Rows) []string {
	table := [][]string{r.Columns}
	for _, row := range r.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			if text, isText := value.(string); isText {
				cells[i] = text
			} else {
				cells[i] = diff.Literal(value)
			}
		}
		table = append(table, cells)
	}
	count := fmt.Sprint(len(r.Rows), " rows")
	if len(r.Rows) == 1 {
		count = "1 row"
	}
	return append(align(table), fmt.Sprintf("(%s at tick %d)", count, r.Tick))
}

// align pads cells into columns. A very wide cell is not cut, and widens only its own row.
func align(table [][]string) []string {
	const maxWidth, gap = 60, 2
	widths := make([]int, len(table[0]))
	for _, row := range table {
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cell), maxWidth))
		}
	}
	lines := make([]string, len(table))
	for n, row := range table {
		var line strings.Builder
		for i, cell := range row {
			fmt.Fprintf(&line, "%-*s%*s", widths[i], cell, gap, "")
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
