package markup_test

import (
	"fmt"
	"strings"
	"testing"

	"htmlclay/server/markup"
)

func TestFieldsAreNumberedOnlyBesideATemplateAndStripTakesThatBack(t *testing.T) {
	for _, marked := range []string{
		`<input§ v-if="a" persist><INPUT§ V-ELSE PERSIST/><input title="persist">`,
		`<template x-if="a"><p§ editable>a</p></template><script>"<p editable>"</script>`,
		`{{#a}}<textarea§ persist><p editable></textarea>{{/a}}`,
		`<!-- ko if: a --><p§ contenteditable=true></p><!-- /ko -->`,
		`<textarea§ persist v-model="notes[day]"></textarea>`,
		`<p data-ng-switch-when="a"><input§ persist>`,
		`<p title="v-if" data-for="a" editable>v-if</p><input persist>`,
	} {
		source, want := strings.ReplaceAll(marked, "§", ""), marked
		for number := 1; strings.Contains(want, "§"); number++ {
			want = strings.Replace(want, "§", fmt.Sprintf(` htmlclay-field="%d"`, number), 1)
		}
		if got := string(markup.NumberFields([]byte(source))); got != want {
			t.Errorf("NumberFields\n got %s\nwant %s", got, want)
		}
		if got := strip(want); got != source {
			t.Errorf("Strip\n got %s\nwant %s", got, source)
		}
	}
}
