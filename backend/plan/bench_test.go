package plan

import (
	"fmt"
	"strings"
	"testing"
)

// ownPlan writes n tasks in eki's format, each after what after gives for its number.
func ownPlan(n int, after func(int) string) string {
	var text strings.Builder
	text.WriteString("## Decisions\n- Keep it small.\n\n## Tasks\n")
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "### %d. Write part %d\nIt works.\nafter: %s\ncheck: go test ./...\n\n", i, i, after(i))
	}
	return text.String()
}

// upTo names the last few tasks before i.
func upTo(i, few int) string {
	if i == 1 {
		return "none"
	}
	return fmt.Sprintf("%d-%d", max(1, i-few), i-1)
}

// manyTasks writes n chained tasks in each format. Nine in ten are done, as no more than MaxTasks may be open.
func manyTasks(n int) map[string]string {
	each := func(head, line, tail string) string {
		text := []string{head}
		for i := 1; i <= n; i++ {
			status, box := "done", "x"
			if 10*i > 9*n {
				status, box = "pending", " "
			}
			text = append(text, strings.NewReplacer("$n", fmt.Sprint(i), "$p", fmt.Sprint(i-1), "$s", status, "$b", box).Replace(line))
		}
		return strings.Join(text, "") + tail
	}
	return map[string]string{
		"rows":       each("| ID | Task | Depends on | Status |\n|-|-|-|-|\n", "| $n | Part $n of it | $p | $s |\n", ""),
		"todos":      each("---\ntodos:\n", "  - id: t$n\n    content: Do $n\n    status: $s\n    dependencies: [t$p]\n", "---\n"),
		"milestones": each(each("## Progress\n", "- [$b] Milestone $n\n", "## Plan of Work\n"), "### Milestone $n: Do $n\nIt works.\n", ""),
		"sprints":    each("", "## Этап $n: Do $n\n- [$b] It works.\n", ""),
		"steps":      each("## Tasks / Subtasks\n", "- [$b] Task $n: Do $n\n", ""),
		"records":    strings.Replace(each(`{"tasks": [`, `{"id": $n, "title": "Do $n", "status": "$s", "dependencies": [$p]},`, "]}"), ",]", "]", 1),
	}
}

func BenchmarkParse(b *testing.B) {
	chain := ownPlan(MaxTasks, func(i int) string { return upTo(i, 1) })
	fill := func(size int, head, unit string) string {
		return head + strings.Repeat(unit, (size-len(head))/len(unit))
	}
	plans := map[string]string{
		"100 tasks":      ownPlan(100, func(i int) string { return upTo(i, 1) }),
		"1000 tasks":     chain,
		"1000 in 2 MiB":  strings.ReplaceAll(chain, "It works.\n", strings.Repeat("- [ ] One more thing that has to be true.\n", 47)),
		"20000 edges":    ownPlan(MaxTasks, func(i int) string { return upTo(i, 20) }),
		"1000 phases":    strings.NewReplacer("### ", "## Phase ", "## Tasks", "", "It works.\nafter:", "- [ ] T001 Do\nsee").Replace(chain),
		"too many edges": ownPlan(MaxTasks, func(i int) string { return upTo(i, 1000) }),
	}
	for _, n := range []int{MaxTasks, 10 * MaxTasks} {
		for name, text := range manyTasks(n) {
			plans[fmt.Sprintf("%d %s", n, name)] = text
		}
	}
	const task = "## Tasks\n### 1. A\n### 2. B\n"
	for _, size := range []int{MaxBytes / 10, MaxBytes} {
		for name, text := range map[string]string{
			"one line":        fill(size, "- [ ] ", "*a [b `c (d <!-- "),
			"one list":        fill(size, task, "- a\n"),
			"nested":          fill(size, task, strings.Repeat("- ", 30)+"a\n"),
			"nested blank":    fill(size, task+strings.Repeat("- ", 30)+"a\n", "\n"),
			"too deep":        fill(size, task, "> "),
			"headings":        fill(size, "- [ ] a\n", "## 1. b\n"),
			"labels":          fill(size, task, "after: 1\n"),
			"checks":          fill(size, task, "check: a\n"),
			"references":      fill(size, task+"after: ", "task 1 "),
			"too many ranges": fill(size, chain+"after: ", "1-999;"),
			"tables":          fill(size, "", "## a\n| Task | Needs |\n|-|-|\n| a | b |\n"),
			"numbered steps":  fill(size, "## Steps\n", "### 1. a\nStatus: x\n"),
			"fences":          fill(size, task, "```\n```\n"),
		} {
			plans[fmt.Sprintf("%s %d KiB", name, size>>10)] = text
		}
	}
	for name, text := range plans {
		b.Run(name, func(b *testing.B) {
			source := Source{Path: "/plan.md", Files: []File{{"plan.md", []byte(text)}}}
			if strings.HasPrefix(text, "{") {
				source.Path = "/tasks.json"
			}
			b.ReportAllocs()
			for b.Loop() {
				if p, err := Parse(source, Auto); err == nil {
					mustMatch(b, p)
				} else if !strings.HasPrefix(name, "too") {
					b.Log(err)
				}
			}
		})
	}
}
