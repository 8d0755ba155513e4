package world

// Rehash brings the hash up to date in the middle of a system.
func (w *World) Rehash() error { return w.store.Rehash() }
