// Command htmlclay opens any HTML page for a person and their agent to edit at the same time.
package main

import (
	"os"

	"htmlclay/app/cli"
)

func main() { os.Exit(cli.Main()) }
