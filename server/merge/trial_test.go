package merge_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge"
	"htmlclay/server/merge/internal/trial"
)

var (
	trials    = flag.Int("trials", 12, "trials of each shape")
	firstSeed = flag.Uint64("seed", 0, "seed of the first trial")
	pages     = flag.String("pages", "", "a folder of real pages to make trials of")
	withGit   = flag.Bool("git", false, "give the figures of git merge-file too")
	show      = flag.String("show", "", "the verdicts whose trials are printed")
)

// tally counts verdicts, apart for the trials that have no one right answer.
type tally struct{ plain, contested [4]int }

func (t *tally) add(trial trial.Trial, verdict trial.Verdict) {
	if trial.Contested {
		t.contested[verdict]++
	} else {
		t.plain[verdict]++
	}
}

func (t *tally) solved() float64 {
	return 100 * float64(t.plain[trial.Right]) / float64(t.plain[0]+t.plain[1]+t.plain[2]+t.plain[3])
}

func (t *tally) String() string {
	return fmt.Sprintf("%5.1f%% solved; right, conflict, wrong, damaged: %v, and contested %v", t.solved(), t.plain, t.contested)
}

func judgeMerge(t *testing.T, each trial.Trial, swapped bool) (trial.Verdict, string) {
	mine, theirs := each.Mine, each.Theirs
	if swapped {
		mine, theirs = theirs, mine
	}
	merged, conflicts := mustMerge(t, each.Base, mine, theirs)
	var others []string
	for _, c := range conflicts {
		others = append(others, replaced(t, merged, c.Passages))
	}
	return each.Judge(merged, others...), marked(t, merged, allPassages(conflicts))
}

func differences(t *testing.T, text, other string) string {
	return marked(t, text, merge.Passages([]byte(text), []byte(other)))
}

func judgeGit(t *testing.T, each trial.Trial) trial.Verdict {
	folder := t.TempDir()
	for name, text := range map[string]string{"mine": each.Mine, "base": each.Base, "theirs": each.Theirs} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git := exec.Command("git", "merge-file", "-p", "mine", "base", "theirs")
	git.Dir = folder
	merged, err := git.Output()
	if git.ProcessState.ExitCode() > 0 {
		return trial.Conflicted
	} else if err != nil {
		t.Fatal(err)
	}
	return each.Judge(string(merged))
}

// runTrials wants none silently wrong, no word lost or doubled, and 99% solved.
func runTrials(t *testing.T, shapes map[string]trial.Shape) {
	t.Run("theirs", func(t *testing.T) { runTrialsOneWay(t, shapes, false) })
	t.Run("mine", func(t *testing.T) { runTrialsOneWay(t, shapes, true) })
}

// runTrialsOneWay makes the rewrite theirs or, if swapped, mine.
func runTrialsOneWay(t *testing.T, shapes map[string]trial.Shape, swapped bool) {
	var all, git tally
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		var own tally
		for seed := *firstSeed; seed < *firstSeed+uint64(*trials); seed++ {
			each := trial.New(name, shapes[name], seed)
			verdict, got := judgeMerge(t, each, swapped)
			if seed%8 == 0 && !swapped {
				patchTo(t, parse(t, each.Mine), each.Want)
			}
			own.add(each, verdict)
			all.add(each, verdict)
			if *withGit && !swapped {
				git.add(each, judgeGit(t, each))
			}
			about := fmt.Sprintf("%s, seed %d, is %v: I %s, they %q", name, seed, verdict, each.Edit, each.Rewrites)
			if verdict >= trial.Wrong {
				t.Error(about)
			} else if verdict == trial.Conflicted && !each.Contested {
				t.Log(about)
			}
			if strings.Contains(*show, verdict.String()) && (verdict != trial.Conflicted || !each.Contested) {
				t.Logf("%s\n[base|mine] %q\ntheirs      %q\n[got|want]  %q", about, differences(t, each.Base, each.Mine), each.Theirs, differences(t, got, each.Want))
			}
		}
		t.Logf("%-16s %v", name, &own)
	}
	t.Logf("%-16s %v", "all", &all)
	if *withGit && !swapped {
		t.Logf("%-16s %v", "git merge-file", &git)
	}
	if all.solved() < 99 {
		t.Errorf("only %.1f%% were solved", all.solved())
	}
}

func TestRewritesOfMadeUpPages(t *testing.T) { runTrials(t, trial.Shapes) }

func TestRewritesThatAreHardToFollow(t *testing.T) {
	shapes := maps.Clone(trial.Shapes)
	maps.Copy(shapes, trial.OtherShapes)
	for _, c := range []struct {
		shape string
		seed  uint64
	}{
		{"paragraphs", 2000493},
		{"paragraphs", 6000150},
		{"chinese", 2000627},
		{"chinese", 6000308},
		{"twins", 3000737},
		{"essay", 4000204},
		{"board", 4000332},
		{"greek", 9000127},
		{"paragraphs", 9000301},
		{"headings", 9000197},
		{"twins", 10000414},
		{"twins", 12000293},
		{"greek", 17000374},
		{"cards", 21000297},
		{"rota", 22000120},
	} {
		for _, swapped := range [...]bool{false, true} {
			if verdict, got := judgeMerge(t, trial.New(c.shape, shapes[c.shape], c.seed), swapped); verdict >= trial.Wrong {
				t.Errorf("%v, swapped %t, is %v: %s", c, swapped, verdict, got)
			}
		}
	}
}

func TestRewritesOfOtherPages(t *testing.T) { runTrials(t, trial.OtherShapes) }

func TestRewritesOfRealPages(t *testing.T) {
	if *pages == "" {
		t.Skip("give a folder of HTML files with -pages")
	}
	paths, _ := filepath.Glob(filepath.Join(*pages, "*.htm*")) // the pattern is valid
	shapes := map[string]trial.Shape{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if shape := trial.Real(string(source)); shape != nil {
			shapes[filepath.Base(path)] = shape
		}
	}
	if len(shapes) == 0 {
		t.Fatalf("no page in %s has like items", *pages)
	}
	runTrials(t, shapes)
}
