// Package outline reduces a package's functions to the few kinds of step that matter for determinism.
// Unlike syntax or SSA, an outline can be stored, so the packages that import this one can follow calls into it.
package outline

import (
	"fmt"
	"go/token"

	"github.com/tickbase/tickbase/cmd/tickvet/internal/code"
)

// Package is the outline of one package.
type Package struct {
	Path string
	// Module tells the user's own code from a library's.
	Module string
	// UsesWorld tells whether it imports package world, directly or not. No other package can make a system.
	UsesWorld bool
	Functions []*Function
}

// Function is the outline of a declared function, a literal or a wrapper.
type Function struct {
	Symbol code.Symbol
	Kind   Kind
	At     Site
	// TakesCtx tells whether a parameter is a *world.Ctx.
	TakesCtx bool
	// Initialises marks an init function, and the one that sets a package's variables.
	Initialises bool
	// Parameters start with the receiver. Captured has the addresses of a literal's outer variables.
	Parameters, Captured []Register
	Registers            int
	// Blocks are in an order in which each comes after all that lead to it, loops aside.
	Blocks []Block
}

// Kind tells where a function comes from.
type Kind uint8

// The kinds of function.
const (
	Declared Kind = iota
	Literal
	// Wrapper is what Go makes for a method value, or for a method of an embedded field. It has no source.
	Wrapper
)

// Block is a run of steps with no branch.
type Block struct {
	// Dominator is the index of the last block that always runs before this one, or -1.
	Dominator int
	Steps     []Step
}

// Register numbers a value within its function.
type Register int

// None stands for any value that can hold neither a pointer nor a float. It stays empty.
const None Register = 0

// Path leads to a part of a value: to a field, an element or one of several results. Paths add up as strings do.
type Path string

// Elements stands for all elements of an array, a slice, a map or a channel, and Keys for all keys of a map.
const (
	Elements Path = "[]/"
	Keys     Path = "[key]/"
)

// Nth is the path to one of several results, or to one of the variables that a literal captures.
func Nth(n int) Path { return Path(fmt.Sprint(n, "/")) }

// Op is what a step does.
type Op uint8

// The operations, with the fields of [Step] that they use.
const (
	New     Op = iota // To points to new memory: the variable Name and of the type Symbol, if those have names
	Global            // To points to the package variable Symbol
	Func              // To is the function Symbol, which captures From
	Box               // To is an interface that holds From[0], whose type has Methods, and is Symbol if it has a name
	Unbox             // To is what the interface From[0] holds, unless that has another type than Symbol
	Copy              // To is any of From
	Extract           // To is the part of From[0] at Path
	Insert            // the part of To at Path is From[0]
	Address           // To points to Path within what From[0] points to
	Load              // To is what From[0] points to
	Store             // From[1] is written to where From[0] points
	Call              // To is the result of From[0] on From[1:]. Name is the first argument, if that is a constant string
	Invoke            // To is the result of the method Name of the interface From[0], on From[1:]
	Return            // From[0] is the function's result
	Product           // To is a product of floats that has not been rounded
	Sum               // the floats From are added or subtracted

	// These are faults wherever a system reaches them.

	RangeOverMap
	Go
	Select
	UnboundedConversion
	ComplexProduct
)

// Step is one thing that a function does.
type Step struct {
	Op     Op
	At     Site
	To     Register
	From   []Register
	Path   Path
	Name   string
	Symbol code.Symbol
	// Methods are, for a Call of a generic function, those of its type arguments.
	Methods []Method
	// Order is set for a Call, an Invoke and a RangeOverMap.
	Order Order
	// OnTypeParameter marks an Invoke whose From[0] is no interface, but the receiver itself.
	OnTypeParameter bool
	Part            Part
	// MadeBy is set for a Store to a variable that may be captured. It has the Pos of each Call that the value comes from.
	MadeBy []token.Pos
	// Logger marks a Store of one of the standard library's loggers.
	Logger bool
}

// Method is a method of a type whose value was put into an interface.
type Method struct {
	Name     string
	Function code.Symbol
	// Required tells whether that interface has the method too.
	Required bool
}

// Site is a place in the source. The steps of a wrapper have the zero Site.
type Site struct {
	// Pos can be reported only while its own package is analysed.
	Pos token.Pos
	// File has no folder.
	File string
	Line int
	// Excused tells whether a comment excuses the line.
	Excused bool
}

// SetInit is the function that an outline calls in place of setting the field Init of a world.Game.
var SetInit = code.Symbol{Package: code.World, Receiver: "Game", Name: "Init"}
