//go:build linux

// Package nat_test runs the real programs behind Linux NATs, in network namespaces. It takes root, and -nat.
//
// The tests run in a second copy of this program, which has a network, mounts and process ids of its own.
// So nothing in them can reach the outside, and however they end, the kernel removes their namespaces and daemons.
package nat_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tickbase/tickbase/internal/testkit"
	"github.com/tickbase/tickbase/tests/internal/harness"
)

var (
	enabled = flag.Bool("nat", false, "run the tests that need root and network namespaces")
	asRoot  = flag.String("as-root", "", "a command such as sudo, through which -nat becomes root")
	built   = flag.String("built", "", "set for the second copy: the folder of the built programs")

	must     = testkit.Must
	programs harness.Programs
)

// tools gives the Debian package of each program that the tests run.
var tools = map[string]string{
	"unshare":      "util-linux",
	"ip":           "iproute2",
	"nft":          "nftables",
	"turnserver":   "coturn",
	"miniupnpd":    "miniupnpd-nftables",
	"avahi-daemon": "avahi-daemon",
	"avahi-browse": "avahi-utils",
	"dbus-daemon":  "dbus",
}

func TestMain(m *testing.M) {
	flag.Parse()
	var err error
	switch {
	case !*enabled:
		testkit.Main(m) // each test skips
	case *built == "":
		err = runSecondCopy()
	default:
		err = prepareSecondCopy()
		if err == nil {
			testkit.Main(m)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "the NAT tests:", err)
		os.Exit(1)
	}
}

// findTools also looks where Debian keeps root's programs.
func findTools() error {
	if err := os.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin:/sbin"); err != nil {
		return err
	}
	var missing []string
	for tool, debianPackage := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			missing = append(missing, debianPackage)
		}
	}
	if len(missing) > 0 {
		slices.Sort(missing)
		return fmt.Errorf("programs are missing: on Debian, install %s", strings.Join(missing, " "))
	}
	return nil
}

func runSecondCopy() error {
	if os.Geteuid() != 0 && *asRoot == "" {
		return errors.New("network namespaces need root: run make nat AS_ROOT=sudo")
	}
	if err := findTools(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "tickbase-bin-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := harness.Go(nil, "build", "-o", dir, "./cmd/..."); err != nil {
		return err
	}
	unshare := []string{"unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"}
	line := slices.Concat(strings.Fields(*asRoot), unshare, os.Args, []string{"-built", dir})
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	runtime.LockOSThread() // that signal comes when the starting thread ends
	return cmd.Run()
}

// prepareSecondCopy gives it an empty /run, which holds the names of its namespaces and the sockets of its daemons.
func prepareSecondCopy() error {
	if os.Getpid() != 1 {
		return errors.New("-built is only for the copy that -nat starts")
	}
	programs.Dir = *built
	return errors.Join(findTools(), syscall.Mount("tmpfs", "/run", "tmpfs", 0, "mode=755"), hideConsole())
}

// hideConsole keeps the daemons' logs off the machine's console, where miniupnpd writes each line if it finds no system log.
// On a virtual machine that is a serial port, and a router that waits for it answers nothing.
func hideConsole() error {
	err := syscall.Mount(os.DevNull, "/dev/console", "", syscall.MS_BIND, "")
	if errors.Is(err, os.ErrNotExist) {
		return nil // as in a container
	}
	return err
}
