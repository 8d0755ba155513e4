// Package testkit holds what the tests of every package share.
package testkit

import (
	"flag"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

// Main runs a package's tests with seeded properties, and fails on a leaked
// goroutine. Pass -rapid.seed=0 for a random seed.
func Main(m goleak.TestingM) {
	if seed := flag.Lookup("rapid.seed"); seed != nil {
		_ = seed.Value.Set("1")
		_ = flag.Set("rapid.nofailfile", "true")
	}
	// The fuzzer listens for signals and never stops.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.NotifyContext.func1"))
}

// Long leaves a test out of "make test", which must be quick. "make race" runs it.
func Long(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip(`too long for -short: run by "make race"`)
	}
}

// ShortenTo gives a flag a smaller default under -short. Call it from TestMain.
func ShortenTo(name, value string) {
	flag.Parse()
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	if !testing.Short() || given {
		return
	}
	if err := flag.Set(name, value); err != nil {
		panic(err)
	}
}

// T is the part of testing.TB that property tests have too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

var _ T = testing.TB(nil)

// Must stops the test on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Equal stops the test unless got is want.
func Equal[V comparable](t T, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// ErrorHas stops the test unless the error's text holds every part.
func ErrorHas(t T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
		return
	}
	Has(t, err.Error(), parts...)
}

// Has stops the test unless the text holds every part.
func Has(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q lacks %q", text, part)
		}
	}
}
