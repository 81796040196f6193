//go:build !darwin

package known

// AsOnDisk has nothing to do. On Windows, resolving a path has given it the disk's case, and Linux watches the file itself.
func AsOnDisk(path string) string { return path }
