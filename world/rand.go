package world

import (
	"reflect"

	"github.com/tickbase/tickbase/world/internal/sqlite"
)

// rand mixes keys into a stream as SQL's rand does. Keys do not escape, so a call allocates nothing.
func rand(stream sqlite.Stream, keys []any) float64 {
	for _, key := range keys {
		switch v := reflect.ValueOf(key); {
		case !v.IsValid():
			stream = stream.Null()
		case v.CanInt():
			stream = stream.Int(v.Int())
		case v.CanUint():
			stream = stream.Int(int64(v.Uint()))
		case v.CanFloat():
			stream = stream.Float(v.Float())
		case v.Kind() == reflect.Bool:
			stream = stream.Int(sqlite.BoolCell(v.Bool()).Int())
		case v.Kind() == reflect.String:
			stream = stream.Bytes(sqlite.Text, v.String())
		default:
			blob, ok := key.([]byte)
			if !ok {
				panic("a key of Rand must be a number, bool, string, []byte or nil")
			}
			stream = stream.Bytes(sqlite.Blob, string(blob))
		}
	}
	return stream.Unit()
}
