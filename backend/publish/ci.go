package publish

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"eki/backend/api"
)

// What is sent of a failing CI.
const (
	maxJobs  = 20
	logLines = 150
	logBytes = 12 << 10
)

// job is one check of a pull request's latest commit.
type job struct{ Name, Bucket, Link, Description string }

func (p Pull) failingJobs(ctx context.Context) (jobs []job, err error) {
	out, err := p.hub.run(ctx, "", "pr", "checks", strconv.Itoa(p.number), p.hub.repoFlag(), "--json=name,bucket,link,description")
	switch {
	case err == nil:
		err = json.Unmarshal([]byte(out), &jobs)
	case strings.Contains(err.Error(), "no checks reported"):
		err = nil
	case strings.Contains(err.Error(), "unknown flag"):
		err = errOldGh
	}
	return slices.DeleteFunc(jobs, func(j job) bool { return j.Bucket != "fail" }), err
}

// Failures is the end of each failing job's log. Only GitHub Actions has logs to give.
func (p Pull) Failures(ctx context.Context) (words Words, err error) {
	jobs, err := p.failingJobs(ctx)
	if len(jobs) > maxJobs {
		words.Notes = append(words.Notes, fmt.Sprintf("left out %d of the %d failing jobs", len(jobs)-maxJobs, len(jobs)))
	}
	for _, j := range jobs[:min(len(jobs), maxJobs)] {
		text, err := p.log(ctx, j)
		if err != nil {
			text = strings.TrimSpace("Its log could not be read.\n" + j.Description + "\n" + j.Link)
			words.Notes = append(words.Notes, fmt.Sprintf("%s goes without its log (%v); to send that, pipe it to `eki rework`", j.Name, err))
		}
		words.Files = append(words.Files, api.File{Name: "CI job " + j.Name, Text: text})
	}
	return words, err
}

func (p Pull) log(ctx context.Context, j job) (string, error) {
	id := regexp.MustCompile(`/actions/runs/\d+/job/(\d+)`).FindStringSubmatch(j.Link)
	if id == nil {
		return "", fmt.Errorf("it ran outside GitHub Actions, at %s", j.Link)
	}
	// Unlike `gh run view`, this answers while other jobs still run.
	args := []string{"api", "repos/" + p.hub.repo + "/actions/jobs/" + id[1] + "/logs", "--hostname=" + p.hub.host}
	out, err := p.hub.run(ctx, "", append(args, "--allow-escape-sequences")...)
	if err != nil && strings.Contains(err.Error(), "unknown flag") { // an older gh, which allows them anyway
		out, err = p.hub.run(ctx, "", args...)
	}
	return logTail(out), err
}

// logTail ends at the last error, since the runner's clearing up follows that.
func logTail(log string) string {
	lines := strings.Split(strings.TrimPrefix(log, "\uFEFF"), "\n")
	for i, line := range slices.Backward(lines) {
		if strings.Contains(line, "##[error]") {
			lines = lines[:i+1]
			break
		}
	}
	lines = lines[max(0, len(lines)-logLines):]
	stamp := regexp.MustCompile(`^\d{4}-\d\d-\d\dT[\d:.]+Z `)
	for i, line := range lines {
		lines[i] = clip(ansi.Strip(stamp.ReplaceAllString(strings.TrimSuffix(line, "\r"), "")), logBytes/10)
	}
	tail := strings.Join(lines, "\n")
	return strings.ToValidUTF8(tail[max(0, len(tail)-logBytes):], "")
}
