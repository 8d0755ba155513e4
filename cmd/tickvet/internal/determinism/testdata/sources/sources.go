package sources // want package:"outlines"

import (
	secret "crypto/rand"
	"errors"
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"math"
	"math/cmplx"
	old "math/rand"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/tickbase/tickbase/world"
)

func faulty(_ *world.Ctx, x float64, z complex128, a, b chan int) {
	time.Until(time.Time{})      // want `time.Until, which depends on this machine's clock`
	time.NewTimer(1)             // want `time.NewTimer`
	old.Intn(3)                  // want `rand.Intn, .*: use ctx.Rand`
	rand.N(3)                    // want `calls rand.N,`
	secret.Text()                // want `rand.Text`
	_ = secret.Reader            // want `uses rand.Reader`
	maphash.MakeSeed()           // want `maphash.MakeSeed`
	os.Hostname()                // want `os.Hostname`
	runtime.GOMAXPROCS(0)        // want `runtime.GOMAXPROCS`
	math.Sin(x)                  // want `math.Sin, .*: use package dmath`
	strings.Map(upper, "")       // the fault is in upper
	apply(math.Exp, x)           // and here in apply
	cmplx.Abs(z)                 // want `cmplx.Abs`
	_ = z * z                    // want `complex numbers`
	new(sync.Map).Range(nil)     // want `sync.Map.Range`
	reflect.ValueOf(x).MapKeys() // want `reflect.Value.MapKeys`
	new(sync.WaitGroup).Go(nil)  // want `sync.WaitGroup.Go`
	go func() {}()               // want `starts a goroutine, .* world.ParEach`
	select {                     // want `selects among channels`
	case <-a:
	case <-b:
	}
}

func upper(rune) rune                          { return rand.Int32() } // want `rand.Int32`
func apply(f func(float64) float64, x float64) { f(x) }                // want `math.Exp`

var (
	pool    = sync.Pool{New: func() any { return new(strings.Builder) }}
	lock    sync.Mutex
	errLost = errors.New("lost")
)

func sound(_ *world.Ctx, x float64, names []string) error {
	rand.New(rand.NewPCG(1, 2)).IntN(3)
	old.New(old.NewSource(1)).Intn(3)
	_ = math.Sqrt(math.Abs(math.Floor(math.Mod(math.FMA(x, x, x), math.Max(x, math.Round(x))))))
	_ = time.Unix(0, 0).Add(time.Second).UTC()
	fnv.New64().Sum64()
	sort.Strings(names)
	lock.Lock()
	defer lock.Unlock()
	text := pool.Get().(*strings.Builder)
	text.WriteString(fmt.Sprintf("%v", map[int]int{}))
	pool.Put(text)
	return fmt.Errorf("%w", errors.Join(errLost))
}

func notInDmath(_ *world.Ctx, x float64) {
	own := rand.New(rand.NewPCG(1, 2))
	own.NormFloat64() // want `NormFloat64, .*: use dmath.Sqrt.* from ctx.Rand`
	own.ExpFloat64()  // want `ExpFloat64, .*: use -dmath.Ln`
	math.Cbrt(x)      // want `math.Cbrt, .*: build it from`
}
