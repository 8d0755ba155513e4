package trace

import (
	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// rule is one way to break determinism: why it does, and what to write instead.
type rule struct{ why, instead string }

var (
	mapOrder  = rule{"whose order changes from run to run", "range over slices.Sorted(maps.Keys(m)), or use a slice"}
	clock     = rule{"which depends on this machine's clock", "use ctx.Uptime, ctx.Tick or ctx.Dt"}
	random    = rule{"which gives each peer other numbers", "use ctx.Rand(keys…)"}
	seeded    = rule{"whose seed differs in each process", "use hash/fnv"}
	machine   = rule{"which depends on the machine or the process", "use a constant, or a value from a table or an input"}
	maths     = rule{"whose last bits differ between CPUs", "use package dmath"}
	rareMaths = rule{maths.why, "build it from the functions that package dmath has"}
	normal    = rule{maths.why, "use dmath.Sqrt(-2*dmath.Ln(1-u)) * dmath.Cos(2*dmath.Pi*v), with u and v from ctx.Rand"}
	waiting   = rule{maths.why, "use -dmath.Ln(1-u), with u from ctx.Rand"}
	scheduled = rule{"whose timing differs from run to run", "do the work in order, or use world.ParEach"}
	fused     = rule{"which some CPUs fuse into one rounding", "write float64(x*y) + z, or dmath.MulAdd(x, y, z)"}
	parts     = rule{"in which some CPUs fuse products and sums", "work on the two parts, with float64(x*y) around each product"}
	unbounded = rule{"which differs between CPUs if it is out of range or NaN", "use dmath.Int(x)"}
	outlives  = rule{"which outlives the tick but is in no snapshot", "keep state in a table, and a cache in world.Derive"}
	derived   = rule{"which is kept until its tables change", "change a copy, or the tables"}
	lent      = rule{"which is valid only during its visit", "keep a copy of the value, or the entity's id"}
	parallel  = rule{"which the workers of a parallel loop share", "write to the loop's own arguments, or use e.Later"}
)

// sources are the standard library's sources of nondeterminism.
var sources = []struct {
	names
	rule rule
}{
	{names{pkg: "time", only: "Now Since Until Sleep After AfterFunc Tick NewTimer NewTicker Local"}, clock},
	{names{pkg: "time", receiver: "Time", only: "Local"}, clock},
	{names{pkg: "context", only: "WithTimeout WithTimeoutCause WithDeadline WithDeadlineCause"}, clock},
	{names{pkg: "math/rand", except: "New NewSource NewZipf"}, random},
	{names{pkg: "math/rand/v2", except: "New NewPCG NewChaCha8 NewZipf"}, random},
	{names{pkg: "crypto/rand"}, random},
	{names{pkg: "hash/maphash"}, seeded},
	{names{pkg: "hash/maphash", receiver: "Hash", only: "Sum Sum64 Seed"}, seeded},
	{names{pkg: "maps", only: "Keys Values All"}, mapOrder},
	{names{pkg: "sync", receiver: "Map", only: "Range"}, mapOrder},
	{names{pkg: "reflect", receiver: "Value", only: "MapKeys MapRange"}, mapOrder},
	{names{pkg: "sync", receiver: "WaitGroup", only: "Go"}, scheduled},
	{names{pkg: "reflect", only: "Select"}, scheduled},
	{names{pkg: "os", only: `Args Getenv LookupEnv Environ ExpandEnv Getpid Getppid Getuid Geteuid Getgid Hostname Getwd Executable
		UserHomeDir UserCacheDir UserConfigDir TempDir Open ReadFile ReadDir Stat Lstat Stdin`}, machine},
	{names{pkg: "runtime", only: "NumCPU GOMAXPROCS NumGoroutine ReadMemStats Version"}, machine},
	// The rest of package math is exact. These have a version for each CPU, or products that some CPUs fuse.
	{names{pkg: "math", only: "Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh Exp Log Log2 Log10 Pow Hypot"}, maths},
	{names{pkg: "math", only: "Sincos Exp2 Expm1 Log1p Cbrt Erf Erfc Erfinv Erfcinv Gamma Lgamma J0 J1 Jn Y0 Y1 Yn"}, rareMaths},
	{names{pkg: "math/cmplx", except: "Conj Inf IsInf IsNaN NaN"}, rareMaths},
	{names{pkg: "math/rand", receiver: "Rand", only: "NormFloat64"}, normal},
	{names{pkg: "math/rand/v2", receiver: "Rand", only: "NormFloat64"}, normal},
	{names{pkg: "math/rand", receiver: "Rand", only: "ExpFloat64"}, waiting},
	{names{pkg: "math/rand/v2", receiver: "Rand", only: "ExpFloat64"}, waiting},
}

// finding is a fault at one step of one frame.
type finding struct {
	at   point
	rule rule
	// cause is set if the step only reads a variable, and is the faulty step that made that.
	cause point
	// deed is what the step does, as in "ranges over a map".
	deed string
}

func (t *tracer) blame(p point, broken rule, deed string) {
	fault := finding{at: p, rule: broken, deed: deed}
	if p.frame.scope == nil {
		t.setupFaults[p] = append(t.setupFaults[p], fault)
	} else {
		t.faults = append(t.faults, fault)
	}
}

// judgeStep blames a step that is a fault by its kind.
func (t *tracer) judgeStep(p point) {
	if !t.judging {
		return
	}
	switch p.step.Op {
	case outline.RangeOverMap:
		if orderMatters(p) {
			t.blame(p, mapOrder, "ranges over a map")
		}
	case outline.Go:
		t.blame(p, scheduled, "starts a goroutine")
	case outline.Select:
		t.blame(p, scheduled, "selects among channels")
	case outline.UnboundedConversion:
		t.blame(p, unbounded, "converts an unbounded float to "+p.step.Name)
	case outline.ComplexProduct:
		t.blame(p, parts, "multiplies or divides complex numbers")
	}
}

// orderMatters follows the order of a step's elements up through the functions that only return or yield them.
func orderMatters(p point) bool {
	for p.step.Order == outline.PassedOn && p.frame.caller.frame != nil {
		p = p.frame.caller
	}
	return p.step.Order != outline.Lost
}

// judgeName blames the use of a function or a variable that is among the sources.
func (t *tracer) judgeName(p point, symbol code.Symbol, verb string) {
	if !t.judging {
		return
	}
	for _, source := range sources {
		if source.have(symbol) && (source.rule != mapOrder || orderMatters(p)) {
			t.blame(p, source.rule, verb+" "+symbol.String())
		}
	}
}
