//go:build !cgo

package tray

import "context"

// show has nothing to show: the menu bar needs cgo, as desktop.TrayProblem has said.
func show(context.Context, App, error, func()) {}

// AwaitFiles gives none: they come as arguments.
func AwaitFiles() []string { return nil }
