package snapshot

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"strings"
)

// entry is a file, folder or link at one moment. A nil entry is a path that does not exist.
type entry struct {
	Path  string
	Mode  fs.FileMode
	Stamp stamp
	// Recent means that it was written so shortly before it was listed that another write could leave the same stamp.
	Recent bool

	// A file's bytes are in the data file Data, from Offset on. With no Data they are in Text, as a link's target is.
	Data, Offset int64
	Text         string
	Unsaved      omission
	Packed       bool // a line of packed-refs, listed as the file that git could have kept it in
}

// stamp changes whenever a file does. Nobody can set Changed back.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

// sameBytes overlooks Changed, which a new mode or link moves too.
func (s stamp) sameBytes(other stamp) bool {
	other.Changed = s.Changed
	return s == other
}

// omission is why an entry has no copy. The values are stored.
type omission uint8

const (
	rebuilt omission = iota + 1
	tooLarge
	unreadable
	hidden
	special
)

func (o omission) String() string {
	return [...]string{"", "a build makes it again", "too large", "unreadable", "closed to agents", "a socket, pipe or device"}[o]
}

func (o omission) readOnly() bool { return o == tooLarge || o == unreadable }

func (e *entry) isDir() bool  { return e != nil && e.Mode.IsDir() }
func (e *entry) isFile() bool { return e != nil && e.Mode.IsRegular() }
func (e *entry) lost() bool   { return e != nil && e.Unsaved != 0 }

// hasBytes reports whether it is a file with a copy, or one that is to get a copy.
func (e *entry) hasBytes() bool { return e.isFile() && !e.lost() }

// sameFile reports whether e is the very file that old was, untouched.
func (e *entry) sameFile(old *entry) bool {
	return old != nil && e.Stamp == old.Stamp && e.Mode == old.Mode && !old.Recent
}

func textEntry(path string, mode fs.FileMode, text string) *entry {
	return &entry{Path: path, Mode: mode, Text: text, Stamp: stamp{Size: int64(len(text))}}
}

// copyTo writes a file's saved bytes.
func (s Store) copyTo(to io.Writer, e *entry) error {
	return s.read(e, func(from io.Reader) error {
		_, err := io.CopyN(to, from, e.Stamp.Size)
		return err
	})
}

// read opens a file's saved bytes, which others may follow.
func (s Store) read(e *entry, use func(io.Reader) error) error {
	if e.Data == 0 {
		return use(strings.NewReader(e.Text))
	}
	file, err := os.Open(s.dataFile(e.Data))
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(e.Offset, io.SeekStart); err != nil {
		return err
	}
	return use(file)
}

// Larger files are neither merged nor shown.
const maxText = 32 << 20

// text is a file's saved bytes, if there are any and they are not too many to hold.
func (s Store) text(e *entry) (string, bool) {
	if !e.hasBytes() || e.Stamp.Size > maxText {
		return "", false
	}
	var text strings.Builder
	err := s.copyTo(&text, e)
	return text.String(), err == nil
}

// same reports whether two entries have the same kind, mode and content.
func (s Store) same(a, b *entry) bool {
	if a == nil || b == nil {
		return a == b
	}
	return (a.Mode == b.Mode || a.Packed || b.Packed) && s.sameContent(a, b)
}

func (s Store) sameContent(a, b *entry) bool {
	switch {
	case a.Mode.Type() != b.Mode.Type():
		return false
	case !a.isFile():
		return a.Text == b.Text
	case a.lost() || b.lost():
		return a.Stamp == b.Stamp || a.lost() && b.lost() && a.Stamp.sameBytes(b.Stamp)
	case a.Stamp.Size != b.Stamp.Size:
		return false
	case a.Data == b.Data && a.Offset == b.Offset:
		return a.Text == b.Text
	}
	return s.read(b, func(other io.Reader) error { return s.copyTo(matcher{other}, a) }) == nil
}

// matcher takes only the bytes that its reader has next.
type matcher struct{ expected io.Reader }

func (m matcher) Write(got []byte) (int, error) {
	want := make([]byte, len(got))
	if _, err := io.ReadFull(m.expected, want); err != nil || !bytes.Equal(got, want) {
		return 0, io.ErrShortWrite
	}
	return len(got), nil
}
