package merge_test

import (
	"testing"
	"unicode/utf8"

	"htmlclay/server/merge"
)

func FuzzMerge(f *testing.F) {
	f.Add("<p>a b c</p>", "<p>a</p><p>b <b>c</b></p>", "<h2>a x c</h2>")
	f.Add("<ul><li id=a>x<li>y</ul><ol></ol>", "<ul><li>y</ul><ol><li id=a>x</ol>", "<ul class=k><li id=a>z<li>y</ul>")
	f.Add("<table>a<tr><td>b</table><b><p>c</b>", "<table><tr><td>b d</table><p>c", "<svg><g/></svg><pre>\r\n&amp;</pre>")
	f.Add("<script>[1]</script><!--a-->", "<script>[1,2]</script><!--b-->", "<script>[0,1]</script></body>x")
	f.Fuzz(func(t *testing.T, base, mine, theirs string) {
		merged, _, err := merge.Merge([]byte(base), []byte(mine), []byte(theirs))
		if err != nil {
			t.Skip(err)
		}
		if utf8.ValidString(base) && utf8.ValidString(mine) && utf8.ValidString(theirs) && !utf8.Valid(merged) {
			t.Errorf("%q is not UTF-8", merged)
		}
		if _, conflicts, _ := merge.Merge([]byte(base), []byte(mine), []byte(base)); conflicts != nil {
			t.Errorf("conflicts %v with an unchanged side", conflicts)
		}
		if _, err := merge.Patch([]byte(mine), merged); err != nil {
			t.Skip(err)
		}
		checkDiff(t, base, mine)
		checkPassages(t, base, mine)
	})
}
