//go:build linux || darwin

package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// errInUse means that a process has the file open for writing, and would write on into the old one.
var errInUse = errors.New("the file is open for writing")

// swapAttempts lets a passing writer finish. One that outlasts them keeps its file.
const swapAttempts = 4

// swap replaces the file with a new one, or returns errKeepInode.
func swap(path string, info fs.FileInfo, data, expected []byte, ready func() error) error {
	if hasLinks(path) {
		return errKeepInode
	}
	for range swapAttempts {
		if err := swapIn(path, info, data, expected, ready); !errors.Is(err, errInUse) {
			return err
		}
	}
	return errKeepInode
}

// swapIn puts a new file in the old one's place.
func swapIn(path string, info fs.FileInfo, data, expected []byte, ready func() error) error {
	temp, err := writeTemp(path, tempSuffix, func(f *os.File) error { return copyMetadata(f, path, info) }, data)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }() // Recover gets what this misses.
	if err := ready(); err != nil {
		return err
	}
	// Looking first spares readers a glimpse of bytes that would be taken back.
	if err := replaceable(path, expected); err != nil {
		return err
	}
	return exchangeChecked(temp, path, data, expected)
}

// exchangeChecked swaps the two files durably, and inspects the one that it
// displaced, which catches a write that landed after the last look.
func exchangeChecked(temp, path string, data, expected []byte) error {
	err := exchange(temp, path)
	if errors.Is(err, errors.ErrUnsupported) {
		return errKeepInode // a plain rename can't tell what it has replaced
	}
	if err != nil {
		return err
	}
	refusal := replaceable(temp, expected)
	if refusal == nil {
		err = syncFolder(filepath.Dir(path))
		// A writer that was inside open(2) during the swap has had time to show itself.
		if refusal = replaceable(temp, expected); refusal == nil {
			if refusal = removeUnlessOpen(temp); refusal == nil {
				return err
			}
		}
	}
	err = exchange(temp, path)
	if err == nil && errors.Is(Holds(temp, data), ErrChanged) {
		// A still later write hit our file during its moment in place. The latest stays.
		refusal, err = ErrChanged, exchange(temp, path)
	}
	return cmp.Or(err, syncFolder(filepath.Dir(path)), refusal)
}

// replaceable reports why a new file must not take the place of this one.
func replaceable(path string, expected []byte) error {
	// In this order, a writer is either still there or has left its bytes.
	inUse := hasWriter(path)
	if err := Holds(path, expected); err != nil {
		return err
	}
	if inUse {
		return errInUse
	}
	return nil
}
