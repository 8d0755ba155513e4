package record

// Salvageable is a recording that cannot go on from its end, but can from an earlier tick.
type Salvageable struct {
	Cause error
	// Advice names the flags for that, which the menu has no use for.
	Advice string
}

func (e *Salvageable) Error() string { return e.Cause.Error() + "; " + e.Advice }
func (e *Salvageable) Unwrap() error { return e.Cause }
