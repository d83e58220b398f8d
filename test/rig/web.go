package rig

import "strings"

// Web starts `eki web`, and returns it with the board's address.
func (r *Rig) Web() (*Process, string) {
	r.T.Helper()
	web := r.Start("web")
	web.Await("/\n")
	return web, strings.Fields(web.Output())[0]
}
