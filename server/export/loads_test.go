package export

import (
	"strings"
	"testing"
)

const (
	loader    = `function load(name) { var s = document.createElement("script"); s.src = where(name); document.head.append(s) } var settings = {baseUrl: "./"}`
	jQuery    = `jQuery.ajax = o => new XMLHttpRequest().open(o.type, o.url); document.createElement("script").src = o.url`
	inThePage = "files that a script in page.html may load"
)

func lists(t *testing.T, page string, files map[string]string) (inside, leftOut string) {
	t.Helper()
	result, err := exported(page, files)
	if err != nil {
		t.Fatal(err)
	}
	var addresses []string
	for _, omission := range result.LeftOut {
		addresses = append(addresses, omission.Address)
	}
	return strings.Join(result.Included, " "), strings.Join(addresses, "; ")
}

func TestAComputedLoadIsReported(t *testing.T) {
	for _, code := range []string{
		loader,
		`image.src = address`,
		`image["srcset"] = set()`,
		`video.poster ||= item.poster`,
		`image.dataset.src = address`,
		`node.setAttribute("src", address)`,
		`document.createElementNS(svg, "image").setAttributeNS(xlink, "xlink:href", address)`,
		`const sheet = document.createElement("link"); sheet.href = address`,
		`document.getElementById("theme").href = address`,
		`sheet.href = name + ".css"`,
		`document.createElement("object").data = address`,
		`Object.assign(new Image(), {src})`,
		`h("img", {src: address})`,
		`$(node).attr({src: address})`,
		`new Audio(address)`,
		`const request = new XMLHttpRequest(); request.open(method, address)`,
		`document.write("<scr" + "ipt async " + more + " src='" + address + "'></scr" + "ipt>")`,
		"list.innerHTML = `<p>${name}</p><img alt=\"${name}\" src=\"${address}\">`",
		`html += '<img src="'; html += address`,
		"node.style.background = `url('${address}')`",
		`$.ajax({url: address})`,
		`d3.csv(address)`,
		`let address = "https://example.test/"; address = other(); image.src = address`,
		`let address = "data:,"; [address] = list; image.src = address`,
		`for (const address of list) image.src = address`,
		`function show(address) { address ||= "data:,"; image.src = address }`,
		`var a = b, b = a; image.src = a`,
		`fetch(new URL("a.png", folder))`,
	} {
		if _, left := lists(t, "<link id=theme><script>"+code+"</script>", files); left != inThePage {
			t.Errorf("%s\n leaves out %q", code, left)
		}
	}
}

func TestWhatIsNoComputedLoadIsNotReported(t *testing.T) {
	for _, code := range []string{
		`image.src = "a.png"; image.src = ""; image.src = null`,
		`image.src = dark ? "a.png" : "sub/a.png"`,
		`const folder = "sub/"; image.src = folder + "a.png?" + Date.now()`,
		`const rows = "d.csv"; fetch(rows)`,
		`image.src = URL.createObjectURL(blob); image.src = canvas.toDataURL()`,
		`let address = null; address = URL.createObjectURL(blob); list.innerHTML = '<img src="' + address + '">'`,
		`reader.onload = event => image.src = event.target.result; reader.readAsDataURL(file)`,
		"const api = 'https://example.test'; image.src = `${api}/${id}.png`; image.src = 'data:image/png;base64,' + bytes",
		`const address = new URL("https://example.test/"); address.searchParams.set("a", a); image.src = address.href`,
		`image.src = image.dataset.src`,
		`link.href = address; location.href = address; node.setAttribute("href", address); chart.data = rows`,
		"console.log(`<a href=\"${address}\">${name}</a><img alt=\"${name}\" src=\"a.png\">`)",
		`node.setAttribute("fill", "url(#" + id + ")"); node.getAttribute("src", 2)`,
		`window.open(address, target); todos.fetch({reset: true}); names.get(name)`,
	} {
		if _, left := lists(t, "<script>"+code+"</script>", files); left != "" {
			t.Errorf("%s\n leaves out %q", code, left)
		}
	}
}

func TestWhatScriptsLoadIsInsideOrNamed(t *testing.T) {
	site := map[string]string{
		"loader.js": loader, "jquery.min.js": jQuery, "next.html": "", "img/one.png": "", "img/two.png": "",
		"js/main.js":       `require.config({paths: {lib: "../vendor/lib-1"}, packages: [{name: "kit", location: "../kit"}]}); require(["views/list", "kit", "text!row.html"]); log("private")`,
		"js/views/list.js": `define(["./row", "lib"], function (require) { require("config") })`,
		"js/views/row.js":  "", "js/text.js": "", "js/row.html": "", "js/config.js": "", "vendor/lib-1.js": "", "kit/main.js": "",
		"js/private.js": "", "private.js": "", "config.js": "", "js/unnamed.js": "",
	}
	const (
		all      = "js/config.js js/main.js js/row.html js/text.js js/views/list.js js/views/row.js kit/main.js"
		byLoader = "files that loader.js may load"
	)
	for page, want := range map[string][2]string{
		`<script data-main="js/main" src="loader.js"></script>`:                                                                                      {all + " loader.js vendor/lib-1.js", byLoader},
		`<script data-main="js/main" src="https://example.test/l.js"></script>`:                                                                      {all + " vendor/lib-1.js", "files that a script on the web may load; https://example.test/l.js"},
		`<script src="loader.js"></script><script>require = {baseUrl: "js", deps: ["config"]}</script><p data-type="views/row" data-kind="private">`: {"js/config.js js/views/row.js loader.js", byLoader},
		// With no loader, or with nothing asked of it, a word is no module.
		`<script>require(["config"])</script>`:                                                        {"", ""},
		`<script src="loader.js"></script><script>define(["config"], f); require("private")</script>`: {"loader.js", byLoader},
		`<script src="jquery.min.js"></script><script>$("p").hide()</script>`:                         {"jquery.min.js", ""},
		`<script src="jquery.min.js"></script><script>$.get(address)</script>`:                        {"jquery.min.js", inThePage},
		// That one name fits doesn't show that all do.
		"<script>show('one'); image.src = `img/${name}.png`</script>":                  {"img/one.png", "img/….png"},
		`<script>image.src = "gone.png"; frame.src = "next.html"</script>`:             {"", "next.html; gone.png"},
		`<meta http-equiv=refresh content="0; URL='next.html'">`:                       {"", "next.html"},
		`<script></script><img :src="photo">`:                                          {"", "files that a template in page.html may load"},
		`<script></script><script type="text/template"><img src="{{photo}}"></script>`: {"", "files that a template in page.html may load"},
	} {
		if inside, left := lists(t, page, site); [2]string{inside, left} != want {
			t.Errorf("%s\n gave %q\n want %q", page, [2]string{inside, left}, want)
		}
	}
}

func TestAPageThatIsOnlyMentionedStaysOut(t *testing.T) {
	pages := map[string]string{"private.html": "<p>Secret", "part.html": "<p>Part", "parts/row.html": "<p>Row"}
	for code, want := range map[string]string{
		`const menu = ["private.html"]; script.src = address; fetch(other)`: "",
		`const name = pick("part"); fetch(name + ".html")`:                  "part.html",
		`const name = pick("row.html"); fetch("parts/" + name)`:             "parts/row.html",
	} {
		inside, left := lists(t, "<script>"+code+"</script>", pages)
		if inside != want || inside != "" && strings.Contains(left, inside) {
			t.Errorf("%s\n has %q inside, and leaves out %q", code, inside, left)
		}
	}
}
