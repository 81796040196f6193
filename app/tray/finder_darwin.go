package tray

// #cgo LDFLAGS: -framework Cocoa
import "C"

//export finderOpened
func finderOpened(cPath *C.char) {
	path := C.GoString(cPath)
	select {
	case systemOpens <- path: // at once, so that it is there when the launch has finished
	default:
		go func() { systemOpens <- path }()
	}
}
