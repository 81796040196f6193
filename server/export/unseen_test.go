package export

import (
	"strings"
	"testing"
)

func isUnsure(t *testing.T, page string, files map[string]string) bool {
	t.Helper()
	result, err := exported(page, files)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Contains(result.Summary(), "may load files that it lacks")
}

var unseenLoads = []string{
	`o.innerHTML = marked.parse(m.textContent)`,
	`o.outerHTML += "<b>" + name + "</b>"`,
	`let html = "<ul>"; html += row(); o["innerHTML"] = html`,
	`o.insertAdjacentHTML("beforeend", text)`,
	`document.write("<p>", text)`,
	`frame.srcdoc = text`,
	`o.append(range.createContextualFragment(text))`,
	`Object.assign(o, {innerHTML: text})`,
	`Object.assign(image, settings)`,
	`eval(code)`,
	`(0, eval)(code)`,
	`new Function("a", code)`,
	`setTimeout("show(" + name + ")")`,
	`const s = document.createElement("script"); s.textContent = code`,
	`const s = document.createElement("script"); s.src = "https://example.test/l.js"`,
	`import("https://example.test/l.js")`,
	`import draw from "https://example.test/l.js"`,
	`o.innerHTML = '<script src="https://example.test/l.js"><\/script>'`,
	`o.setAttribute(name, value)`,
	`const name = "src"; o.setAttribute(name, value)`,
	`o[name] = value`,
	`addresses.map(fetch)`,
	`const get = window.fetch.bind(window)`,
	`window["fetch"](address)`,
	`o.style.backgroundImage = picture`,
	`o.style.cssText = "background:" + picture`,
	`o.setAttribute("style", text)`,
	`o.style.setProperty("--picture", picture)`,
	`document.createElement("style").append(text)`,
}

func TestWhatCantBeFollowedIsToldOnlyIfAFileCanBeLacking(t *testing.T) {
	for _, code := range unseenLoads {
		page := `<script>show("a.png")</script><script type=module>` + code + `</script>`
		if !isUnsure(t, page, map[string]string{"a.png": "", "other.png": ""}) {
			t.Errorf("%s\n is not told", code)
		}
		if isUnsure(t, page, map[string]string{"a.png": ""}) {
			t.Errorf("%s\n is told, though every file is inside", code)
		}
	}
}

func TestWhatCanBeFollowedIsNotTold(t *testing.T) {
	for _, code := range []string{
		`o.textContent = text; o.value = text; o.append(node); o.className = name`,
		`o.innerHTML = ""; o.innerHTML = on ? "<b>Loading…</b>" : '<img src="a.png">'`,
		"let n = 0; n++; n += 2; o.innerHTML = `<b>${n}</b> of ${rows.length}, ${Math.round(share * 100)}%`",
		`const seen = {}; seen[name] = text; rows[i] = 0; localStorage[name] = text; Object.assign({}, settings)`,
		`o.setAttribute("title", text); o.setAttribute(name, true)`,
		"o.style.color = colour; o.style.background = `hsl(${h}, 50%, 50%)`; o.style.cssText = `left: ${x}px`",
		`Function("return this")(); setTimeout(draw, 10); f instanceof Function; Function.prototype; typeof fetch`,
		`navigator.clipboard.write(items)`,
	} {
		if isUnsure(t, "<script>"+code+"</script>", files) {
			t.Errorf("%s\n is told", code)
		}
	}
}

func TestDoubtsThatDependOnTheFiles(t *testing.T) {
	picture := map[string]string{"a.png": ""}
	library := map[string]string{"jquery.js": `o.innerHTML = text`, "a.png": ""}
	for _, c := range []struct {
		page  string
		files map[string]string
		want  bool
	}{
		{fromTheWeb, nil, false},
		{fromTheWeb, picture, true},
		{fromTheWeb + `<img src=a.png>`, picture, false},
		{fromTheWeb + `<a href=a.png></a>`, picture, true},
		{`<link rel=stylesheet class=theme><script>document.querySelector(".theme").href = address</script>`, picture, true},
		{`<link rel=stylesheet><script>document.querySelector(".next").href = address</script>`, picture, false},
		{`<script>drawn.href.baseVal = "a.png"</script>`, picture, true},
		// The picture is inside, but not where a script would get it.
		{`<img src=a.png><script>big.src = address</script>`, picture, true},
		{`<script src=jquery.js></script><script>$("p").html("<b>Done</b>")</script>`, library, false},
		{`<script src=jquery.js></script><script>$("p").html(text)</script>`, library, true},
	} {
		if got := isUnsure(t, c.page, c.files); got != c.want {
			t.Errorf("%s with %d files: unsure is %v", c.page, len(c.files), got)
		}
	}
}
