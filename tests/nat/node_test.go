//go:build linux

package nat_test

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// patience bounds each wait. Only a failing test waits that long.
const patience = 90 * time.Second

var namespacesMade atomic.Int64

// node is one network namespace: a machine, a router or the internet.
type node struct {
	t         *testing.T
	namespace string
	// ip and ip6 are those of its interface "wan", which leads towards the internet. ip6 is zero in a lab without IPv6.
	ip, ip6 netip.Addr
}

func newNode(t *testing.T) *node {
	t.Helper()
	n := &node{t: t, namespace: fmt.Sprint("tickbase-", namespacesMade.Add(1))}
	run(t, "", "ip", "netns", "add", n.namespace)
	t.Cleanup(func() { run(t, "", "ip", "netns", "delete", n.namespace) })
	n.sysctl("net/ipv6/conf/default/accept_dad", "0") // or an address would be of no use for a second
	n.configure("link set lo up")
	return n
}

func run(t *testing.T, input string, line ...string) string {
	t.Helper()
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s\n%s", line, err, input, output)
	}
	return string(output)
}

// wrap makes a command line run in the node.
func (n *node) wrap(line ...string) []string {
	return slices.Concat([]string{"ip", "netns", "exec", n.namespace}, line)
}

// run runs any command in the node, insists that it succeeds, and returns its output.
func (n *node) run(line ...string) string {
	n.t.Helper()
	return run(n.t, "", n.wrap(line...)...)
}

// configure runs lines of ip commands, such as "link set wan down".
func (n *node) configure(format string, args ...any) {
	n.t.Helper()
	run(n.t, fmt.Sprintf(format, args...)+"\n", "ip", "-netns", n.namespace, "-batch", "-")
}

// nft runs a script of nftables.
func (n *node) nft(format string, args ...any) string {
	n.t.Helper()
	return run(n.t, fmt.Sprintf(format, args...)+"\n", n.wrap("nft", "-f", "-")...)
}

func (n *node) sysctl(name, value string) {
	n.t.Helper()
	must(n.t, n.inside(func() error { return os.WriteFile("/proc/sys/"+name, []byte(value), 0) }))
}

// daemon starts a program that stays in the foreground. It is killed by stop, or when the test ends. A failed test shows its output.
func (n *node) daemon(line ...string) (stop func()) {
	n.t.Helper()
	wrapped := n.wrap(line...)
	cmd := exec.Command(wrapped[0], wrapped[1:]...)
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.WaitDelay = time.Second // a child of it may hold the output open
	must(n.t, cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	n.t.Cleanup(func() {
		stop()
		if n.t.Failed() {
			const shownBytes = 4000
			n.t.Logf("%v said:\n%s", line, output.Bytes()[max(output.Len()-shownBytes, 0):])
		}
	})
	return stop
}

// awaitPort waits until a daemon in the node has opened a UDP port.
func (n *node) awaitPort(port int) {
	n.t.Helper()
	eventually(n.t, fmt.Sprint("UDP port ", port, " opens"), func() bool {
		return n.run("ss", "--no-header", "--udp", "--listening", "--numeric", fmt.Sprint("sport = :", port)) != ""
	})
}

// inside calls a function on a thread that is in the node. The sockets that it opens stay there.
func (n *node) inside(work func() error) error {
	namespace, err := os.Open("/run/netns/" + n.namespace)
	if err != nil {
		return err
	}
	defer namespace.Close()
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so that no other goroutine gets this thread
		err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET)
		if err == nil {
			err = work()
		}
		result <- err
	}()
	return <-result
}

// listenUDP opens a socket in the node, until the test ends. Port 0 is any.
func (n *node) listenUDP(port int) (conn *net.UDPConn) {
	n.t.Helper()
	must(n.t, n.inside(func() (err error) {
		conn, err = net.ListenUDP("udp", &net.UDPAddr{Port: port})
		return err
	}))
	n.t.Cleanup(func() { conn.Close() })
	return conn
}

// eventually waits for something that sends no event.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}
