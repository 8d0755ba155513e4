package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// builder outlines one package.
type builder struct {
	pass    *analysis.Pass
	program *ssa.Program
	// initialiser sets the package's variables.
	initialiser *ssa.Function
	excused     map[line]bool
	orders      map[token.Pos]Order
	symbols     map[*ssa.Function]code.Symbol
	// pending has the functions that were named, and are yet to be outlined.
	pending []*ssa.Function
	methods typeutil.Map
}

// Build outlines the functions of a package. It reports the comments that excuse a line without a reason.
func Build(pass *analysis.Pass) []*Function {
	b := &builder{
		pass:    pass,
		program: ssa.NewProgram(pass.Fset, 0),
		excused: excusedLines(pass),
		orders:  findOrders(pass),
		symbols: map[*ssa.Function]code.Symbol{},
	}
	for _, imported := range pass.Pkg.Imports() {
		b.program.CreatePackage(imported, nil, nil, true)
	}
	built := b.program.CreatePackage(pass.Pkg, pass.Files, keepRoundings(pass), false)
	built.Build()

	b.initialiser = built.Func("init")
	b.symbol(b.initialiser)
	for _, file := range pass.Files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Name.Name != "_" {
				b.symbol(b.program.FuncValue(pass.TypesInfo.Defs[function.Name].(*types.Func)))
			}
		}
	}
	var functions []*Function
	for len(b.pending) > 0 {
		next := b.pending[0]
		b.pending = b.pending[1:]
		functions = append(functions, b.function(next))
	}
	return functions
}

// keepRoundings gives each conversion to a float a type of its own.
// SSA drops a conversion that changes no type, but float64(x*y) is just what keeps a product from being fused.
func keepRoundings(pass *analysis.Pass) *types.Info {
	info := *pass.TypesInfo
	info.Types = maps.Clone(info.Types)
	for expression, converted := range pass.TypesInfo.Types {
		call, ok := expression.(*ast.CallExpr)
		if !ok || !info.Types[call.Fun].IsType() || converted.Value != nil || !code.MayBe(converted.Type, types.IsFloat) {
			continue
		}
		name := types.NewTypeName(token.NoPos, pass.Pkg, "rounded", nil)
		if parameter, ok := types.Unalias(converted.Type).(*types.TypeParam); ok {
			converted.Type = types.NewTypeParam(name, parameter.Constraint())
		} else if types.Identical(converted.Type, info.TypeOf(call.Args[0])) {
			converted.Type = types.NewNamed(name, converted.Type.Underlying(), nil)
		}
		info.Types[call] = converted
	}
	return &info
}

// symbol names a function, and sees to it that one with a body gets an outline.
func (b *builder) symbol(function *ssa.Function) code.Symbol {
	if function.Origin() != nil {
		function = function.Origin()
	}
	symbol, known := b.symbols[function]
	if known {
		return symbol
	}
	declared, _ := function.Object().(*types.Func)
	switch {
	case kindOf(function) == Literal:
		symbol = b.symbol(function.Parent())
		symbol.Name = function.Name()
	case kindOf(function) == Wrapper:
		symbol = code.Symbol{Package: b.pass.Pkg.Path(), Name: fmt.Sprint("wrapper ", len(b.symbols))}
	case declared != nil:
		symbol = code.SymbolOf(declared)
		symbol.Name = function.Name() // which numbers the functions called init
	default:
		symbol = code.Symbol{Package: function.Pkg.Pkg.Path(), Name: function.Name()}
	}
	b.symbols[function] = symbol
	if function.Blocks != nil {
		b.pending = append(b.pending, function)
	}
	return symbol
}

func kindOf(function *ssa.Function) Kind {
	switch {
	case function.Parent() != nil:
		return Literal
	case function.Pkg == nil && function.Blocks != nil:
		return Wrapper
	}
	return Declared
}

// methodsOf lists the methods of a type.
func (b *builder) methodsOf(t types.Type) []Method {
	methods, known := b.methods.At(t).([]Method)
	if known || types.IsInterface(t) {
		return methods
	}
	for selection := range b.program.MethodSets.MethodSet(t).Methods() {
		declared := selection.Obj().(*types.Func)
		method := Method{Name: declared.Name(), Function: code.SymbolOf(declared)}
		if function := b.program.MethodValue(selection); function != nil {
			method.Function = b.symbol(function)
		}
		methods = append(methods, method)
	}
	b.methods.Set(t, methods)
	return methods
}

func (b *builder) site(pos token.Pos) Site {
	if !pos.IsValid() {
		return Site{}
	}
	at := b.pass.Fset.Position(pos)
	return Site{Pos: pos, File: filepath.Base(at.Filename), Line: at.Line, Excused: b.excused[line{file: at.Filename, number: at.Line}]}
}
