package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"htmlclay/app/instance"
	"htmlclay/server/control"
	"htmlclay/server/site"
	"htmlclay/server/typedpath"
)

// connector is instance.Connect, or instance.ConnectOrStart for a command that makes sense with no app running.
type connector func(context.Context, site.Dirs) (instance.Client, error)

func (connect connector) client(ctx context.Context) (instance.Client, error) {
	dirs, err := site.UserDirs()
	if err != nil {
		return instance.Client{}, err
	}
	return connect(ctx, dirs)
}

// ask has the app perform an action, whose Path may be relative, and prints its answer.
func (connect connector) ask(cmd *cobra.Command, action control.Action) (err error) {
	if action.Path != "" {
		if action.Path, err = absolute(action.Path); err != nil {
			return err
		}
	}
	client, err := connect.client(cmd.Context())
	if err != nil {
		return err
	}
	result, err := client.Do(cmd.Context(), action)
	if err != nil {
		return err
	}
	say(cmd.OutOrStdout(), "%s", result.Message)
	sayPlaces(cmd.OutOrStdout(), "  ", result.Places)
	for _, line := range changedLines(result.Diff) {
		say(cmd.OutOrStdout(), "%s", line)
	}
	return nil
}

var (
	ifRunning = connector(instance.Connect)
	starting  = connector(instance.ConnectOrStart)
)

// clientFor returns a file's absolute path, and the app to ask about it.
func clientFor(cmd *cobra.Command, file string) (instance.Client, string, error) {
	path, err := absolute(file)
	if err != nil {
		return instance.Client{}, "", err
	}
	client, err := starting.client(cmd.Context())
	return client, path, err
}

// absolute also reads ~ and the other spellings that people paste, since a model calls its tools with no shell.
func absolute(name string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Abs(typedpath.Read(name, home))
}
