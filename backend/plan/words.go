package plan

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// meaning is what a word stands for in a plan. A pattern can name one in braces, as in `{task} \d+`.
type meaning string

const (
	taskWord        meaning = "task"
	phaseWord       meaning = "phase"
	asideWord       meaning = "aside" // is counted, as steps are, but is no step
	checkpointWord  meaning = "checkpoint"
	noneWord        meaning = "none"
	andWord         meaning = "and"
	tasksHeading    meaning = "tasks"
	todoHeading     meaning = "todo"
	storyHeading    meaning = "subtasks"
	stepsHeading    meaning = "steps"
	progressHeading meaning = "progress"
	execPlanHeading meaning = "execplan"
	decidedHeading  meaning = "decisions"
	criteriaHeading meaning = "criteria" // its boxes describe the result, and are not things to do
	orderHeading    meaning = "order"
	commandsHeading meaning = "commands"
	manualHeading   meaning = "byhand"
	afterLabel      meaning = "after"   // eki's own word, so everything in it must name a task
	dependsLabel    meaning = "depends" // other people's words, which come with prose attached
	blocksLabel     meaning = "blocks"  // the same, said from the other end
	checkLabel      meaning = "check"
	mustNotLabel    meaning = "mustnot"
	statusLabel     meaning = "status"
	idLabel         meaning = "id"
	titleLabel      meaning = "title"
	beforeLabel     meaning = "before" // shows that the "After:" following it is prose
	idColumn        meaning = "number"
	titleColumn     meaning = "name"
	detailColumn    meaning = "detail"
	doneMark        meaning = "done" // a mark counts in a title too, a status only where one is expected
	cancelledMark   meaning = "cancelled"
	optionalMark    meaning = "optional"
	manualMark      meaning = "manual"
	doneStatus      meaning = "closed"
	cancelledStatus meaning = "dropped"
	reviewStatus    meaning = "review"
	deferredStatus  meaning = "deferred"
)

