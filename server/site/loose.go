package site

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
)

// IsLoose reports whether path is a page whose neighbours are none of its business: it lies in a catch-all
// folder or in a hidden one, or is hidden itself. Such a page is its own anchor.
func (d Dirs) IsLoose(path string) bool {
	return IsDocument(path) && (!holds(d.Top(path), path) || d.IsCatchAll(filepath.Dir(path))) && !IsFolder(path)
}

// IsCatchAll reports whether unrelated files gather in a resolved folder: home and the folders above it, Downloads,
// Desktop, Documents, a temporary folder, one that all users share, or a disk's root.
func (d Dirs) IsCatchAll(folder string) bool {
	if Within(folder, d.Home) || filepath.Dir(folder) == folder {
		return true
	}
	info, err := os.Stat(folder)
	if err != nil {
		return false
	}
	if info.Mode()&fs.ModeSticky != 0 || isMounted(folder, info) {
		return true
	}
	named := []string{os.TempDir(), xdg.UserDirs.Desktop, xdg.UserDirs.Documents, xdg.UserDirs.Download, xdg.UserDirs.PublicShare}
	for _, name := range []string{"Desktop", "Documents", "Downloads"} {
		named = append(named, filepath.Join(d.Home, name))
	}
	return slices.ContainsFunc(named, func(path string) bool {
		other, err := os.Stat(path)
		return err == nil && os.SameFile(info, other)
	})
}

// isShareable reports whether a folder's pages get all its files without the person's saying so.
func (d Dirs) isShareable(folder string) bool {
	return holds(d.Top(folder), folder) && !d.IsCatchAll(folder)
}

// holds reports whether path is folder, or lies below it with no hidden name on the way.
func holds(folder, path string) bool {
	return Within(folder, path) && !strings.Contains(path[len(strings.TrimSuffix(folder, separator)):], separator+".")
}
