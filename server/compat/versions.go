package compat

import (
	"errors"
	"fmt"
	"strings"

	"htmlclay/server/control"
	"htmlclay/server/lazy"
)

var versionNames = lazy.Regexp(`^\d{4}(-\d\d){5}-\d{3}[-+]\d{4}(-\d+)?\.html$`)

// The reasons for not finding a version.
var (
	ErrBadVersionName  = errors.New("invalid version name")
	ErrVersionNotFound = errors.New("version not found")
)

// Version is an entry of history as HTML Clay's pages know it, named by its time.
type Version struct {
	Name string `json:"name"`
	Time string `json:"time"`
	Seq  int    `json:"seq"`
	Size int    `json:"size"`
}

// Named names versions, which come newest first.
func Named(versions []control.Version) []Version {
	named := make([]Version, len(versions))
	for i, v := range versions {
		name := strings.Replace(v.Time.Local().Format("2006-01-02-15-04-05.000-0700"), ".", "-", 1)
		if i+1 < len(versions) && versions[i+1].Time.UnixMilli() == v.Time.UnixMilli() {
			name += fmt.Sprintf("-%d", v.Number)
		}
		named[i] = Version{Name: name + ".html", Time: v.Time.UTC().Format("2006-01-02T15:04:05.000Z"), Seq: v.Number, Size: v.Size}
	}
	return named
}

// NumberOf returns the number of the version with that name.
func NumberOf(versions []control.Version, name string) (int, error) {
	if !versionNames().MatchString(name) {
		return 0, ErrBadVersionName
	}
	for _, version := range Named(versions) {
		if version.Name == name {
			return version.Seq, nil
		}
	}
	return 0, ErrVersionNotFound
}
