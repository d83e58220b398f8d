package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Behind counts, for each head, the commits of tip that it lacks. Heads that leave tip's history at one place share a process.
func (r Repo) Behind(ctx context.Context, tip string, heads []string) (map[string]int, error) {
	if len(heads) == 0 {
		return nil, nil
	}
	out, err := r.Feed(ctx, "^"+tip+"\n"+strings.Join(heads, "\n")+"\n", "rev-list", "--stdin", "--parents", "--topo-order", "--reverse")
	if err != nil {
		return nil, err
	}
	leaves := map[string][]string{} // of a commit that tip lacks: those of tip's that it is built on
	forks := func(commit string) []string {
		if found, apart := leaves[commit]; apart {
			return found
		}
		return []string{commit}
	}
	for line := range strings.Lines(out) {
		commits := strings.Fields(line)
		var found []string
		for _, parent := range commits[1:] {
			found = append(found, forks(parent)...)
		}
		slices.Sort(found)
		leaves[commits[0]] = slices.Compact(found)
	}
	behind, counts := map[string]int{}, map[string]int{tip: 0}
	for _, head := range heads {
		key := strings.Join(forks(head), " ")
		if _, counted := counts[key]; !counted {
			count, err := r.Run(ctx, slices.Concat([]string{"rev-list", "--count", tip, "--not"}, forks(head), []string{"--"})...)
			if err == nil {
				counts[key], err = strconv.Atoi(count)
			}
			if err != nil {
				return nil, err
			}
		}
		behind[head] = counts[key]
	}
	return behind, nil
}

// Conflicts lists, for each head, the files in which it cannot be merged with tip, in one process.
func (r Repo) Conflicts(ctx context.Context, tip string, heads []string) (map[string][]string, error) {
	if len(heads) == 0 {
		return nil, nil
	}
	out, err := r.Feed(ctx, tip+" "+strings.Join(heads, "\n"+tip+" ")+"\n",
		"merge-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories")
	merges := strings.Split(strings.TrimSuffix(out, "\x00\x00"), "\x00\x00")
	if err != nil {
		return nil, err
	} else if len(merges) != len(heads) {
		return nil, fmt.Errorf("git merge-tree: %d answers to %d merges", len(merges), len(heads))
	}
	conflicts := map[string][]string{}
	for i, merge := range merges {
		if fields := split(merge, 0); len(fields) > 2 { // after the status and the tree
			conflicts[heads[i]] = fields[2:]
		}
	}
	return conflicts, nil
}
