package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"eki/test/scripted"
)

// reply plays the model: which part it plays is in the prompt, and how far it is in the tool results.
func (s *stage) reply(turn scripted.Turn) scripted.Reply {
	steps := s.fixSteps(len(turn.Prompts()) > 1)
	for _, task := range tasks {
		if strings.Contains(turn.Prompts()[0], task.title+"\n") && strings.Contains(turn.Prompts()[0], task.check()) {
			steps = task.steps()
		}
	}
	reply := steps[min(len(turn.Results()), len(steps)-1)]
	reply.Windows = []scripted.Window{{Used: 0.31, ResetsAt: time.Now().Truncate(time.Hour).Add(3 * time.Hour)}}
	return reply
}

func (s *stage) fixSteps(resumed bool) []scripted.Reply {
	file := s.repo + "/total.js"
	steps := []scripted.Reply{
		{Text: []string{"First I will see how it fails."}, Run: "node test.js"},
		{Tool: "Read", Input: encode(object{"file_path": file})},
		{
			Text: []string{"The total ignores how many of each item there are."},
			Tool: "Edit", Input: encode(object{"file_path": file, "old_string": "item.price", "new_string": "item.price * item.count"}),
		},
		{Run: "node test.js"},
		scripted.Say("Fixed: total() now multiplies ", "each price by its count, ", "and the test passes."),
	}
	if !resumed {
		steps[3].Hold = s.model.Gate(killGate)
	}
	return steps
}

type task struct{ title, file, code, bet, rejected string }

var tasks = []task{
	{"Add a discount", "discount.js", "exports.discount = (cents, percent) => Math.floor(cents * (1 - percent / 100));", "Round down", "Round to the nearest cent"},
	{"Format prices", "format.js", `exports.format = (cents) => "$" + (cents / 100).toFixed(2);`, "Always two decimals", "Use Intl.NumberFormat"},
	{
		"Print a receipt", "receipt.js",
		`console.log(require("./format").format(require("./discount").discount(require("./total").total([{ price: 250, count: 4 }]), 10)));`,
		"Print only the sum", "One line for each item",
	},
}

func (t task) check() string { return "node " + t.file }

func (t task) steps() []scripted.Reply {
	return []scripted.Reply{
		{Run: fmt.Sprintf("echo '%s' > %s && %s", t.code, t.file, t.check())},
		{Result: encode(object{
			"summary": "Adds " + t.file + ".", "spec": t.title + ", in a file of its own.", "question": "", "commit_message": t.title,
			"decisions": []object{{"option": t.bet, "why": "the plan does not say, and it is easy to change"}},
			"rejected":  []object{{"option": t.rejected, "why": "more than the task asks for"}},
		})},
	}
}

type object = map[string]any

func encode(value object) string {
	data, _ := json.Marshal(value) // only strings come here
	return string(data)
}
