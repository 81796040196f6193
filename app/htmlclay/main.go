// Command htmlclay makes HTML files save themselves, and lets a page ask a local program to edit its file.
package main

import (
	"os"

	"htmlclay/app/cli"
)

func main() { os.Exit(cli.Main()) }
