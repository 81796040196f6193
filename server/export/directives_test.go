package export

import (
	"strings"
	"testing"
)

func TestWhatDirectivesLoadIsInsideOrNamed(t *testing.T) {
	site := map[string]string{
		"a.svg": "", "b.svg": "", "img/a.svg": "", "img/private.svg": "", "d.json": "[]", "private.json": "", "m.js": "",
		"part.html": `<img src="a.svg"><img ng-src="b.svg">`,
	}
	const template = "files that a template in page.html may load"
	for page, want := range map[string][2]string{
		`<p x-data="{r:[]}" x-init="r=await(await fetch('d.json')).json()">`: {"d.json", ""},
		`<a @click.prevent="if (on) { fetch('gone.json') }">`:                {"", "gone.json"},
		`<p v-on:click="fetch(address)">`:                                    {"", template},
		`<p x-data="{ps:['img/a.svg']}"><img :src="p">`:                      {"img/a.svg", template},
		`<img :src="on?'a.svg':'b.svg'">`:                                    {"a.svg b.svg", ""},
		`<img v-bind="{src: photo}">`:                                        {"", template},
		`<p v-for="(p, i) of ['a.svg']" :style="{background:'url(b.svg)'}">`: {"a.svg b.svg", ""},
		`<img data-bind="attr:{src:'img/'+p+'.svg'}"><script>p='a'</script>`: {"img/a.svg", "img/….svg"},
		`<img data-bind="attr:{data-id: id, src: photo}">`:                   {"", template},
		`<img ng-src="a.svg"><img data-ng-src="{{on ? 'b.svg' : ''}}">`:      {"a.svg b.svg", ""},
		`<img ng-init="p='a'" ng-src="img/{{p}}.svg">`:                       {"img/a.svg", "img/….svg"},
		`<img ng-init="p='a'" src="img/{{p | cut:1}}.svg">`:                  {"img/a.svg", "img/….svg"},
		`<p ng-include="'part.html'">`:                                       {"a.svg b.svg part.html", ""},
		`<ng-include src="part">`:                                            {"", template},
		`<img rv-src="photo | or 'a.svg'">`:                                  {"a.svg", template},
		`<img [src]="photo">`:                                                {"", template},
		`<script>app({template: '<img :src="\'a.svg\'">'})</script>`:         {"a.svg", ""},
		`<p x-init="import(name)">`:                                          {"", template},
		// None of these loads a file.
		`<p ng-include="'t.html'"><script type="text/ng-template" id="t.html"></script>`:        {"", ""},
		`<a ng-href="a.svg" :download="'b.svg'" title="{{n}} a.svg" x-text="private.json">`:     {"", ""},
		`<p ng-repeat="r in rows | orderBy:'n' track by r.id" x-transition:enter="ease-out a">`: {"", ""},
	} {
		if inside, left := lists(t, "<script>start()</script>"+page, site); [2]string{inside, left} != want {
			t.Errorf("%s\n gave %q\n want %q", page, [2]string{inside, left}, want)
		}
	}
}

func TestADirectiveChangesOnlyForItsImports(t *testing.T) {
	for page, want := range map[string]string{
		`<p x-init="import('./m.js')">`:                     `<p x-init="import(&#34;htmlclay:m.js&#34;)">`,
		`<img src="{{a}}" style="b:url({{c}})" :alt='"d"'>`: `<img src="{{a}}" style="b:url({{c}})" :alt='"d"'>`,
	} {
		result, err := exported(page, map[string]string{"m.js": ""})
		if err != nil || !strings.HasSuffix(string(result.HTML), want) {
			t.Errorf("%s\n doesn't become %s: %v", page, want, err)
		}
	}
}
