package room_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"eki/test/rig"
)

// useModel adds a 14 GB model whose status is "loaded" or "unloaded", and whose replies are scripted.
func useModel(r *rig.Rig, status string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.Method == http.MethodGet {
			_, _ = io.WriteString(w, `{"data":[{"id":"m","owned_by":"llamacpp","status":{"value":"`+status+`"}}]}`)
			return
		}
		resp, err := http.Post(r.Model.URL+req.URL.Path, "application/json", req.Body)
		if err == nil {
			defer resp.Body.Close()
			_, _ = io.Copy(w, resp.Body)
		}
	}))
	r.T.Cleanup(server.Close)
	r.Config("[provider." + status + "]\ntype = 'openai'\nmemory_gb = 14\nurl = '" + server.URL + "'")
}

func TestAModelThatIsNotLoadedNeedsRoom(t *testing.T) {
	r := gated(t, roomy)
	useModel(r, "unloaded")
	useModel(r, "loaded")
	held := r.Must("ask", "-b", "-d", "--to", "unloaded", "model: say hello")
	awaitWaiting(r, held, "the model needs 14.0 GB of memory and 8.0 GB is spare")
	r.Must("ask", "-b", "--to", "loaded", "model: say hello")
	r.Must("run", "-b", "--", "true")
	if run := r.Show(held); run.Attempt != 0 {
		t.Errorf("it started: %+v", run)
	}
	if status := r.Must("status"); !strings.Contains(status, "needs 14.0 GB") {
		t.Errorf("the status does not say why:\n%s", status)
	}
	r.Must("hurry", held)
	r.Must("wait", held)
}

func TestBackgroundAsksTakeTurnsOnALocalModel(t *testing.T) {
	r := gated(t, roomy)
	r.UseServer("small")
	r.Must("ask", "-b", "-d", "--to", "small", "model: hold first")
	r.AwaitGate("first")
	second := r.Start("follow", r.Must("ask", "-b", "-d", "--to", "small", "model: say second"))
	second.Await("waiting for another background run")
	r.Must("ask", "--to", "small", "model: say now")
	if strings.Contains(fmt.Sprint(r.Model.Turns()), "say second") {
		t.Error("the second reached the model while the first was there")
	}
	r.Model.Gate("first").Open()
	if result := second.Finish(); result.Code != 0 || strings.TrimSpace(result.Stdout) != "second" {
		t.Errorf("the second gave %+v", result)
	}
}
