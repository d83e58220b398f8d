// Package pages checks who can read the board, and what is kept in reviews/.
package pages

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"eki/test/rig"
	"eki/test/scripted"
	"eki/test/stack"
)

func request(r *rig.Rig, method, address, host string) (status int, body string) {
	req, err := http.NewRequest(method, address, nil)
	r.Check(err)
	req.Host = host
	resp, err := new(http.Transport).RoundTrip(req)
	r.Check(err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	r.Check(err)
	return resp.StatusCode, string(text)
}

func TestOnlyTheWholeAddressReadsTheBoard(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Must("run", "--", "echo", "private")
	web, board := r.Web()
	address, err := url.Parse(board)
	r.Check(err)
	root := "http://" + address.Host + "/"
	for _, c := range []struct {
		method, address, host string
		want                  int
	}{
		{"GET", board, "", http.StatusOK},
		{"GET", board + "run/1", "localhost:" + address.Port(), http.StatusOK},
		{"GET", root, "", http.StatusForbidden},
		{"GET", root + "run/1", "", http.StatusForbidden},
		{"GET", root + "changes", "", http.StatusForbidden},
		{"GET", board[:len(board)-2] + "/", "", http.StatusForbidden},
		{"GET", board, "rebound.example:" + address.Port(), http.StatusForbidden},
		{"POST", board + "run/1", "", http.StatusMethodNotAllowed},
		{"GET", board + "run/2", "", http.StatusNotFound},
		{"GET", board + "task/..%2F..%2Fruns%2F1", "", http.StatusNotFound},
	} {
		if status, body := request(r, c.method, c.address, c.host); status != c.want || strings.Contains(body, "private") != (c.want == http.StatusOK) {
			t.Errorf("%+v gave %d: %.200s", c, status, body)
		}
	}
	if taken := r.Eki("web", "--port", address.Port()); taken.Code != 1 || !strings.Contains(taken.Stderr, "choose another port") {
		t.Errorf("on a port in use: %+v", taken)
	}
	r.Check(web.Process.Signal(os.Interrupt))
	if code := web.Finish().Code; code != 0 || address.Hostname() != "127.0.0.1" {
		t.Errorf("served %s and exited %d", address.Host, code)
	}
	if conn, err := net.Dial("tcp", address.Host); err == nil {
		conn.Close()
		t.Error("the port is still open")
	}
}

func TestTheTokenIsNeverOnACommandLine(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for _, opener := range []string{"open", "xdg-open"} {
		r.Write(r.Bin+"/"+opener, "#!/bin/sh\necho \"$*\" >~/opened\n")
	}
	web := r.Terminal(r.Command("eki", "web"))
	web.Await("Ctrl-C")
	opened := r.AwaitFile(r.Home + "/opened")
	info, err := os.Stat(opened)
	r.Check(err)
	if board := strings.Fields(web.Output())[0]; info.Mode().Perm() != 0o600 || !strings.Contains(r.Read(opened), "url="+board) {
		t.Errorf("opened %s (%v), which holds %s", opened, info.Mode(), r.Read(opened))
	}
}

func TestALongHistoryMakesNoLongPage(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.UseServer("local")
	r.Model.SetScript(func(scripted.Turn) scripted.Reply {
		return scripted.Reply{Text: []string{strings.Repeat("word ", 100_000) + "finally"}}
	})
	r.Sh(`eki ask --to local hello >/dev/null; eki run -- seq 1000000 >/dev/null; for i in $(seq 45); do eki run -d -- true; done; eki wait`)
	_, board := r.Web()
	for page, want := range map[string]string{"": `run/47"`, "run/1": "word finally", "run/2": "1000000"} {
		_, body := request(r, "GET", board+page, "")
		if !strings.Contains(body, want) || len(body) > 200<<10 || strings.Contains(body, `run/3"`) {
			t.Errorf("%q has %d bytes, and ends in %s", page, len(body), body[max(len(body)-4000, 0):])
		}
	}
}

func TestTheBoardListsOnlyTheLatestOfThePast(t *testing.T) {
	tasks := stack.Chain("a", "b")
	for i := range 30 {
		tasks = append(tasks, stack.Task{Name: fmt.Sprint("old", i), Merged: true})
	}
	s := stack.New(t, tasks...)
	s.Must("discard", "a-01")
	_, board := s.Web()
	_, body := request(s.Rig, "GET", board, "")
	if strings.Count(body, `class="card task"`) != 25 || !strings.Contains(body, "nobody <span>31<") || !strings.Contains(body, "task/a-01") {
		t.Error(body)
	}
	if status, _ := request(s.Rig, "GET", board+"task/old0-01", ""); status != http.StatusOK {
		t.Errorf("an old task's page gave %d", status)
	}
}
