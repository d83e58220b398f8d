// Command eki is the command line.
package main

import (
	"os"

	"eki/app/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
