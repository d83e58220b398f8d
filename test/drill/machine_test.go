package drill

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"eki/backend/proc"
)

const year = 365 * 24 * 3600 * 1000 // in milliseconds

// database opens eki.db as another program would.
func (d drill) database() *sql.DB {
	db, err := sql.Open("sqlite", "file:"+d.EkiHome.Database()+"?_pragma=busy_timeout(60000)&_txlock=immediate")
	d.Check(err)
	return db
}

func (d drill) sql(statement string, args ...any) {
	d.T.Helper()
	db := d.database()
	defer db.Close()
	_, err := db.Exec(statement, args...)
	d.Check(err)
}

// holdDatabase takes the write lock.
func (d drill) holdDatabase() (release func()) {
	db := d.database()
	lock, err := db.Begin()
	d.Check(err)
	return func() {
		d.Check(lock.Rollback())
		d.Check(db.Close())
	}
}

// moveStoredTimes stands for a jump of the clock the other way, since a test cannot set the clock.
func (d drill) moveStoredTimes(by int64) {
	d.sql(`BEGIN IMMEDIATE; UPDATE runs SET created_at = created_at + ?1, started_at = started_at + ?1, ended_at = ended_at + ?1,
			not_before = not_before + ?1 * (not_before BETWEEN 1 AND 1e15);
		UPDATE cooldowns SET since = since + ?1, until = until + ?1; COMMIT`, by)
}

// everything lists eki's own processes first: a command whose worker sees it killed has simply failed.
func (d drill) everything() []proc.Identity {
	return slices.Concat(d.daemons(), d.members(d.Families()[0]))
}

var identity = regexp.MustCompile(`\d+/\d+/[\w-]+`)

// reboot kills everything, and gives every process id on record to a stranger, which has to outlive the test.
func (d drill) reboot() {
	for _, list := range []func() []proc.Identity{d.daemons, d.everything} {
		for left := list(); len(left) > 0; left = list() {
			d.Kill(left...)
		}
	}
	stranger := exec.Command("sleep", "86400")
	stranger.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	d.Check(stranger.Start())
	now := proc.Identify(stranger.Process.Pid)
	d.T.Cleanup(func() {
		if !now.Signal(syscall.SIGKILL) {
			d.T.Error("eki ended a process that only shared an id with one of its own")
		}
		_ = stranger.Wait()
	})
	// Even its start time is the one on record; only the boot differs.
	old := string(now[:strings.LastIndex(string(now), "/")]) + "/an-earlier-boot"
	d.sql(`UPDATE runs SET worker = ?, worker_pid = ? WHERE state = 'running'`, old, stranger.Process.Pid)
	locks, _ := filepath.Glob(d.EkiHome.Path("locks", "*"))
	for _, lock := range append(locks, d.EkiHome.EngineLock()) {
		d.Check(os.WriteFile(lock, []byte(identity.ReplaceAllString(d.Read(lock), old)), 0o600))
	}
}
