//go:build cgo

package desktop

const hasCgo = true
