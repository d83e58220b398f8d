package scripts

import (
	"strings"
	"testing"
)

func TestPlainModelGetsTheSkillThatIsNamed(t *testing.T) {
	r := withServer(t)
	r.Write(r.EkiHome.Path("skills/haiku/SKILL.md"), "Five, seven, five.")
	for _, c := range []struct {
		script string
		given  bool
	}{
		{"eki ask 'tell me about haikus and anti-haiku poems'", false},
		{"echo a haiku | eki ask -f - 'what is this?'", false},
		{"eki ask -c 'and why?'", false},
		{"eki ask 'greet me, using the Haiku skill'", true},
		{"eki ask -c 'once more'", true},
		{"eki ask '请用haiku问候我'", true},
	} {
		r.Sh(c.script + " --local")
		if system := r.Model.Last().System; strings.Contains(system, "Five, seven, five.") != c.given {
			t.Errorf("%s: the model was told %q", c.script, system)
		}
	}
}
