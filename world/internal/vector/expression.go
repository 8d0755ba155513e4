package vector

import (
	"fmt"
	"slices"

	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// maxDepth bounds how deeply an expression nests. SQLite's own limit is the same.
const maxDepth = 1000

// The operators that are not spelt as in SQL. A call's operator is its function's name and "()".
const (
	opName     = "a name"
	opConstant = "a constant" // also a parameter or a subquery
	opNegate   = "negation"
	opPlus     = "a plus sign"
	opList     = "a list"
	opSubquery = "IN with a subquery"
	opCase     = "CASE"     // its arguments are pairs of WHEN and THEN, and then perhaps ELSE
	opCaseOf   = "CASE x"   // the same, after the x
	opCast     = "CAST AS " // and the type
	opNot      = "NOT"      // also around what has it in the middle, such as NOT BETWEEN
	opIsNull   = "IS NULL"
)

// expression is a parsed one.
type expression struct {
	op   string
	args []*expression
	code []sqltext.Token
}

// How tightly operators bind, from the loosest.
const (
	bindsOr = iota + 1
	bindsAnd
	bindsNot
	bindsEquality
	bindsOrder
	bindsBits
	bindsSum
	bindsProduct
	bindsJoining
	bindsCollate
	bindsSign
)

var binding = map[string]int{
	"or": bindsOr, "and": bindsAnd,
	"=": bindsEquality, "==": bindsEquality, "<>": bindsEquality, "!=": bindsEquality, "is": bindsEquality, "not": bindsEquality,
	"between": bindsEquality, "in": bindsEquality, "like": bindsEquality, "glob": bindsEquality,
	"isnull": bindsEquality, "notnull": bindsEquality,
	"<": bindsOrder, "<=": bindsOrder, ">": bindsOrder, ">=": bindsOrder,
	"&": bindsBits, "|": bindsBits, "<<": bindsBits, ">>": bindsBits,
	"+": bindsSum, "-": bindsSum, "*": bindsProduct, "/": bindsProduct, "%": bindsProduct,
	"||": bindsJoining, "->": bindsJoining, "->>": bindsJoining, "collate": bindsCollate,
}

// parser notes its first error and then sees no more tokens, so that its methods need not return one.
type parser struct {
	code      []sqltext.Token
	at, depth int
	err       error
}

func parseExpression(code []sqltext.Token) (*expression, error) {
	p := &parser{code: code}
	e := p.expression(bindsOr)
	if p.at < len(code) {
		p.fail()
	}
	return e, p.err
}

func (p *parser) fail() {
	if p.err == nil && p.at < len(p.code) {
		p.err = Declined(fmt.Sprintf("%s, near %.20q", unknown, p.code[p.at].Text))
	} else if p.err == nil {
		p.err = unknown
	}
	p.at = len(p.code)
}

// peek is the next token in lower case, with any quotes.
func (p *parser) peek() string {
	if p.at == len(p.code) {
		return ""
	}
	return sqltext.Fold(p.code[p.at].Text)
}

func (p *parser) take(text string) bool {
	found := p.peek() == text
	if found {
		p.at++
	}
	return found
}

func (p *parser) need(text string) {
	if !p.take(text) {
		p.fail()
	}
}

func (p *parser) skip() {
	if p.at == len(p.code) {
		p.fail()
		return
	}
	p.at++
}

// since makes an expression of all that has been read from a place on.
func (p *parser) since(start int, op string, args ...*expression) *expression {
	return &expression{op: op, args: args, code: p.code[start:p.at]}
}

// expression reads operands and those operators that bind at least so tightly.
func (p *parser) expression(tightness int) *expression {
	defer func(depth int) { p.depth = depth }(p.depth)
	start := p.at
	p.deepen()
	left := p.operand()
	for binding[p.peek()] >= tightness {
		p.deepen()
		left = p.operation(start, left)
	}
	return left
}

func (p *parser) deepen() {
	p.depth++
	if p.depth > maxDepth {
		p.fail()
	}
}

// operation reads an operator and what follows it.
func (p *parser) operation(start int, left *expression) *expression {
	op := p.peek()
	p.skip()
	switch op {
	case "not":
		if p.take("null") {
			return p.since(start, opNot, p.since(start, opIsNull, left))
		}
		if !slices.Contains([]string{"between", "in", "like", "glob"}, p.peek()) {
			p.fail()
		}
		inner := p.operation(start, left)
		return p.since(start, opNot, inner)
	case "isnull":
		return p.since(start, opIsNull, left)
	case "notnull":
		return p.since(start, opNot, p.since(start, opIsNull, left))
	case "is":
		return p.is(start, left)
	case "between":
		low := p.expression(bindsNot)
		p.need("and")
		high := p.expression(bindsOrder)
		return p.since(start, op, left, low, high)
	case "in":
		if p.skipSubquery() {
			return p.since(start, opSubquery, left)
		}
		items := p.list()
		return p.since(start, op, append([]*expression{left}, items...)...)
	case "collate":
		p.skip()
		return p.since(start, op, left)
	}
	right := p.expression(binding[op] + 1)
	return p.since(start, op, left, right)
}

func (p *parser) is(start int, left *expression) *expression {
	negated := p.take("not")
	if p.take("distinct") {
		p.need("from")
		negated = !negated
	}
	right := p.expression(bindsOrder)
	is := p.since(start, "is", left, right)
	if negated {
		return p.since(start, opNot, is)
	}
	return is
}

// skipSubquery passes over one, with its brackets, if that is what comes next.
func (p *parser) skipSubquery() bool {
	if p.peek() != "(" || p.at+1 == len(p.code) || !slices.ContainsFunc([]string{"select", "values", "with"}, p.code[p.at+1].Is) {
		return false
	}
	for depth := 0; p.err == nil; {
		switch p.peek() {
		case "(":
			depth++
		case ")":
			depth--
		}
		p.skip()
		if depth == 0 {
			break
		}
	}
	return true
}

// list reads expressions in brackets.
func (p *parser) list() (items []*expression) {
	p.need("(")
	for more := p.peek() != ")"; more; more = p.take(",") {
		items = append(items, p.expression(bindsOr))
	}
	p.need(")")
	return items
}

var prefixes = map[string]struct {
	op    string
	binds int
}{"-": {opNegate, bindsSign}, "+": {opPlus, bindsSign}, "~": {"~", bindsSign}, "not": {opNot, bindsNot}}

func (p *parser) operand() *expression {
	start, word := p.at, p.peek()
	if prefix, found := prefixes[word]; found {
		p.skip()
		inner := p.expression(prefix.binds)
		return p.since(start, prefix.op, inner)
	}
	switch {
	case word == "":
		p.fail()
	case p.skipSubquery():
	case p.take("exists"):
		if !p.skipSubquery() {
			p.fail()
		}
	case word == "(":
		items := p.list()
		if len(items) == 1 {
			return items[0]
		}
		return p.since(start, opList, items...)
	case p.take("case"):
		return p.caseExpression(start)
	case p.take("cast"):
		return p.cast(start)
	case isParameter(p.code[start]) || isLiteral(p.code[start]):
		p.skip()
	case p.code[start].Kind == sqltext.Symbol:
		p.fail()
	default:
		return p.nameOrCall(start)
	}
	return p.since(start, opConstant)
}

func (p *parser) nameOrCall(start int) *expression {
	p.skip()
	if p.peek() == "(" {
		args := p.list()
		return p.since(start, foldedName(p.code[start])+"()", args...)
	}
	for p.take(".") {
		p.skip()
	}
	return p.since(start, opName)
}

func (p *parser) caseExpression(start int) *expression {
	op := opCase
	var args []*expression
	if p.peek() != "when" {
		op, args = opCaseOf, append(args, p.expression(bindsOr))
	}
	for p.need("when"); p.err == nil; {
		args = append(args, p.expression(bindsOr))
		p.need("then")
		args = append(args, p.expression(bindsOr))
		if !p.take("when") {
			break
		}
	}
	if p.take("else") {
		args = append(args, p.expression(bindsOr))
	}
	p.need("end")
	return p.since(start, op, args...)
}

func (p *parser) cast(start int) *expression {
	p.need("(")
	inner := p.expression(bindsOr)
	p.need("as")
	kind := p.peek()
	p.skip()
	p.need(")")
	return p.since(start, opCast+kind, inner)
}
