package colony

// These structs are named as their tables in colony.sql.

type (
	position vector
	velocity vector
)

type ant struct {
	PlayerID int
	Health   float64
	// Cargo is the worth of what it carries.
	Cargo    int
	Fighting bool
}
