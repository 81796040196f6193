package cli

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"htmlclay/app/desktop"
	"htmlclay/assets"
	"htmlclay/server/agent"
	"htmlclay/server/site"
)

// registration is how one agent takes an MCP server and a skill.
type registration struct {
	// add is the agent's own command for it, up to the server's command line. remove makes way for add.
	add, remove string
	// skills is the folder in home, unless homeVariable names the folder above it.
	skills, homeVariable string
}

var registrations = map[string]registration{
	"claude":   {"mcp add --scope user htmlclay --", "mcp remove --scope user htmlclay", ".claude/skills", "CLAUDE_CONFIG_DIR"},
	"codex":    {"mcp add htmlclay --", "", ".agents/skills", ""},
	"gemini":   {"mcp add --scope user htmlclay", "", ".gemini/skills", ""},
	"opencode": {"mcp add htmlclay --", "", ".config/opencode/skills", "OPENCODE_CONFIG_DIR"},
}

func registerCommand() *cobra.Command {
	var asSkill bool
	cmd := &cobra.Command{
		Use:   "register NAME",
		Short: "Teach an agent that you run yourself to take requests from pages",
		Long: `Add "htmlclay mcp" to an installed agent's MCP servers, with that agent's own command.
With --skill, give it the guide as a skill instead, which uses "wire next" and "wire reply".`,
		Example:   "  htmlclay agent register claude",
		Args:      operands(1, 1),
		ValidArgs: slices.Sorted(maps.Keys(registrations)),
		RunE: func(cmd *cobra.Command, args []string) error {
			dirs, err := site.UserDirs()
			if err != nil {
				return err
			}
			how, known := registrations[args[0]]
			if !known {
				return fmt.Errorf("name one of %s; give any other agent the MCP command `htmlclay mcp`", strings.Join(cmd.ValidArgs, ", "))
			}
			installed := installedAgents(cmd, dirs)
			i := slices.IndexFunc(installed, func(found agent.Installed) bool { return found.Name == args[0] })
			if i < 0 {
				return fmt.Errorf("%s was not found; `htmlclay agent list` shows what is installed", args[0])
			}
			register := how.addServer
			if asSkill {
				register = how.addSkill
			}
			done, err := register(dirs, installed[i])
			if err == nil {
				say(cmd.OutOrStdout(), "%s Start it anew, and tell it to work on a page with you.", done)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asSkill, "skill", false, "install a skill, not the MCP server")
	return cmd
}

func (r registration) addServer(dirs site.Dirs, to agent.Installed) (string, error) {
	self, err := desktop.LastingExecutable()
	if err != nil {
		return "", err
	}
	run := func(args ...string) ([]byte, error) {
		command := exec.Command(to.Program, args...)
		command.Dir = dirs.Home // not a folder whose settings it would load
		return command.CombinedOutput()
	}
	if r.remove != "" {
		_, _ = run(strings.Fields(r.remove)...) // it fails if there is nothing to replace
	}
	if output, err := run(append(strings.Fields(r.add), self, "mcp")...); err != nil {
		return "", fmt.Errorf("%s did not take the server (%w): %s", to.Title, err, strings.TrimSpace(string(output)))
	}
	return to.Title + " now has the MCP server htmlclay.", nil
}

func (r registration) addSkill(dirs site.Dirs, to agent.Installed) (string, error) {
	folder := filepath.Join(dirs.Home, r.skills, "htmlclay")
	if own := os.Getenv(r.homeVariable); own != "" {
		folder = filepath.Join(own, "skills", "htmlclay")
	}
	loop := assets.GuideSection("If you are already running")
	when, _, _ := strings.Cut(loop, ", repeat")
	var skill strings.Builder
	fmt.Fprintf(&skill, "---\nname: htmlclay\ndescription: %s.\n---\n\n%s\n", when, loop)
	for _, heading := range ruleSections {
		fmt.Fprintf(&skill, "\n## %s\n\n%s\n", heading, assets.GuideSection(heading))
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	path := filepath.Join(folder, "SKILL.md")
	return fmt.Sprintf("%s now has the skill in %s.", to.Title, path), os.WriteFile(path, []byte(skill.String()), 0o666)
}
