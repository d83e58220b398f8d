package proc

// ReleaseProgram does nothing here: macOS does not count a program's own file in its memory.
func ReleaseProgram() {}
