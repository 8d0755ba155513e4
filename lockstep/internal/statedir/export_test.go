package statedir

// SetFileBytes makes recordings give way to the next sooner.
func (f *Folder) SetFileBytes(bytes int) { f.fileBytes = bytes }