// words is every word that eki knows: English | Portuguese | Spanish | French | German | Chinese | Japanese | others.
// Case, accents, spaces and punctuation do not count.
//
//nolint:misspell // most of them are not English
var words = [...]struct {
	meaning
	phrases string
}{
	{taskWord, "task, user story, story, ticket, issue | tarefa, história de usuário, história | tarea, historia de usuario, historia | tâche, récit | aufgabe | 任务, 任務, 用户故事, 故事 | タスク, ストーリー | 작업, задача"},
	{phaseWord, "phase, step, stage, milestone, chunk, part | fase, etapa, passo, marco, parte | fase, etapa, paso, hito, parte | étape, jalon, partie | schritt, stufe, etappe, meilenstein, teil | 阶段, 階段, 步骤, 步驟, 步, 里程碑, 部分 | フェーズ, ステップ, 段階, 手順, マイルストーン"},
	{asideWord, "option, alternative, approach, example, scenario, case, use case, test case, appendix, figure, table, question, decision, risk, goal, requirement, property, priority, tier, version, release, p, q, v, ac, fr, nfr, adr, req, sc, tc, uc, d, r | rf, rnf, opção, alternativa, exemplo, cenário, caso, anexo, pergunta, decisão, risco, requisito, prioridade, versão | opción, ejemplo, escenario, pregunta, decisión, riesgo, prioridad, versión | exemple, scénario, cas, annexe, risque, exigence, priorité | variante, beispiel, szenario, anhang, frage, entscheidung, risiko, anforderung, priorität | 方案, 选项, 示例, 场景, 附录, 决策, 风险, 需求, 优先级, 版本 | 案, 例, シナリオ, 付録, リスク, 要件, 優先度, バージョン"},
	{checkpointWord, "checkpoint, final checkpoint | ponto de verificação | punto de control | point de contrôle | kontrollpunkt | 检查点, 最终检查点 | チェックポイント, 最終チェックポイント"},
	{noneWord, "none, nothing, n/a, null, no dependencies, no dependency, no blockers, no blocker, no prerequisites, no prerequisite, no prereqs | nenhuma, nenhum, nada, sem dependências | ninguna, ninguno, sin dependencias | aucune, aucun, rien | keine, nichts | 无, 無, 没有, 无依赖 | なし, 無し, 特になし"},
	{andWord, "and | e | y | et | und | 和, 与, 及 | と, および"},
	{tasksHeading, "tasks, task list, implementation tasks | tarefas, lista de tarefas | tareas, lista de tareas | tâches, liste des tâches | aufgaben, aufgabenliste | 任务, 任務, 任务列表, 任务清单 | タスク, タスク一覧, タスクリスト"},
	{todoHeading, "todo, todos, tickets, backlog | a fazer, pendências | por hacer, pendientes | à faire | zu erledigen | 待办, 待办事项 | やること"},
	{storyHeading, "tasks / subtasks, tasks and subtasks | tarefas / subtarefas, tarefas e subtarefas | tareas / subtareas, tareas y subtareas | tâches / sous-tâches, tâches et sous-tâches | aufgaben / unteraufgaben, aufgaben / teilaufgaben | 任务 / 子任务, 任務 / 子任務, 任务与子任务 | タスク / サブタスク"},
	{stepsHeading, "steps, plan, implementation, implementation steps, implementation plan, implementation order, plan of work, changes, proposed changes, milestones, phases | passos, etapas, fases, plano de implementação, implementação | pasos, pasos de implementación, plan de implementación, implementación | étapes, mise en œuvre, plan d'implémentation | schritte, umsetzung, umsetzungsschritte | 步骤, 实施步骤, 实现步骤, 实施计划 | 手順, 実装手順, 実装ステップ, 実装計画"},
	{progressHeading, "progress | progresso | progreso | progression, avancement | fortschritt | 进度, 进展 | 進捗, 進捗状況"},
	{execPlanHeading, "plan of work, concrete steps, decision log, surprises & discoveries, surprises and discoveries | plano de trabalho, registro de decisões | plan de trabajo, registro de decisiones | plan de travail, journal des décisions | arbeitsplan, entscheidungsprotokoll | 工作计划, 决策日志, 决策记录 | 作業計画, 決定ログ"},
	{decidedHeading, "decisions, decisions made, decisions already made, key decisions, design decisions | decisões, decisões tomadas | decisiones, decisiones tomadas | décisions prises | entscheidungen | 决策, 决定, 关键决策 | 決定事項, 決定"},
	{criteriaHeading, "success criteria, success metrics, acceptance criteria, exit criteria, completion criteria, definition of done, done when, out of scope, non goals, open questions, review checklist, validation checklist, acceptance checklist, review acceptance checklist | critérios de aceitação, critérios de aceite, critérios de sucesso, definição de pronto, definição de concluído, fora do escopo, fora de escopo | criterios de aceptación, criterios de éxito, definición de hecho, definición de terminado, fuera de alcance, preguntas abiertas | critères d'acceptation, critères de succès, critères de réussite, définition de terminé, hors périmètre, questions ouvertes | akzeptanzkriterien, abnahmekriterien, erfolgskriterien, nicht-ziele, offene fragen | 验收标准, 驗收標準, 成功标准, 完成标准, 非目标 | 受け入れ基準, 受け入れ条件, 受入基準, 完了条件, 成功基準, スコープ外"},
	{orderHeading, "dependenc, execution order | dependência, ordem de execução | orden de ejecución | dépendance, ordre d'exécution | abhängigkeit, reihenfolge | 依赖, 依賴, 执行顺序 | 依存, 実行順"},
	{commandsHeading, "validation commands, quality gates | comandos de validação | comandos de validación | commandes de validation | prüfbefehle | 验证命令 | 検証コマンド"},
	{manualHeading, "manual steps, manual tasks, manual testing, manual verification, post completion | passos manuais, testes manuais | pasos manuales, pruebas manuales | étapes manuelles, tests manuels | manuelle schritte, manuelle tests | 手动步骤, 手动测试 | 手動作業, 手動テスト"},
	{afterLabel, "after | depois de, depois, após | después de, después, tras | après | nach | 之后 | 後"},
	{dependsLabel, "depends on, depends, dependencies, dependency, deps, blocked by, requires, needs, follows, prerequisites, prerequisite | depende de, depende, dependências, dependência, bloqueada por, bloqueado por, requer, pré-requisitos, pré-requisito | requiere, requisitos previos, prerrequisitos | dépend de, dépendances, dépendance, bloqué par, bloquée par, prérequis | hängt ab von, abhängig von, abhängigkeiten, abhängigkeit, blockiert durch, benötigt, voraussetzungen, voraussetzung | 依赖, 依賴, 依赖于, 依赖项, 依赖关系, 依赖任务, 前置, 前置任务, 前置条件, 前置依赖 | 依存, 依存関係, 依存タスク, 依存先, 前提, 前提条件, 前提タスク"},
	{blocksLabel, "blocks | bloqueia | bloquea | bloque | blockiert | 阻塞 | ブロック"},
	{checkLabel, "check | verificação, verificar | verificación, comprobación, comprobar | vérification, vérifier | prüfung, prüfen | 检查, 验证 | チェック, 検証, 確認"},
	{mustNotLabel, "must not | não deve, não pode | no debe | ne doit pas | darf nicht | 不得, 禁止 | 禁止事項"},
	{statusLabel, "status | estado, situação | estatus | statut, état | zustand | 状态, 狀態 | ステータス, 状態"},
	{idLabel, "id"},
	{titleLabel, "title | título | título | titre | titel | 标题, 標題 | タイトル"},
	{beforeLabel, "before | antes | antes | avant | vorher, vor | 之前 | 前"},
	{idColumn, "no, nr, num, number, key, ref, order | nº, número, ordem, código | orden | n°, numéro, ordre | nummer | 编号, 編號, 序号, 任务ID, 任务编号 | 番号, タスクID"},
	{titleColumn, "name, summary, item, work item, feature, deliverable, action | nome, atividade, entrega | nombre, actividad | nom, intitulé | bezeichnung, arbeitspaket, maßnahme | 名称, 任务名称, 任务名, 事项 | 名前, タスク名, 作業, 項目"},
	{detailColumn, "description, details, what, scope, goal | descrição | descripción | détails | beschreibung | 描述, 说明, 内容, 任务描述 | 説明, 概要, 作業内容"},
	{doneMark, "done, complete, completed, finished | concluída, concluído, concluídas, concluídos, feito, feita | hecho, hecha, completada, completado, completadas, terminada, terminado | terminé, terminée, terminées, fait | erledigt, abgeschlossen, fertig | 已完成, 完成 | 完了, 完了済み, 済み, 済"},
	{cancelledMark, "cancelled, canceled | cancelada, cancelado | descartada | annulé, annulée | abgebrochen, verworfen | 已取消 | 中止"},
	{optionalMark, "optional, optional tasks | opcional | opcionales | optionnel, optionnelle, facultatif, facultative | optionale aufgaben | 可选, 可選 | 任意, オプション"},
	{manualMark, "manual | manual | manual | manuel, manuelle | manuell | 手动, 手動 | 手作業"},
	{doneStatus, "closed, merged, shipped, resolved, implemented | completo, completa, finalizado, finalizada, implementado, implementada | cerrada, cerrado | livré, fermé | umgesetzt, geschlossen | 已实现, 已合并 | 実装済み, 対応済み"},
	{cancelledStatus, "wontfix, won't do, dropped, abandoned, superseded, skipped | abandonada | abandonado | abandonné | entfällt | 取消, 已废弃 | キャンセル"},
	{reviewStatus, "review, in review, ready for review | em revisão | en revisión | en revue | in prüfung | 待审查, 审核中 | レビュー中, レビュー待ち"},
	{deferredStatus, "deferred, postponed, on hold | adiada, adiado | aplazada, pospuesta | reporté, reportée | zurückgestellt | 推迟, 暂缓 | 保留, 延期"},
}

