package checker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tickbase/tickbase/world"
)

// The environment of a fresh process: where its job is, and which check it is for.
const (
	jobVariable  = "TICKBASE_CHECK_JOB"
	callVariable = "TICKBASE_CHECK_CALL"
)

// Process is how to start this program again so that it reaches the same check,
// since a game's Go code cannot be sent anywhere.
type Process struct {
	Args []string
	// Call tells apart the checks that those arguments reach.
	Call string
}

// outcome is what a fresh process hands back.
type outcome struct {
	Found *finding
	Error string
}

// run has a fresh process run a stretch, and returns where it differed, if it did.
func (p Process) run(ctx context.Context, s *stretch) (_ *finding, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tickbase-check-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := writeGob(filepath.Join(dir, "job"), s); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, p.Args...)
	// The race detector would otherwise sleep for a second at each exit.
	cmd.Env = append(os.Environ(), jobVariable+"="+dir, callVariable+"="+p.Call, "GOMAXPROCS=1", "GORACE=atexit_sleep_ms=0")
	output, runErr := cmd.CombinedOutput()
	var result outcome
	if err := readGob(filepath.Join(dir, "outcome"), &result); err != nil {
		//nolint:errorlint // runErr may be nil
		return nil, fmt.Errorf("the fresh process did not reach the check (%v): %.500s", runErr, output)
	}
	if result.Error != "" {
		return nil, errors.New("in a fresh process: " + result.Error)
	}
	return result.Found, nil
}

// Role is what a process has to do with a check.
type Role int

const (
	// Checking is the process that the user started. It goes on to call [Run].
	Checking Role = iota
	// Served is a fresh process that has done its job, and should exit.
	Served
	// Bystander is a fresh process that was started for another check, and should skip this one.
	Bystander
)

// Serve does a fresh process's job, if this is one that was started for this check.
func (p Process) Serve(ctx context.Context, newGame func() world.Game) (role Role, err error) {
	dir := os.Getenv(jobVariable)
	if dir == "" {
		return Checking, nil
	}
	if os.Getenv(callVariable) != p.Call {
		return Bystander, nil
	}
	var s stretch
	if err := readGob(filepath.Join(dir, "job"), &s); err != nil {
		return Served, err
	}
	v := &variant{}
	defer v.close()
	var result outcome
	result.Found, err = v.run(ctx, &s, newGame, func() {})
	if err != nil {
		result.Error = err.Error()
	}
	return Served, writeGob(filepath.Join(dir, "outcome"), &result)
}

func writeGob[T stretch | outcome](path string, value *T) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o600)
}

func readGob[T stretch | outcome](path string, value *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(value)
}
