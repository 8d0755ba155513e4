package present

// NotReloaded is the error event of a reload that failed, as a hosting window gets it: that shows it until the next one works.
type NotReloaded struct{ Cause string }

// Kind implements event.Event.
func (NotReloaded) Kind() string { return "error" }
