package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"htmlclay/app/desktop"
	"htmlclay/app/instance"
	"htmlclay/assets/pages"
	"htmlclay/assets/templates"
	"htmlclay/server/control"
	"htmlclay/server/known"
	"htmlclay/server/site"
	"htmlclay/server/typedpath"
	"htmlclay/wire/peer"
)

func openCommand() *cobra.Command {
	var noBrowser bool
	cmd := &cobra.Command{
		Use:               "open FILE|FOLDER...",
		Short:             "Open pages and print their addresses, starting the app in the background if need be",
		Long:              "Open pages and print their addresses, starting the app in the background if need be.\nAny HTML file will do. The pages of a folder are listed on the home page, and can load all files in it.",
		Example:           "  htmlclay open report.html\n  htmlclay open ~/reports\n  htmlclay open --no-browser notes.htmlclay",
		Args:              operands(1, math.MaxInt),
		ValidArgsFunction: completeDocuments,
		RunE: func(cmd *cobra.Command, files []string) error {
			return openFiles(cmd.Context(), cmd.OutOrStdout(), files, !noBrowser)
		},
	}
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "register the file without opening a tab")
	return cmd
}

func openFiles(ctx context.Context, out io.Writer, files []string, browse bool) error {
	dirs, err := site.UserDirs()
	if err != nil {
		return err
	}
	paths, err := documents(dirs, files)
	if err != nil {
		return err
	}
	client, err := instance.ConnectOrStart(ctx, dirs)
	if err != nil {
		return err
	}
	return show(ctx, out, client, paths, browse)
}

// documents returns the absolute paths of files and folders, or why one of them can't be opened.
func documents(dirs site.Dirs, files []string) (paths []string, err error) {
	for _, file := range files {
		path, err := filepath.Abs(typedpath.Read(file, dirs.Home))
		if err == nil {
			err = openable(dirs, path)
		}
		if typedpath.IsWebAddress(file) {
			err = typedpath.ErrWebAddress
		}
		if err != nil {
			return nil, fmt.Errorf("can't open %s: %w", file, err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func openable(dirs site.Dirs, path string) (err error) {
	if info, missing := os.Stat(path); missing == nil && info.IsDir() {
		_, err = dirs.FolderOfPages(path)
	} else {
		_, err = dirs.Document(path)
	}
	return err
}

func show(ctx context.Context, out io.Writer, running app, paths []string, browse bool) error {
	for _, path := range paths {
		result, err := running.Do(ctx, control.Action{Verb: control.Open, Path: path})
		if err != nil {
			return err
		}
		showURL(out, result.URL, browse)
	}
	return nil
}

func showURL(out io.Writer, url string, browse bool) {
	fmt.Fprintln(out, url)
	// Only a terminal gets the key, since a pipe may lead to a log or a model.
	if dirs, err := site.UserDirs(); err == nil && term.IsTerminal(int(os.Stderr.Fd())) {
		if secret := peer.ReadSecret(dirs.Config); secret.Reason != "" {
			say(os.Stderr, "htmlclay: this system can't say who is calling. A browser that htmlclay hasn't opened gets in at %s (keep that to yourself)", site.Entrance(url, secret.Key))
		}
	}
	if !browse {
		return
	}
	if err := desktop.OpenURL(url); err != nil {
		say(os.Stderr, "htmlclay: no browser opened (%v); open the address above in one", err)
	}
}

func newCommand() *cobra.Command {
	var template string
	cmd := &cobra.Command{
		Use:     "new FILE",
		Short:   "Write a starter page",
		Long:    "Write a starter page. A name without .htmlclay or .html gets .htmlclay. An existing file is left alone.",
		Example: "  htmlclay new notes\n  htmlclay new board.htmlclay --template kanban",
		Args:    operands(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return newPage(cmd.OutOrStdout(), args[0], template)
		},
	}
	cmd.Flags().StringVar(&template, "template", "blank", "one of "+strings.Join(templates.Names(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("template", cobra.FixedCompletions(templates.Names(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func newPage(out io.Writer, file, template string) error {
	dirs, err := site.UserDirs()
	if err != nil {
		return err
	}
	if !site.IsDocument(file) {
		file += ".htmlclay"
	}
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if name == "" {
		return errors.New("the page needs a name, as in `htmlclay new notes`")
	}
	initial, size := utf8.DecodeRuneInString(name)
	path, err := filepath.Abs(file)
	if err != nil {
		return err
	}
	err = known.Create(dirs, path, func() error { return templates.Write(file, template, string(unicode.ToTitle(initial))+name[size:]) })
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; open it, or choose another name", file)
	}
	if err != nil {
		return err
	}
	if _, refusal := documents(dirs, []string{file}); refusal != nil {
		say(out, "Wrote %s, but htmlclay %v", file, refusal)
	} else {
		say(out, "Wrote %s. Open it with: %s", file, pages.OpenCommand(file))
	}
	return nil
}
