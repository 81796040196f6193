package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/server/atomicfile"
	"htmlclay/server/control"
	"htmlclay/server/export"
)

func exportCommand() *cobra.Command {
	var out string
	var force, all bool
	cmd := &cobra.Command{
		Use:   "export FILE [-o OUT]",
		Short: "Write one .html file with the page's styles, scripts, fonts and images inside",
		Long: `Write one .html file with the page's local styles, scripts, fonts and images inside. It opens from disk
in any browser, and is read-only there. Without -o it goes beside the page, under a name that is free.`,
		Args:              operands(1, 1),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, args []string) error {
			app, err := starting.client(cmd.Context())
			if err != nil {
				return err
			}
			path, exported, err := exportOf(cmd.Context(), app, args[0])
			if err != nil {
				return err
			}
			if out == "-" {
				printExport(cmd.ErrOrStderr(), "Exported "+filepath.Base(path), exported, all)
				_, err = cmd.OutOrStdout().Write(exported.HTML)
				return err
			}
			written, err := writeExport(path, exported, out, force)
			if err == nil {
				printExport(cmd.OutOrStdout(), "Wrote "+written, exported, all)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write to `OUT`: a file, a folder, or - for stdout")
	cmd.Flags().BoolVarP(&force, "force", "f", false, "replace OUT if it exists")
	cmd.Flags().BoolVar(&all, "all", false, "list every file, and fold no lines")
	return cmd
}

func exportOf(ctx context.Context, app instance.Client, file string) (path string, exported control.Exported, err error) {
	if path, err = absolute(file); err == nil {
		exported, err = app.Export(ctx, path)
	}
	return path, exported, err
}

// writeExport returns the path that it wrote. The command writes, not the app, so that it has only its caller's rights.
func writeExport(page string, exported control.Exported, out string, force bool) (string, error) {
	existing, err := os.Stat(out)
	if out == "" || err == nil && existing.IsDir() {
		return export.WriteIn(cmp.Or(out, filepath.Dir(page)), page, exported.HTML)
	}
	if folder, err := os.Stat(filepath.Dir(out)); errors.Is(err, fs.ErrNotExist) || err == nil && !folder.IsDir() {
		return "", fmt.Errorf("there is no folder %s; make it, or give -o another name", filepath.Dir(out))
	}
	if err := export.WriteNew(out, exported.HTML); !errors.Is(err, fs.ErrExist) {
		return out, err
	}
	isSource := slices.ContainsFunc(append([]string{filepath.Base(page)}, exported.Included...), func(name string) bool {
		source, err := os.Stat(filepath.Join(filepath.Dir(page), name))
		return err == nil && os.SameFile(source, existing)
	})
	switch {
	case isSource:
		return "", fmt.Errorf("%s is the page itself or one of its files; give -o another name", out)
	case !force:
		return "", fmt.Errorf("%s exists; give another name, or --force to replace it", out)
	case existing == nil || !existing.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file; give another name, or -o - for stdout", out)
	}
	return out, atomicfile.Write(out, exported.HTML, existing.Mode().Perm())
}

func printExport(out io.Writer, done string, exported control.Exported, all bool) {
	say(out, "%s (%d KB).", done, (len(exported.HTML)+999)/1000)
	for _, line := range exported.Lines(all) {
		say(out, "%s", line)
	}
}
