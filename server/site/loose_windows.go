package site

import "io/fs"

// isMounted is never true: a resolved path names a disk by its letter.
func isMounted(string, fs.FileInfo) bool { return false }
