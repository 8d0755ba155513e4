package structs

import (
	"reflect"
	"slices"
)

// lender lends out slices of any type until the end of a loop, so that later loops need not allocate.
type lender struct {
	spare map[reflect.Type][]reflect.Value
	lent  []reflect.Value
}

// take returns at least that many zero items.
func (l *lender) take(item reflect.Type, count int) reflect.Value {
	var slice reflect.Value
	spare := l.spare[item]
	for i, candidate := range slices.Backward(spare) {
		suits := candidate.Len() >= count && candidate.Len()/4 <= count // clearing a much longer one would cost more than the loop
		outgrown := candidate.Len() < count && candidate.Len() > count/2
		if suits {
			slice = candidate
			slice.Clear()
		}
		if suits || outgrown {
			l.spare[item] = slices.Delete(spare, i, i+1)
			break
		}
	}
	if !slice.IsValid() {
		slice = reflect.MakeSlice(reflect.SliceOf(item), count+count/8, count+count/8) // room to grow
	}
	l.lent = append(l.lent, slice)
	return slice
}

func (l *lender) reclaim() {
	if l.spare == nil {
		l.spare = map[reflect.Type][]reflect.Value{}
	}
	for _, slice := range l.lent {
		item := slice.Type().Elem()
		l.spare[item] = append(l.spare[item], slice)
	}
	l.lent = l.lent[:0]
}
