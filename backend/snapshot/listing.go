package snapshot

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listing is a scope at one moment, by path.
type listing map[string]*entry

func (l listing) where(match func(*entry) bool) (entries []*entry) {
	for _, e := range l {
		if match(e) {
			entries = append(entries, e)
		}
	}
	return entries
}

func (l listing) unsaved() []*entry {
	return slices.SortedFunc(slices.Values(l.where((*entry).lost)), byPath)
}

// addFolders lists dir and the folders above it, unless they are listed.
func (l listing) addFolders(scope Scope, dir string) {
	for ; l[dir] == nil; dir = filepath.Dir(dir) {
		if l[dir] = (&entry{Path: dir, Mode: fs.ModeDir | 0o755}); scope.isTree(dir) {
			return
		}
	}
}

func byPath(a, b *entry) int       { return cmp.Compare(a.Path, b.Path) }
func largestFirst(a, b *entry) int { return cmp.Compare(b.Stamp.Size, a.Stamp.Size) }

// On disk a listing is a line of this, and then for each entry its numbers, as varints, and its path and text, each ending in NUL.
// It is read and written for every ask, and gob would take as long as all the rest of a save.
const listingFormat = "eki listing 1\n"

const numbersInEntry = 9

func (l listing) encode() []byte {
	data := append(make([]byte, 0, 96*len(l)), listingFormat...)
	for _, e := range l {
		var recent int64
		if e.Recent {
			recent = 1
		}
		for _, n := range [numbersInEntry]int64{
			int64(e.Mode), e.Stamp.Size, e.Stamp.Modified, e.Stamp.Changed, int64(e.Stamp.Inode), e.Data, e.Offset, int64(e.Unsaved), recent,
		} {
			data = binary.AppendVarint(data, n)
		}
		data = append(append(data, e.Path...), 0)
		data = append(append(data, e.Text...), 0)
	}
	return data
}

func (s Store) readListing(id int64) (listing, error) {
	data, err := os.ReadFile(s.dataFile(id))
	if err != nil {
		return nil, err
	}
	found := make(listing, len(data)/64)
	rest, sound := strings.CutPrefix(string(data), listingFormat)
	for sound && rest != "" {
		var n [numbersInEntry]int64
		for i := range n {
			var size int
			n[i], size = binary.Varint(data[len(data)-len(rest):])
			rest = rest[max(size, 0):]
		}
		e := &entry{Mode: fs.FileMode(n[0]), Stamp: stamp{n[1], n[2], n[3], uint64(n[4])}, Data: n[5], Offset: n[6], Unsaved: omission(n[7]), Recent: n[8] == 1}
		e.Path, rest, _ = strings.Cut(rest, "\x00")
		e.Text, rest, sound = strings.Cut(rest, "\x00")
		found[e.Path] = e
	}
	if !sound {
		return nil, fmt.Errorf("%s is damaged", s.dataFile(id))
	}
	return found, nil
}
