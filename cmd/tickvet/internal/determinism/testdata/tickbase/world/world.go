// Package world has the signatures of the real one.
package world

import "time"

type (
	Ctx            struct{}
	View           struct{}
	Reader         interface{}
	Turn           struct{}
	Entity         struct{ ID int64 }
	System         struct{}
	Migration      struct{}
	Drawing        struct{}
	Bot            struct{}
	Derived[T any] struct{}
	Game           struct {
		Init    func(*Ctx) error
		Systems []System
	}
)

var All Turn

func Go(string, func(*Ctx) error) System                           { return System{} }
func MigrateGo(int, func(*Ctx) error) Migration                    { return Migration{} }
func DrawGo(func(*View) error) Drawing                             { return Drawing{} }
func BotGo(func(*View) error) Bot                                  { return Bot{} }
func Derive[T any](func(Reader) (T, error), ...string) *Derived[T] { return nil }
func Select[T any](Reader, string, ...any) ([]T, error)            { return nil, nil }
func Each[A any](*Ctx, Turn, func(Entity, *A)) error               { return nil }
func Each2[A, B any](*Ctx, Turn, func(Entity, *A, *B)) error       { return nil }
func ParEach[A any](*Ctx, Turn, func(Entity, *A)) error            { return nil }
func EachBatch[T any](*Ctx, Turn, func(*T)) error                  { return nil }
func ParEachBatch[T any](*Ctx, Turn, func(*T)) error               { return nil }

func (*Derived[T]) Get(Reader) (value T, err error) { return value, nil }
func (Entity) Later(func() error)                   {}
func (*Ctx) Rand(...any) float64                    { return 0 }
func (*Ctx) Dt() float64                            { return 0 }
func (*Ctx) Uptime() float64                        { return 0 }

// Exec reads the clock, as the real one does for its watchdog. That is no game's fault.
func (*Ctx) Exec(string, ...any) error {
	time.Now()
	return nil
}
