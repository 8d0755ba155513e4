package code

import (
	"go/types"
	"slices"
)

// Underlying lists what a type may be underneath: one type, or several for a type parameter.
func Underlying(t types.Type) []types.Type {
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		return terms(parameter.Constraint())
	}
	return []types.Type{t.Underlying()}
}

func terms(constraint types.Type) (all []types.Type) {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			all = append(all, terms(embedded)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			all = append(all, terms(term.Type())...)
		}
	default:
		all = append(all, t)
	}
	return all
}

// MayBe tells whether a type is, or may stand for, a basic one of some kind, such as types.IsFloat.
func MayBe(t types.Type, kind types.BasicInfo) bool {
	return slices.ContainsFunc(Underlying(t), func(t types.Type) bool {
		basic, ok := t.(*types.Basic)
		return ok && basic.Info()&kind != 0
	})
}

// Is tells whether a type is, or may stand for, a T underneath, such as a *types.Map.
func Is[T types.Type](t types.Type) bool {
	return slices.ContainsFunc(Underlying(t), func(t types.Type) bool {
		_, ok := t.(T)
		return ok
	})
}
