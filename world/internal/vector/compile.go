package vector

import (
	"slices"
	"strings"

	"github.com/tickbase/tickbase/world/internal/columns"
	"github.com/tickbase/tickbase/world/internal/sqltext"
)

// maxNodes bounds the operations of one statement, and so its memory.
const maxNodes = 1000

type kind int

const (
	kindScalar kind = iota
	kindColumn
	kindID
	kindArithmetic // REAL if either side is
	kindTest       // a comparison, or any other operator that gives an integer or NULL
	kindExtreme    // min or max
	kindChoice     // iif
	kindIfNull
	kindIsNull
	kindToReal
	kindAbs
	kindMaths
	kindRand
	kindTurn
	kindTurnDt
)

// node is one operation.
type node struct {
	kind   kind
	args   []*node
	number int // its place in the plan

	scalar   int // its column in the query for scalars
	table    int
	column   *columns.Column
	operator *operator
	maths    *maths

	// The rest depends on the scalars, and is set for each run.
	// A real node gives no integer. An exact one gives none that a float would round.
	real, exact bool
}

func (c *compiler) add(n node, args ...*node) *node {
	n.args, n.number = args, len(c.plan.nodes)
	c.plan.nodes = append(c.plan.nodes, &n)
	c.plan.work++
	if n.kind == kindMaths || n.kind == kindRand {
		c.plan.work += 60
	}
	if n.number == maxNodes {
		c.decline("it has more than 1000 operations")
	}
	return &n
}

func (c *compiler) scalar(sql string) *node {
	sql = "(" + sql + ")"
	if !slices.Contains(c.scalars, sql) {
		c.scalars = append(c.scalars, sql)
	}
	scalar := slices.Index(c.scalars, sql)
	for _, n := range c.plan.nodes {
		if n.kind == kindScalar && n.scalar == scalar {
			return n
		}
	}
	return c.add(node{kind: kindScalar, scalar: scalar})
}

func (c *compiler) apply(op string, a, b *node) *node {
	return c.add(node{kind: operators[op].kind, operator: operators[op]}, a, b)
}

func (c *compiler) choose(condition, then, otherwise *node) *node {
	return c.add(node{kind: kindChoice}, condition, then, otherwise)
}

func (c *compiler) not(a *node) *node { return c.apply("=", a, c.scalar("0")) }

// toInteger is an operator on bits that changes none.
func (c *compiler) toInteger(a *node) *node { return c.apply("|", a, c.scalar("0")) }

// compile makes new nodes at each call, so that none but a scalar has two users. BETWEEN and the like work out their operand again.
func (c *compiler) compile(e *expression) *node {
	if c.err != nil {
		return &node{}
	}
	if !c.varies(e) {
		return c.scalar(c.text(e.code))
	}
	if ref, found := c.resolve(e); found && ref.column == nil {
		return c.add(node{kind: kindID})
	} else if found {
		return c.add(node{kind: kindColumn, table: slices.Index(c.plan.tables, c.sources[ref.source].table), column: ref.column})
	}
	if name, isCall := strings.CutSuffix(e.op, "()"); isCall {
		return c.call(name, e.args)
	}
	return c.operation(e)
}

func (c *compiler) operation(e *expression) *node {
	arg := func(i int) *node { return c.compile(e.args[i]) }
	switch e.op {
	case opPlus:
		return arg(0)
	case opNegate:
		return c.apply("-", c.scalar("0"), arg(0)) // as SQLite does, so -(0.0) is 0.0
	case "~":
		return c.apply("-", c.scalar("-1"), c.toInteger(arg(0)))
	case opNot:
		return c.not(arg(0))
	case opIsNull:
		return c.add(node{kind: kindIsNull}, arg(0))
	case "is":
		return c.is(e.args[0], e.args[1])
	case "between":
		return c.apply("and", c.apply(">=", arg(0), arg(1)), c.apply("<=", arg(0), arg(2)))
	case "in":
		found := c.scalar("0")
		for i := 1; i < len(e.args); i++ {
			found = c.apply("or", found, c.apply("=", arg(0), arg(i)))
		}
		return found
	case opCase:
		return c.cases(e.args, c.compile)
	case opCaseOf:
		return c.cases(e.args[1:], func(when *expression) *node { return c.apply("=", arg(0), c.compile(when)) })
	case opCast + "real", opCast + "float", opCast + "double":
		return c.add(node{kind: kindToReal}, arg(0))
	case opCast + "integer", opCast + "int":
		return c.toInteger(arg(0))
	}
	if operators[e.op] == nil {
		return c.decline("it uses " + spelling(e.op) + " on a column")
	}
	return c.apply(e.op, arg(0), arg(1))
}

func spelling(op string) string {
	if op == opList || op == opSubquery {
		return op
	}
	return strings.ToUpper(op)
}

// is knows that IS TRUE holds for any number but 0.
func (c *compiler) is(left, right *expression) *node {
	word := ""
	if len(right.code) == 1 && !c.varies(right) {
		word = strings.ToLower(right.code[0].Text)
	}
	isTruth := func(token sqltext.Token) bool { return token.Is("true") || token.Is("false") }
	switch {
	case word == "null":
		return c.add(node{kind: kindIsNull}, c.compile(left))
	case word == "true" && len(c.others) == 0:
		return c.choose(c.compile(left), c.scalar("1"), c.scalar("0"))
	case word == "false" && len(c.others) == 0:
		return c.choose(c.not(c.compile(left)), c.scalar("1"), c.scalar("0"))
	case slices.ContainsFunc(right.code, isTruth): // it may be a column of another table, or have a COLLATE
		return c.decline("it uses IS TRUE or IS FALSE beside an ordinary table: write <> 0 or = 0")
	}
	return c.apply("is", c.compile(left), c.compile(right))
}

// cases takes pairs of a condition and its result, and perhaps a last result.
func (c *compiler) cases(args []*expression, condition func(*expression) *node) *node {
	switch len(args) {
	case 0:
		return c.scalar("NULL")
	case 1:
		return c.compile(args[0])
	}
	return c.choose(condition(args[0]), c.compile(args[1]), c.cases(args[2:], condition))
}
