package known

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func ask(path string) sighting {
	name, err := windows.UTF16PtrFromString(path)
	if info, missing := os.Lstat(path); err != nil || missing != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return sighting{}
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, 0, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return sighting{}
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var s windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(handle, &s) != nil {
		return sighting{}
	}
	// NTFS hands a time of birth on to the next file of the same name, but its index has a generation in it. FAT's has none.
	index := uint64(s.FileIndexHigh)<<32 | uint64(s.FileIndexLow)
	id := fmt.Sprintf("%x-%x", index, s.VolumeSerialNumber)
	if index>>48 == 0 {
		id = idOf(index, time.Unix(0, s.CreationTime.Nanoseconds()))
	}
	return sighting{arrived: time.Unix(0, s.CreationTime.Nanoseconds()), stamp: stamp{
		ID: id, Device: uint64(s.VolumeSerialNumber), IsFolder: s.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0,
		Size: int64(s.FileSizeHigh)<<32 | int64(s.FileSizeLow), Modified: s.LastWriteTime.Nanoseconds(), IsLinked: s.NumberOfLinks > 1,
	}}
}

// privateFolders are those in home that hold only programs' own files.
var privateFolders = []string{"AppData"}
