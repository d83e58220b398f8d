package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// writeBlanks makes, in dir, a file with no settings for each hidden one that a build reads unasked: Yarn, Maven and Gradle
// stop if theirs is there and cannot be read. It maps the hidden path to the blank.
func writeBlanks(dir string, env []string) (map[string]string, error) {
	texts := map[string]string{
		folder(env, "", ".npmrc"): "", folder(env, "", ".yarnrc"): "", folder(env, "", ".yarnrc.yml"): "",
		folder(env, "", ".m2/settings.xml"): "<settings/>\n", folder(env, "", ".nuget/NuGet/NuGet.Config"): "<configuration/>\n",
		filepath.Join(folder(env, "GRADLE_USER_HOME", ".gradle"), "gradle.properties"): "",
	}
	blanks := map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(texts)) {
		for _, target := range resolve([]string{path}) {
			blanks[target] = filepath.Join(dir, ".blank-"+strconv.Itoa(i))
			if err := os.WriteFile(blanks[target], []byte(texts[path]), 0o400); err != nil {
				return nil, err
			}
		}
	}
	return blanks, nil
}