// sense is one meaning of a phrase.
type sense struct {
	meaning
	isEnglish bool
}

var senses = sync.OnceValue(func() map[string][]sense {
	known := map[string][]sense{}
	for _, row := range words {
		for language, phrases := range strings.Split(row.phrases, " | ") {
			for phrase := range strings.SplitSeq(phrases, ", ") {
				known[fold(phrase)] = append(known[fold(phrase)], sense{row.meaning, language == 0})
			}
		}
	}
	return known
})

// fold keeps the letters and digits of text, in lower case and without accents.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// senseOf gives the first meaning of text that is among those asked for, or a zero one.
func senseOf(text string, among ...meaning) sense {
	const longest = 80
	if len(text) <= longest {
		for _, s := range senses()[fold(text)] {
			if slices.Contains(among, s.meaning) {
				return s
			}
		}
	}
	return sense{}
}

func means(text string, among ...meaning) bool { return senseOf(text, among...).meaning != "" }

// opensWith gives the meaning of the first few words of text, as in "Done, on Friday".
func opensWith(text string, among ...meaning) meaning {
	first := strings.Fields(sameTitle(clip(text, 60)))
	for n := min(len(first), 4); n > 0; n-- {
		if s := senseOf(strings.Join(first[:n], ""), among...); s.meaning != "" {
			return s.meaning
		}
	}
	return ""
}

// pattern compiles a regular expression on first use, so that start-up does not pay for it.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		for _, row := range words {
			if name := "{" + string(row.meaning) + "}"; strings.Contains(expr, name) {
				expr = strings.ReplaceAll(expr, name, anyOf(row.phrases))
			}
		}
		return regexp.MustCompile(expr)
	})
}

// anyOf matches each of the phrases, with or without its accents, and the longest if one starts another.
func anyOf(phrases string) string {
	bare := strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return r
	}, norm.NFD.String(phrases))
	all := strings.Split(strings.ReplaceAll(phrases+", "+norm.NFC.String(bare), " | ", ", "), ", ")
	slices.Sort(all)
	slices.Reverse(all)
	return "(?:" + strings.ReplaceAll(strings.Join(slices.Compact(all), "|"), " ", `[ \t_-]*`) + ")"
}
