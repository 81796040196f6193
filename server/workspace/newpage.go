package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"htmlclay/assets/templates"
	"htmlclay/server/control"
	"htmlclay/server/known"
	"htmlclay/server/site"
)

// newPage writes a page of a template in the folder, and opens it. Without a name it takes one that is free.
func (w *Workspace) newPage(folder, name, template string) (control.Result, error) {
	folder, name = cmp.Or(folder, w.Sites.Pages()), strings.TrimSpace(name)
	if folder != w.Sites.Pages() && !site.IsFolder(folder) {
		return control.Result{}, errors.New("there is no such folder; choose another place")
	}
	isNamed := name != ""
	write := func(name string) (path string, err error) {
		if name, err = pageName(name, ".htmlclay"); err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if !isNamed && w.known.Has(Resolved(path)) {
			return path, fs.ErrExist // a deleted page keeps its name
		}
		return path, known.Create(w.Sites.Dirs, path, func() error {
			return templates.Write(path, cmp.Or(template, "blank"), strings.TrimSuffix(name, filepath.Ext(name)))
		})
	}
	path, err := write(cmp.Or(name, "Untitled"))
	for n := 2; !isNamed && errors.Is(err, fs.ErrExist); n++ {
		path, err = write(fmt.Sprint("Untitled ", n))
	}
	if errors.Is(err, fs.ErrExist) {
		return control.Result{}, fmt.Errorf("%s is there already; choose another name", filepath.Base(path))
	} else if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return control.Result{}, fmt.Errorf("%w; choose another name or place", cause.Err)
	} else if err != nil {
		return control.Result{}, err
	}
	result, err := w.do(control.Action{Verb: control.Open}, path)
	if err != nil {
		return control.Result{}, errors.Join(err, os.Remove(path))
	}
	result.Message = fmt.Sprintf("Made %s.", filepath.Base(path))
	return result, nil
}

// pageName checks a file's name that a person gave, and adds the extension unless it has a page's.
func pageName(name, extension string) (string, error) {
	if name = strings.TrimSpace(name); !site.IsDocument(name) {
		name += extension
	}
	if local, err := filepath.Localize(name); err != nil || strings.HasPrefix(name, ".") || filepath.Base(local) != name {
		return "", errors.New("give a name with no slash in it and no dot at its start")
	}
	return name, nil
}
