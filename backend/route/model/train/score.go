package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"eki/backend/api"
	"eki/backend/route"
	"eki/backend/route/model"
)

// shares is how a set of requests of one kind fared.
type shares struct{ right, toChat float64 }

// leaveEachSourceOut routes each public source with weights that were fitted without it. A random split would flatter,
// because the model learns each source's style. Every kind counts the same, and so does every source within it.
func leaveEachSourceOut(out io.Writer, examples []example, listMisses bool) error {
	sources := map[string][model.FollowUp][]string{}
	for _, e := range examples {
		if texts := sources[e.source]; e.source != "" {
			texts[e.class] = append(texts[e.class], e.text)
			sources[e.source] = texts
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SOURCE\tKIND\tRIGHT\tSENT TO CHAT")
	var byKind [model.FollowUp][]shares
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		weights := fit(slices.DeleteFunc(slices.Clone(examples), func(e example) bool { return e.source == source }))
		for class, texts := range sources[source] {
			if len(texts) == 0 {
				continue
			}
			var each []shares
			for _, text := range texts {
				got := route.Classify(route.Request{Text: text, Weights: weights})
				right := string(got.Kind) == folders[class]
				each = append(each, shares{percent(right), percent(got.Kind == api.ChatKind)})
				if listMisses && !right {
					fmt.Fprintf(out, "%s: %s taken for %s (%s): %.200q\n", source, folders[class], got.Kind, got.Reason, text)
				}
			}
			all := mean(each...)
			byKind[class] = append(byKind[class], all)
			fmt.Fprintf(table, "%s\t%s\t%.1f%%\t%.1f%%\n", source, folders[class], all.right, all.toChat)
		}
	}
	chat, work := mean(byKind[model.Chat]...), []shares{mean(byKind[model.Code]...), mean(byKind[model.Web]...)}
	fmt.Fprintf(table, "\n%.1f%% right; %.1f%% of code and web sent to chat; %.1f%% of chat kept there\n",
		mean(append(work, chat)...).right, mean(work...).toChat, chat.right)
	return table.Flush()
}

func percent(yes bool) float64 {
	if yes {
		return 100
	}
	return 0
}

func mean(all ...shares) (m shares) {
	for _, s := range all {
		m.right += s.right / float64(len(all))
		m.toChat += s.toChat / float64(len(all))
	}
	return m
}
