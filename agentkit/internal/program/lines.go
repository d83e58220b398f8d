package program

import (
	"bufio"
	"errors"
	"io"
)

// Lines reads a file that is still being written.
type Lines struct {
	reader  *bufio.Reader
	partial []byte
}

// NewLines starts at the reader's current position.
func NewLines(r io.Reader) *Lines { return &Lines{reader: bufio.NewReaderSize(r, 64<<10)} }

// Drain passes on each whole line written so far, however long. A line is valid only during the call.
func (l *Lines) Drain(use func(line []byte)) {
	for {
		piece, err := l.reader.ReadSlice('\n')
		l.partial = append(l.partial, piece...)
		if err == nil {
			use(l.partial)
			l.partial = l.partial[:0]
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}
