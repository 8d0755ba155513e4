// Package code answers the small questions about Go code that all parts of tickvet ask.
package code

import (
	"go/types"
	"path"
)

// The import paths of Tickbase.
const (
	Module = "github.com/tickbase/tickbase"
	World  = Module + "/world"
	Dmath  = World + "/dmath"
)

// Symbol names a function or a package variable in the same way from every package.
type Symbol struct {
	Package string
	// Receiver is the type that a method belongs to, with no star and no type arguments.
	Receiver string
	Name     string
}

// SymbolOf names a declared function or method.
func SymbolOf(function *types.Func) Symbol {
	symbol := Symbol{Name: function.Name()}
	if function.Pkg() != nil {
		symbol.Package = function.Pkg().Path()
	}
	if receiver := function.Signature().Recv(); receiver != nil {
		symbol.Receiver = TypeName(receiver.Type()).Name
	}
	return symbol
}

// TypeName names a declared type, or the one that a pointer leads to. Any other type gives the zero Symbol.
func TypeName(t types.Type) Symbol {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return Symbol{}
	}
	return Symbol{Package: named.Obj().Pkg().Path(), Name: named.Obj().Name()}
}

// Local is the name within its package, as in Grid.Set.
func (s Symbol) Local() string {
	if s.Receiver == "" {
		return s.Name
	}
	return s.Receiver + "." + s.Name
}

// String is the name as another package would write it, as in nav.Grid.Set.
func (s Symbol) String() string {
	folder := s.Package
	if path.Base(folder) == "v2" {
		folder = path.Dir(folder)
	}
	return path.Base(folder) + "." + s.Local()
}
