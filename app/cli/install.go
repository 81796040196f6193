package cli

import (
	"os"

	"github.com/spf13/cobra"

	"htmlclay/app/desktop"
)

func installCommand() *cobra.Command {
	return desktopCommand("install", "Register the .htmlclay file type, launcher and icon for this user", desktop.Install)
}

func uninstallCommand() *cobra.Command {
	return desktopCommand("uninstall", "Take back install; documents and history stay", desktop.Uninstall)
}

func desktopCommand(name, short string, change func() ([]string, error)) *cobra.Command {
	return &cobra.Command{
		Use:   name,
		Short: short,
		Args:  operands(0, 0),
		RunE: func(*cobra.Command, []string) error {
			done, err := change()
			for _, line := range done {
				say(os.Stdout, "%s", line)
			}
			return err
		},
	}
}
