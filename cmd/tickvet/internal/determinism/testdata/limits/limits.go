package limits // want package:"outlines"

import "github.com/tickbase/tickbase/world"

type node struct {
	left, right *node
	visits      int
}

var tree *node

func (n *node) visit() {
	for ; n != nil; n = n.left {
		n.right.visit()
		n.visits++ // want `package variable tree`
	}
}

func grow(depth int) *node {
	n := &node{}
	n.left, n.right = grow(depth-1), grow(depth-1)
	return n
}

func nest(run func()) { nest(func() { run() }) }

func twice(run func()) func() { return func() { run(); run() } }

var count int

// The tree of calls from wide has 2^32 leaves.
func wide()    { level1(); level1(); level1(); level1() }
func level1()  { level2(); level2(); level2(); level2() }
func level2()  { level3(); level3(); level3(); level3() }
func level3()  { level4(); level4(); level4(); level4() }
func level4()  { level5(); level5(); level5(); level5() }
func level5()  { level6(); level6(); level6(); level6() }
func level6()  { level7(); level7(); level7(); level7() }
func level7()  { level8(); level8(); level8(); level8() }
func level8()  { level9(); level9(); level9(); level9() }
func level9()  { level10(); level10(); level10(); level10() }
func level10() { level11(); level11(); level11(); level11() }
func level11() { level12(); level12(); level12(); level12() }
func level12() { level13(); level13(); level13(); level13() }
func level13() { level14(); level14(); level14(); level14() }
func level14() { level15(); level15(); level15(); level15() }
func level15() { leaf(); leaf(); leaf(); leaf() }
func leaf()    { count++ } // want `package variable count`

func system(*world.Ctx) {
	tree.visit()
	grow(9)
	nest(twice(twice(func() {})))
	wide()
}
