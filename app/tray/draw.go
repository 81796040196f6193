//go:build !darwin || cgo

package tray

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"fyne.io/systray"
)

// drawnItem is an item that systray shows.
type drawnItem struct {
	native   *systray.MenuItem // nil for a separator
	children []*drawnItem
	// shown is also read by the goroutine that receives the item's clicks.
	shown atomic.Pointer[item]
}

// container is the menu or a submenu. systray can only add to the end of one.
type container interface {
	AddSubMenuItem(label, tooltip string) *systray.MenuItem
	AddSubMenuItemCheckbox(label, tooltip string, checked bool) *systray.MenuItem
	AddSeparator()
}

type topLevel struct{}

func (topLevel) AddSubMenuItem(label, tooltip string) *systray.MenuItem {
	return systray.AddMenuItem(label, tooltip)
}

func (topLevel) AddSubMenuItemCheckbox(label, tooltip string, checked bool) *systray.MenuItem {
	return systray.AddMenuItemCheckbox(label, tooltip, checked)
}

func (topLevel) AddSeparator() { systray.AddSeparator() }

// drawMenu touches only what differs, so that an open menu stays open and still. It starts
// afresh when the list of files changes, since nothing else removes a separator.
func (v *view) drawMenu(items []item) {
	if !slices.EqualFunc(v.drawn, items, func(d *drawnItem, it item) bool { return d.shown.Load().key == it.key }) {
		systray.ResetMenu()
		v.drawn = nil
	}
	v.drawn = v.draw(topLevel{}, v.drawn, items)
}

// draw makes parent, which holds old, hold items. An item never passes to another key, so a
// late click can't reach another file or request.
func (v *view) draw(parent container, old []*drawnItem, items []item) []*drawnItem {
	var drawn, stale []*drawnItem
	for _, d := range old {
		if len(drawn) < len(items) && d.shown.Load().key == items[len(drawn)].key {
			drawn = append(drawn, d)
		} else {
			stale = append(stale, d)
		}
	}
	for _, it := range items[len(drawn):] {
		drawn = append(drawn, v.add(parent, it))
	}
	for _, d := range stale {
		d.native.Remove()
	}
	for i, d := range drawn {
		if d.native != nil {
			d.update(items[i])
			d.children = v.draw(d.native, d.children, items[i].children)
		}
	}
	return drawn
}

func (v *view) add(parent container, it item) *drawnItem {
	d := &drawnItem{}
	d.shown.Store(&it)
	switch it.kind {
	case separator:
		parent.AddSeparator()
		return d
	case checkbox:
		d.native = parent.AddSubMenuItemCheckbox(literal(it.label), "", it.checked)
	case plain:
		d.native = parent.AddSubMenuItem(literal(it.label), "")
	}
	go func() {
		for range d.native.ClickedCh { // closed when the item is removed
			if shown := d.shown.Load(); shown.click != nil {
				go v.actions.perform(shown.label, shown.click)
			}
		}
	}()
	return d
}

func (d *drawnItem) update(it item) {
	if before := d.shown.Swap(&it); before.label != it.label {
		d.native.SetTitle(literal(it.label))
	}
	toggle(!d.native.Disabled(), it.click != nil || len(it.children) > 0, d.native.Enable, d.native.Disable)
	toggle(d.native.Checked(), it.checked, d.native.Check, d.native.Uncheck)
}

func toggle(is, wanted bool, on, off func()) {
	if wanted && !is {
		on()
	} else if is && !wanted {
		off()
	}
}

// literal doubles the character that would mark a keyboard shortcut and vanish.
func literal(label string) string {
	switch runtime.GOOS {
	case "linux":
		return strings.ReplaceAll(label, "_", "__")
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	}
	return label
}
