//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"eki/backend/pages"
)

// Every # becomes a number that differs from one copy to the next, and between the two sides.
const (
	goSample = `// load# reads one record and checks it against the limits.
func (s *Store) load#(ctx context.Context, id int64) (Record, error) {
	row, err := s.db.QueryContext(ctx, "SELECT * FROM records WHERE id = ?", id+#)
	if err != nil {
		return Record{}, fmt.Errorf("load record %d: %w", id, err)
	}
	defer row.Close()
	return scan(row, limits{size: #, strict: true}), nil
}
`
	pythonSample = `def load_#(self, record_id: int) -> Record:
    """Read one record and check it against the limits."""
    row = self.db.execute("SELECT * FROM records WHERE id = ?", record_id + #)
    if row is None:
        raise KeyError(f"no record {record_id}")
    for field in row.fields:
        self.check(field)
    return Record(row, size=#, strict=True)

`
	typescriptSample = `export async function load#(db: Database, id: number): Promise<Record> {
  // Read one record and check it against the limits.
  const row = await db.query("SELECT * FROM records WHERE id = ?", id + #);
  if (!row) {
    throw new Error("no record " + id);
  }
  return scan(row, { size: #, strict: true });
}
`
)

// syntheticDiff has about that many lines, a hundred to a file, half of them changed.
func syntheticDiff(extension, sample string, lines int) string {
	var diff strings.Builder
	for file, written := 0, 0; written < lines; file++ {
		var body strings.Builder
		side := 0
		for n := range 8 {
			for line := range strings.Lines(sample + "\n") {
				if side++; strings.Contains(line, "#") {
					body.WriteString("-" + strings.ReplaceAll(line, "#", fmt.Sprint(file*n)))
					body.WriteString("+" + strings.ReplaceAll(line, "#", fmt.Sprint(file*n+1)))
				} else {
					body.WriteString(" " + line)
				}
			}
		}
		written += strings.Count(body.String(), "\n")
		fmt.Fprintf(&diff, "diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,%[2]d +1,%[2]d @@\n%[3]s",
			fmt.Sprint("src/file", file, extension), side, body.String())
	}
	return diff.String()
}

// BenchmarkPatchPage writes the page of a diff in which half of the lines have changed.
func BenchmarkPatchPage(b *testing.B) {
	words := strings.Repeat("var a=b(c,1);", 400_000)
	for _, c := range []struct{ name, diff string }{
		{"go-10k", syntheticDiff(".go", goSample, 10_000)},
		{"python-10k", syntheticDiff(".py", pythonSample, 10_000)},
		{"typescript-10k", syntheticDiff(".ts", typescriptSample, 10_000)},
		{"go-100k", syntheticDiff(".go", goSample, 100_000)},
		{"rewrite-100k", "--- a.go\n+++ a.go\n@@ -1,50000 +1,50000 @@\n" + strings.Repeat("-old(line)\n", 50_000) + strings.Repeat("+fresh = 1\n", 50_000)},
		{"5MB-line", "--- a.js\n+++ a.js\n@@ -1 +1 @@\n-x" + words + "x\n+y" + words + "y\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			var page bytes.Buffer
			for b.Loop() {
				page.Reset()
				if err := pages.Patch(&page, c.name, []byte(c.diff)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(milliseconds(b.Elapsed())/float64(b.N), "ms")
			b.ReportMetric(float64(page.Len())/1e6, "page-MB")
			b.ReportMetric(float64(bytes.Count(page.Bytes(), []byte("not all coloured"))), "plain-files")
		})
	}
}
