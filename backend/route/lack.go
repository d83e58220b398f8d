package route

import (
	"regexp"
	"strings"

	"eki/backend/api"
	"eki/backend/route/mention"
)

// Lack is a need that a model's answer says it has.
type Lack struct {
	Need   api.Need
	Worded bool // in the model's own words, which may come with a guess; otherwise by the signal
}

// Lacks reads an answer for a signal, however it is dressed, or for words to the same effect. An answer that quotes
// either, explains it or was asked to write it has no lack.
func Lacks(prompt, answer string) (Lack, bool) {
	prompt, answer = ends(prompt), strings.TrimSpace(strings.ReplaceAll(ends(answer), "’", "'"))
	if need, ok := signalled(answer); ok {
		return Lack{Need: need}, true
	}
	need, ok := admitted(opening(answer))
	if !ok {
		return Lack{}, false
	}
	// A translation or a letter may say anything, but does not ask for text to be pasted.
	composed := wantsWording().MatchString(prompt) && !strings.Contains(answer, "paste")
	return Lack{Need: need, Worded: true}, !composed
}

// QuotesSignal reports whether a prompt holds a signal, which the model may then well repeat.
func QuotesSignal(prompt string) bool {
	prompt = strings.ToUpper(prompt)
	return strings.Contains(prompt, "NEEDS_FILES") || strings.Contains(prompt, "NEEDS_WEB")
}

const signalWord = `(?:(?i:needs?\\?[_-](?:files?|web))|NEEDS? (?:FILES?|WEB))`

var (
	quotation = mention.Pattern("(?s)```.*?(```|$)|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|«[^»\n]*»|「[^」\n]*」|(?m:^>[^\n]*)")
	// The whole answer, whatever marks are around it.
	onlySignal = mention.Pattern(`^\W*(?:text\n|\w+"?: ?)?\W*(?:(?:` + signalWord + `|(?i:needs (?:files|web)))(?:\W|_|or|and)*)+$`)
	// Or in place of a sentence, and not as the subject of one.
	signalAmongText = mention.Pattern(`(?:^[*_(<]*` + signalWord + `|\[ ?` + signalWord + ` ?\])[*_)>]*(?: *(?:$|[\n.:,;!(\[—–-])| +(?:[A-Z]|to |because |since ))` +
		`|[.!?:]\s+[*_(<]*` + signalWord + `\W*$`)
)

func signalled(answer string) (api.Need, bool) {
	said := onlySignal().FindString(answer)
	if said == "" {
		said = signalAmongText().FindString(quotation().ReplaceAllString(answer, "…"))
	}
	if strings.Contains(strings.ToLower(said), "file") {
		return api.NeedsTools, true
	}
	return api.NeedsWeb, said != ""
}

// opening is the first sentences of an answer, without what it quotes. A model that lacks something says so at once.
func opening(answer string) string {
	return firstSentences().FindString(quotation().ReplaceAllString(answer, "…"))
}

const (
	clauseStart = `(?i)(?:^\W{0,2}|[.!,;—\n]\s*|\b(?:but|as|since|because|and|so|afraid|sorry|unfortunately|note that|AI|model|assistant) )`
	cannot      = clauseStart + `(?:I(?: am|'m)?(?: \w+ly| also| still)? (?:do not|don'?t|can'?t|can ?not|unable|not able|have no|lack|won't be able|` +
		`(?:would |will )?need (?:access|to))|(?:this|that) (?:would )?requires? access to your)`
	// Only such words may stand between "cannot" and the thing: "I cannot see a bug in your code" is an answer.
	reaching = `(?:,? (?:have|\w+ly|direct|the|ability|capability|means|tools|way|to|access(?:ing)?|reading|seeing|source|project|git|information|see|view|read|open|inspect|examine|browse|check|look|` +
		`up|at|into|search|fetch|retrieve|visit|list|modify|edit|or|and|your|any|local|external|specific|actual|this|that|these|those|` +
		`contents?|of|a|user's|personal|visibility|interact|with|connect|…))*,? `
	filesThing = `(?:files?|file ?systems?|repo|repository|repositories|codebase|director(?:y|ies)|folders?|terminal|source code|shell access|\w+\.(?:go|py|[jt]sx?|rs|rb|java|md|json|ya?ml|txt)|` +
		`your (?:\w+ )?(?:code|project|shell|branch|commits|git history|computer|machine|system|environment|logs|disk)|(?:run|execute) (?:\w+ )?(?:commands|code|tests|scripts))\b`
	webThing = `(?:(?:provide|give you|give|in) )?(?:internet|web|websites?|web ?pages?|urls?|links?|online|browsing|real[- ]?time|` +
		`(?:live|current|up-to-date|latest|today's) (?:\w+ )?(?:data|information|news|weather|prices?|events|scores|updates))\b`
	// In Portuguese, Spanish, French and German, then Chinese and Japanese.
	cannotAbroad = `(?:não tenho acesso|não (?:consigo|posso) acessar|no tengo acceso|no puedo acceder|je n'ai pas accès|` +
		`je ne peux pas accéder|ich habe (?:leider )?keinen zugriff)(?: \S+){0,3}[ ']`
	cannotInChinese = `我(?:目前)?(?:无法|不能|没有办法)(?:直接)?(?:访问|查看|读取|获取|浏览)[^，。]{0,8}`
)

var (
	firstSentences = mention.Pattern(`(?s)^(?:.{0,240}?(?:[.!?]\s|[。\n]|$)\s*){1,2}`)
	lacksFiles     = mention.Pattern(cannot + reaching + filesThing +
		`|^without (?:access to|seeing) your` + reaching + filesThing + `, I (?:can'?t|can ?not|am unable)` +
		`|^(?:\w+[.!,] )?(?:please|(?:could|can) you(?: please)?) (?:paste|share|provide|upload)` + reaching + filesThing +
		`|` + cannotAbroad + `(?:arquivos?|archivos?|fichiers?|dateien|reposit[oó]rio|dépôt)` +
		`|` + cannotInChinese + `(?:文件|代码|仓库|项目)|^[^。]{0,40}(?:ファイル|リポジトリ)[^。]{0,8}アクセス[^。]{0,6}できません`)
	lacksWeb = mention.Pattern(cannot + reaching + webThing +
		`|` + cannotAbroad + `(?:internet|temp[os]+ r[eé]a?e?l|tiempo real|echtzeit)` +
		`|` + cannotInChinese + `(?:互联网|网络|网页|实时)|^[^。]{0,40}(?:インターネット|リアルタイム)[^。]{0,8}アクセス[^。]{0,6}できません`)
	wantsWording = mention.Pattern(`(?i)\b(?:translat|tradu|übersetz|rephras|paraphras|reword|proofread|role-?play|pretend|how (?:do|would) (?:you|i) say|` +
		`do you have access|grammar|repeat after|more (?:polite|formal)|(?:write|draft|compose|rewrite)\b[^.\n]{0,40}\b(?:e-?mail|message|letter|reply|note|ticket|poem|haiku|story|dialogue|sentence)\b)|翻译|翻訳`)
)

func admitted(text string) (api.Need, bool) {
	says := func(lack *regexp.Regexp) bool {
		at := lack.FindStringIndex(text)
		// The words may be the subject of a sentence, with no quotes around them.
		return at != nil && !strings.HasPrefix(text[at[1]:], " is ") && !strings.HasPrefix(text[at[1]:], " means ")
	}
	if says(lacksFiles()) {
		return api.NeedsTools, true
	}
	return api.NeedsWeb, says(lacksWeb())
}
