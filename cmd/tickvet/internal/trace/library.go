package trace

import (
	"slices"
	"strings"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
	"github.com/tickbase/tickbase/cmd/tickvet/internal/outline"
)

// names selects some functions of a package, or some methods of one of its types. The lists are words.
type names struct {
	pkg, receiver string
	// only lists them. Without it, they are all but those in except.
	only, except string
}

func (n names) have(symbol code.Symbol) bool {
	if symbol.Package != n.pkg || symbol.Receiver != n.receiver {
		return false
	}
	if n.only != "" {
		return slices.Contains(strings.Fields(n.only), symbol.Name)
	}
	return !slices.Contains(strings.Fields(n.except), symbol.Name)
}

func anyHas(list []names, symbol code.Symbol) bool {
	return slices.ContainsFunc(list, func(n names) bool { return n.have(symbol) })
}

// writers change what their receiver or first argument points to. Locks and pools are left out: they hold no game's state.
var writers = []names{
	{pkg: "slices", only: "Sort SortFunc SortStableFunc Reverse Insert Delete DeleteFunc Replace Compact CompactFunc AppendSeq"},
	{pkg: "sort", only: "Ints Strings Float64s"},
	{pkg: "sort", receiver: "IntSlice", only: "Sort Swap"},
	{pkg: "sort", receiver: "StringSlice", only: "Sort Swap"},
	{pkg: "sort", receiver: "Float64Slice", only: "Sort Swap"},
	{pkg: "maps", only: "Copy DeleteFunc Insert"},
	{pkg: "strings", receiver: "Builder", except: "String Len Cap"},
	{pkg: "bytes", receiver: "Buffer", except: "String Len Cap Bytes Available AvailableBuffer Peek"},
	{pkg: "container/list", receiver: "List", except: "Len Front Back"},
	{pkg: "math/big", receiver: "Int", only: "Set SetInt64 SetUint64 SetBit SetBytes SetString Add Sub Mul Quo Rem Div Mod Neg Exp Lsh Rsh"},
	{pkg: "math/rand", receiver: "Rand"},
	{pkg: "math/rand", receiver: "Zipf"},
	{pkg: "math/rand/v2", receiver: "Rand"},
	{pkg: "math/rand/v2", receiver: "Zipf"},
	{pkg: "math/rand/v2", receiver: "PCG", except: "MarshalBinary AppendBinary"},
	{pkg: "math/rand/v2", receiver: "ChaCha8", except: "MarshalBinary AppendBinary"},
	{pkg: "sync", receiver: "Map", except: "Load Range"},
	{pkg: "sync/atomic", except: "LoadInt32 LoadInt64 LoadUint32 LoadUint64 LoadUintptr LoadPointer"},
}

// boxWriters change what their first argument points to, which they take as an interface.
var boxWriters = []names{{pkg: "sort", only: "Slice SliceStable"}}

// shallowCopiers return a new slice, map or iterator with the elements of their first argument.
var shallowCopiers = []names{
	{pkg: "slices", only: "Clone Clip Repeat All Backward Values Collect SortedFunc SortedStableFunc"},
	{pkg: "maps", only: "Clone All Values Collect"},
}

// pickers return an element of their first argument.
var pickers = []names{{pkg: "slices", only: "MinFunc MaxFunc"}, {pkg: "cmp", only: "Or"}}

func writesFirstArgument(callee code.Symbol) bool {
	return anyHas(writers, callee) || callee.Package == "sync/atomic" && callee.Receiver != "" && callee.Name != "Load"
}

// libraryCall stands for a function with no outline. The standard library and Tickbase are known by name, and never read.
func (t *tracer) libraryCall(p point, callee code.Symbol, args []value) {
	if callee.Package == code.World {
		t.worldCall(p, callee, args)
		return
	}
	t.judgeName(p, callee, "calls")
	t.unknownCall(p, args)
	if len(args) == 0 || p.frame.scope == nil {
		return
	}
	switch within := p.frame.scope; {
	case writesFirstArgument(callee) && strings.HasPrefix(callee.Package, "math/rand"):
		t.judgeDraw(p, args[0])
	case writesFirstArgument(callee):
		t.judgeWrite(p, args[0])
	case anyHas(boxWriters, callee):
		t.judgeWrite(p, args[0].load(within))
	case anyHas(shallowCopiers, callee):
		t.add(&t.giveUnknown(p).holds, args[0].elements(within).under(outline.Elements))
	case anyHas(pickers, callee):
		t.give(p, args[0].elements(within))
	case callee.Name == "Load" && (callee.Package == "sync" || callee.Package == "sync/atomic"):
		t.give(p, args[0].load(within))
	case callee.Package == "fmt":
		printed := args[len(args)-1].elements(within)
		t.callMethods(p, printed, func(method outline.Method) bool { return method.Name == "String" || method.Name == "Error" })
	}
}
