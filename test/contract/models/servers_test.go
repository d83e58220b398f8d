//go:build contract

// Package models_test runs eki against the real llama-server and Ollama, on a tiny hand-made model.
package models_test

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"eki/test/rig"
	"eki/test/tinygguf"
	"eki/test/tools"
)

// server is a real model server on a port of its own.
type server struct {
	t    *testing.T
	url  string
	port string
	dir  string
	cmd  *exec.Cmd
	boot func(tinygguf.Kind)
}

func newServer(t *testing.T) *server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	must(t, listener.Close())
	s := &server{t: t, url: "http://127.0.0.1:" + port, port: port, dir: t.TempDir()}
	t.Cleanup(s.kill)
	return s
}

func startLlama(t *testing.T, kind tinygguf.Kind, flags ...string) *server {
	s := newServer(t)
	s.boot = func(kind tinygguf.Kind) {
		args := append(s.llamaArgs(kind), flags...)
		s.start(exec.Command(args[0], args[1:]...), "/health")
	}
	s.boot(kind)
	return s
}

func (s *server) llamaArgs(kind tinygguf.Kind) []string {
	return []string{
		tool(s.t, "llama-server"), "-m", s.write("tiny.gguf", tinygguf.Model(kind)),
		"--host", "127.0.0.1", "--port", s.port, "-c", contextFor(kind, "2048"), "-np", "1", "-t", "1", "--offline",
	}
}

// contextFor gives an endless reply enough context to last until a test stops it.
func contextFor(kind tinygguf.Kind, usual string) string {
	if kind == tinygguf.Endless {
		return "32768"
	}
	return usual
}

func startOllama(t *testing.T, kind tinygguf.Kind) *server {
	s := newServer(t)
	s.boot = func(kind tinygguf.Kind) {
		serve := s.ollama("serve")
		serve.Env = append(serve.Env, "OLLAMA_CONTEXT_LENGTH="+contextFor(kind, "512"))
		s.start(serve, "/api/version")
		modelfile := "FROM " + s.write("tiny.gguf", tinygguf.Model(kind)) + "\nPARAMETER num_thread 1\n"
		if kind == tinygguf.Thinker {
			modelfile += `TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}` + "\n" +
				`{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}<|im_end|>{{ end }}<|im_start|>assistant` + "\n" + `"""`
		}
		if out, err := s.ollama("create", "tiny", "-f", s.write("Modelfile", []byte(modelfile))).CombinedOutput(); err != nil {
			t.Fatalf("ollama create: %v\n%s", err, out)
		}
	}
	s.boot(kind)
	return s
}

func (s *server) ollama(args ...string) *exec.Cmd {
	cmd := exec.Command(tool(s.t, "ollama"), args...)
	cmd.Env = []string{"OLLAMA_HOST=127.0.0.1:" + s.port, "OLLAMA_NO_CLOUD=1", "HOME=" + s.dir}
	return cmd
}

func (s *server) start(cmd *exec.Cmd, readyPath string) {
	cmd.Env = append(cmd.Env, "HOME="+s.dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(s.t, cmd.Start())
	s.cmd = cmd
	for end := time.Now().Add(rig.Patience); !s.answers(readyPath); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			s.t.Fatalf("%s never became ready", cmd)
		}
	}
}

func (s *server) answers(path string) bool {
	resp, err := http.Get(s.url + path)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	return resp.StatusCode == http.StatusOK
}

// kill ends the whole group, as Ollama's runner outlives its server.
func (s *server) kill() {
	if s.cmd != nil {
		_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL)
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}

func (s *server) write(name string, content []byte) string {
	path := filepath.Join(s.dir, name)
	must(s.t, os.WriteFile(path, content, 0o600))
	return path
}

// eachServer runs a test against both servers.
func eachServer(t *testing.T, kind tinygguf.Kind, test func(t *testing.T, s *server, name string)) {
	t.Parallel()
	t.Run("llama", func(t *testing.T) { t.Parallel(); test(t, startLlama(t, kind), "llama") })
	t.Run("ollama", func(t *testing.T) { t.Parallel(); test(t, startOllama(t, kind), "ollama") })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tool(t *testing.T, name string) string {
	return rig.Value(t)(tools.Path(name))
}
