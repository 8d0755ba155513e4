package printer

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickbase/tickbase/internal/testkit"
)

const (
	lineBytes = 1 << 20
	linesHeld = maxQueuedBytes / lineBytes
)

var longLine = append(bytes.Repeat([]byte("x"), lineBytes-1), '\n')

// reader takes a write once it is open, and after a delay. It keeps all but the bulk of long lines.
type reader struct {
	open  chan struct{}
	delay time.Duration
	got   strings.Builder
}

func (r *reader) Write(p []byte) (int, error) {
	<-r.open
	time.Sleep(r.delay)
	if p[0] != 'x' {
		r.got.Write(p)
	} else if p[len(p)-1] == '\n' {
		r.got.WriteString("x\n")
	}
	return len(p), nil
}

func queueFor(to io.Writer, hurry <-chan struct{}) *queue {
	return newQueue(hurry, func(count int) text { return words(to, fmt.Sprint("lost ", count)) })
}

func addLongLines(q *queue, to io.Writer, count int) {
	for range count {
		q.add(text{to: to, lines: longLine})
	}
}

func TestASlowReaderLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &reader{open: make(chan struct{}), delay: stalledAfter / 2}
		close(r.open)
		q := queueFor(r, nil)
		addLongLines(q, r, 2*linesHeld)
		q.flush(nil)
		testkit.Equal(t, "output", r.got.String(), strings.Repeat("x\n", 2*linesHeld))
	})
}

func TestOutputThatIsNeverReadIsBoundedAndItsLossIsTold(t *testing.T) {
	for name, last := range map[string][]string{"when the reader returns": nil, "before the last line": {"ended\n"}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := &reader{open: make(chan struct{})}
				q := queueFor(r, nil)
				start := time.Now()
				addLongLines(q, r, linesHeld+1000)
				testkit.Equal(t, "time spent waiting", time.Since(start), stalledAfter)
				for _, line := range last {
					q.addLast(text{to: r, lines: []byte(line)})
				}
				close(r.open)
				q.flush(nil)
				testkit.Equal(t, "output", r.got.String(), strings.Repeat("x\n", linesHeld)+"lost 1000\n"+strings.Join(last, ""))
			})
		})
	}
}

func TestInAHurryNobodyWaitsForASlowReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &reader{open: make(chan struct{}), delay: stalledAfter / 2}
		close(r.open)
		p := New("host", false)
		p.output = queueFor(r, p.hurry)
		start := time.Now()
		time.AfterFunc(time.Minute, p.Hurry)
		addLongLines(p.output, r, 2*linesHeld)
		p.Flush()
		testkit.Equal(t, "time until the end", time.Since(start), time.Minute+hurriedFlush)
		p.output.flush(nil)
	})
}
