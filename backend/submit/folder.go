package submit

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"eki/backend/environ"
	"eki/backend/git"
	"eki/backend/symbols"
)

// folder tells routing what there is where a request was typed.
type folder struct {
	dir, home string
	names     func() symbols.Names // most requests never ask
}

func (s *Submitter) folder(dir string, env []string) folder {
	return folder{dir, environ.Get(env, "HOME"), sync.OnceValue(func() symbols.Names {
		if checkout, ok := git.Locate(dir); ok && dir != "" {
			return s.symbols.Of(checkout, env)
		}
		return nil
	})}
}

func (f folder) Exists(word string) bool {
	if rest, ok := strings.CutPrefix(word, "~/"); ok {
		word = filepath.Join(f.home, rest)
	} else if !filepath.IsAbs(word) {
		word = filepath.Join(f.dir, word)
	}
	_, err := os.Lstat(word)
	return err == nil && filepath.IsAbs(word)
}

func (f folder) Declares(name string) bool {
	_, found := f.names()[name]
	return found
}
