package agent

import (
	"testing"

	"rmguard/shells/paths"
)

func TestCursorsGarbledPathsAreMendedOrUnknown(t *testing.T) {
	m := world(paths.Windows)
	for _, file := range []string{"résumé.txt", "文档/a", "照片/a"} {
		m.Write("C:/Users/Zoë/app/"+file, "x")
	}
	const real = "C:/Users/Zoë/app"
	for given, want := range map[string]string{
		`C:\Users\ZoÃ«\app`: real, `C:\Users\Zo??\app`: real, `/c:/Users/Zo?/app`: real, "C:\\Users\\Zo\ufffd\\app": real, real: real,
		`C:\Users\Zoë\app\??????`: "", `C:\Users\Zoë\app\æ–‡æ¡£`: "", `C:\Users\Zoë\app\新`: real + "/新", `C:\Users\Zoé`: "C:/Users/Zoé", `C:\Users\Zo毛毛\app`: real,
	} {
		if got := actionOf(t, m, Entry{}, payloadIn(given, Cursor, "Shell", `{"command":"ls"}`)).Cwd; got != want {
			t.Errorf("%s became %q", given, got)
		}
	}

	written := actionOf(t, m, Entry{}, payloadIn(real, Cursor, "Write", `{"file_path":"C:\\Users\\ZoÃ«\\app\\rÃ©sumÃ©.txt"}`))
	if got := written.Files[0].Path; got != real+"/résumé.txt" {
		t.Errorf("a file became %q", got)
	}

	for given, want := range map[string]string{
		`ri -r 'C:\Users\Zo??\Documents'; ri rÃ©sumÃ©.txt`: `ri -r 'C:\Users\Zoë\Documents'; ri résumé.txt`,
		`ri -r -LiteralPath '.\??????'`:                    `ri -r -LiteralPath ".\${garbled_name}"`,
		`ri 文档\a, x?.tmp`:                                  `ri 文档\a, x?.tmp`,
		`ls | ? { $a ?? "it's" } # '`:                      `ls | ? { $a ?? "it's" } # '`,
	} {
		if got := actionOf(t, m, Entry{}, payloadIn(real, Cursor, "Shell", `{"command":`+quote(given)+`}`)).Command; got != want {
			t.Errorf("%s became %s", given, got)
		}
	}

	if got := actionOf(t, m, Entry{}, payloadIn(`C:\Users\ZoÃ«`, Claude, "Bash", `{"command":"ls"}`)).Cwd; got != "C:/Users/ZoÃ«" {
		t.Errorf("another agent's folder became %q", got)
	}
}
