// Command eki is the command line, the engine and the worker in one binary.
package main

import (
	"os"

	"eki/app/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
