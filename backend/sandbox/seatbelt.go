package sandbox

import (
	"fmt"
	"strings"
)

// In a profile the last rule that matches wins.
const seatbeltBase = `(version 1)
(allow default)
(deny file-write* network* appleevent-send lsopen job-creation)
(allow file-write* (subpath "/dev") (subpath "/private/tmp") (subpath "/private/var/folders"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

func seatbelt(rules []rule) []string {
	args, profile := []string{"/usr/bin/sandbox-exec"}, seatbeltBase
	for i, r := range rules {
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		profile += strings.ReplaceAll([]string{
			readable: "(allow file-read-data @)\n(deny file-write* @)\n",
			writable: "(allow file-read-data file-write* @)\n(allow network-bind (local unix-socket @))\n(allow network-outbound (remote unix-socket @))\n",
			hidden:   "(deny file-read-data file-write* @)\n",
		}[r.access], "@", fmt.Sprintf(`(subpath (param "P%d"))`, i))
	}
	return append(args, "-p", profile)
}
