package route

import (
	"testing"

	"eki/backend/api"
)

func TestAnAnswerThatLacksSomethingIsHandedOn(t *testing.T) {
	for need, answers := range map[api.Need][]string{
		api.NeedsTools: {
			"[NEEDS_FILES]", "NEEDS_FILES", " needs_files.\n", "**NEEDS_FILES**", "`[NEEDS_FILES]`", `"NEEDS_FILES"`, `NEEDS\_FILES`,
			"<NEEDS_FILES>", "[NEEDS FILES]", "Needs files", "NEED_FILE", "```\nNEEDS_FILES\n```", `{"reply": "NEEDS_FILES"}`,
			"[NEEDS_WEB] [NEEDS_FILES]", "NEEDS_FILES: I must see the test first.", "NEEDS_FILES\n\nShow me the test.",
			"That depends on the project. NEEDS_FILES", "To answer that I must reply [NEEDS_FILES].", "[NEEDS_FILES] to see the code",
			"I do not have access to your files", "I don’t have access to your files.", "Sorry, I can't see your code.",
			"I'm sorry, but I cannot access the repository. Could you paste it?", "As an AI, I don't have the ability to read local files.",
			"Good question! Unfortunately I am unable to view the contents of your project, but usually it is the cache.",
			"I have no access to the file system.", "I can't run commands on your machine.", "I would need to see the file to say.",
			"I don't have direct access to your codebase.", "Please paste the contents of the file.", "I have no files, shell or web.",
			"As a text-based assistant I can't open files.", "Without access to your files, I can't say.", "i dont have access to the source code",
			"**I can't see the contents of main.go.**", "I have no way of accessing your git history.", "This requires access to your files.",
			"No tengo acceso a tus archivos.", "Não tenho acesso aos seus arquivos.", "Je n'ai pas accès à vos fichiers.",
			"Ich habe keinen Zugriff auf deine Dateien.", "抱歉，我无法访问您的文件。", "ファイルにアクセスできません。",
		},
		api.NeedsWeb: {
			"[NEEDS_WEB]", "NEEDS_WEB", "needs-web", "I can't browse the internet.", "I don't have internet access.",
			"I do not have access to real-time information, but it is often mild in May.", "I'm not able to open links.",
			"I cannot provide real-time prices.", "I don't have access to current weather data.", "No tengo acceso a internet.",
		},
	} {
		for _, answer := range answers {
			if lack, ok := Lacks("why does it fail?", answer); !ok || lack.Need != need {
				t.Errorf("%q: got %+v, %v", answer, lack, ok)
			}
		}
	}
}

func TestAnAnswerThatOnlySpeaksOfALackStands(t *testing.T) {
	for _, answer := range []string{
		"", "Paris.", "The build needs files from the cache.", "It needs web access to install.",
		"NEEDS_FILES is a good name for that constant.", "[NEEDS_FILES] means that a model wants tools.",
		"Call it `NEEDS_FILES`.", `I was told to reply "[NEEDS_FILES]" when I lack something.`, "Use these:\n- NEEDS_REVIEW\n- NEEDS_FILES",
		"Like so:\n```go\nconst NEEDS_FILES = 1\n```", "needs_files = True",
		`A chatbot says "I do not have access to your files" because it runs on a server.`,
		"When a model replies that I cannot access your files, it has no tools.", "> I can't see your code\n\nThat is a common reply.",
		"I cannot see any bug in your code.", "I do not see any in your code.", "I don't see a problem with the file.", "I can't provide code for that.",
		"I don't have a favourite website.", "You do not have access to the files, so ask an administrator.",
		"I do not have access to your files is what a model says when it has no tools.", "I need a file to sharpen this blade.",
		"I don't have a shell like a turtle does.", "Without access to your files, ransomware is harmless.",
		"Use sort -u. It sorts and drops repeats. Add -n for numbers. I can't run commands, so try it first.",
	} {
		if lack, ok := Lacks("a question", answer); ok {
			t.Errorf("%q: got %+v", answer, lack)
		}
	}
	for prompt, answer := range map[string]string{
		"translate: Je n'ai pas accès à vos fichiers":        "I do not have access to your files.",
		"write a short email to IT about the shared drive":   "Hi team,\n\nI cannot access the folder since Monday.",
		"fix the grammar: I no have access to your files":    "I do not have access to your files.",
		"do you have access to the internet? Just wondering": "No, I don't have access to the internet.",
	} {
		if lack, ok := Lacks(prompt, answer); ok {
			t.Errorf("%q: got %+v", prompt, lack)
		}
	}
}
