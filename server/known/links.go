package known

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// People move a folder and leave a link in its place. Paths are stored resolved, so what lies behind it has moved too.

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func isBehindLink(path string) bool { return slices.ContainsFunc(lineage(filepath.Dir(path)), isLink) }

// noteLink has nothing be at a known path that now leads elsewhere. Its folder must have been noted first.
func (s *Survey) noteLink(path string) {
	target := ""
	if folder := s.linked[filepath.Dir(path)]; folder != "" {
		target = filepath.Join(folder, filepath.Base(path))
	}
	if s.last[path].IsFolder && isLink(path) {
		target, _ = filepath.EvalSymlinks(path) // a broken link leads nowhere
	}
	if target != "" {
		s.linked[path], s.now[path] = target, sighting{}
	}
}
