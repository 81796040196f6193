package tray

// #cgo LDFLAGS: -framework Cocoa
import "C"

//export finderOpened
func finderOpened(cPath *C.char) {
	path := C.GoString(cPath)
	go func() { systemOpens <- path }()
}
