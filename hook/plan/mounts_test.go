package plan

import (
	"testing"

	"rmguard/hook/agent"
	"rmguard/hook/rule"
	"rmguard/shells/paths"
	"rmguard/testdata/testkit"
)

func withMounts(command string) *Plan {
	disk := testkit.MemoryWorld(paths.Linux)
	const app = "/home/dev/code/app"
	for _, mount := range []string{"/srv/site/data", "/tmp/job/share", app + "/web/node_modules", "/home/dev/.cache/tool/volume"} {
		disk.Write(mount+"/sub/report.txt", "x")
		disk.Mount(mount)
	}
	disk.Write("/srv/site/index.html", "x")
	disk.Write("/tmp/job/scratch.txt", "x")
	return Decide(disk, agent.Action{Command: command, Cwd: app})
}

func TestAFolderWithAMountBelowItIsProtected(t *testing.T) {
	for _, command := range []string{
		"rm -rf /srv/site", "rm -rf /tmp/job", "rm -rf /tmp/*", "find /tmp/job -type f -delete", "mv /srv/site /tmp/old",
		"rsync -a --delete docs/ /srv/site/", `python3 -c 'import shutil; shutil.rmtree("/tmp/job")'`,
	} {
		if refused := withMounts(command).Refused(); refused == nil || refused.Refusal.Rule != rule.ProtectedPath {
			t.Errorf("%s: got %+v", command, refused)
		}
	}
	for _, command := range []string{
		"rm -rf --one-file-system /tmp/job", "find /tmp/job -xdev -type f -delete", "rm /srv/site/index.html", "rm -rf /srv/site/data/sub",
		"rm -rf web", "rm -rf ~/.cache/tool", "rm -rf /tmp/work",
	} {
		if refused := withMounts(command).Refused(); refused != nil {
			t.Errorf("%s: %s", command, refused.Refusal.Why)
		}
	}
}

func TestWhatIsMountedInATempFolderIsSaved(t *testing.T) {
	for command, want := range map[string]bool{
		"rm -rf /tmp/job/share/sub": true, "echo > /tmp/job/share/sub/report.txt": true, "find /tmp/job -name '*.txt' -delete": true,
		"rm -rf /tmp/job": true, "rm /tmp/job/scratch.txt": false,
	} {
		isSaved := false
		for _, item := range withMounts(command).Inventory().Items {
			isSaved = isSaved || item.Path == "/tmp/job/share/sub/report.txt"
			if !want {
				t.Errorf("%s saves %s", command, item.Path)
			}
		}
		if isSaved != want {
			t.Errorf("%s: saved is %v", command, isSaved)
		}
	}
}
