package analyze_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rmguard/shells"
	"rmguard/shells/analyze"
	"rmguard/shells/paths"
	"rmguard/shells/paths/memdisk"
	"rmguard/shells/prefilter"
	"rmguard/testdata/testkit"
)

func archivesOf(t *testing.T, names ...string) (tgz, zipped string) {
	var tarBytes, zipBytes bytes.Buffer
	packer := gzip.NewWriter(&tarBytes)
	tarWriter, zipWriter := tar.NewWriter(packer), zip.NewWriter(&zipBytes)
	var err error
	for _, name := range names {
		_, zipErr := zipWriter.Create(name)
		err = errors.Join(err, zipErr, tarWriter.WriteHeader(&tar.Header{Name: name}))
	}
	if err = errors.Join(err, tarWriter.Close(), packer.Close(), zipWriter.Close()); err != nil {
		t.Fatal(err)
	}
	return tarBytes.String(), zipBytes.String()
}

// replacedBy lists the existing files that a command is said to overwrite, from the working folder. "!" follows one
// that is unlinked, and "?" a folder or file that is only a bound.
func replacedBy(t *testing.T, system paths.OS, dialect shells.Dialect, command string) string {
	cwd := map[paths.OS]string{paths.Linux: "/work", paths.MacOS: "/work", paths.Windows: "C:/work"}[system]
	disk := memdisk.New(system, cwd+"/home")
	for name := range strings.FieldsSeq("a.txt b.txt a.txt.gz a.md app.db d/a.txt d/keep.txt d/sub/c.txt d/new/a.txt new/a.txt new/n.txt " +
		"new/sub/c.txt new/sub/a.txt other.tar.xz src/m.go src/m.py src/node_modules/x.go home/.zshrc") {
		disk.Write(cwd+"/"+name, "x\n")
	}
	tgz, zipped := archivesOf(t, "a.txt", "sub/c.txt", "n.txt")
	disk.Write(cwd+"/old.tgz", tgz)
	disk.Write(cwd+"/old.zip", zipped)
	disk.Write(cwd+"/fix.diff", "--- a/d/a.txt\t2026\n+++ b/d/a.txt\n@@ -1 +1 @@\n-x\n+y\n")
	disk.Write(cwd+"/job.sh", "cd \"$(dirname \"$0\")\"\ncp a.txt b.txt\n")
	disk.Link(cwd+"/link", "b.txt")

	var names []string
	for _, effect := range analyze.Effects(analyze.Input{Machine: disk, Command: command, Dialect: dialect, Cwd: cwd}) {
		if effect.Kind == shells.Overwrite {
			names = append(names, filesOf(disk, effect)...)
		}
	}
	if len(names) > 0 && !new(prefilter.Prefilter).MayHaveEffect(command, dialect) {
		t.Errorf("the prefilter passes %s", command)
	}
	slices.Sort(names)
	return strings.ReplaceAll(strings.ReplaceAll(strings.Join(slices.Compact(names), " "), cwd+"/", ""), cwd, ".")
}

func filesOf(disk paths.Machine, effect shells.Effect) (names []string) {
	target, mark := effect.Target, ""
	if effect.Perhaps || target.Inside {
		mark = "?"
	} else if effect.Unlinks {
		mark = "!"
	}
	if target.Pick == nil || target.Inside {
		if kind := disk.Lstat(target.Path).Kind; target.Inside || kind == paths.File || kind == paths.Link {
			return []string{target.Path + mark}
		}
		return nil
	}
	budget := 1000
	target.Pick.Walk(disk, target.Path, &budget, func(v shells.Visit) bool {
		if v.Taken && v.Kind != paths.Dir {
			names = append(names, v.Path+mark)
		}
		return true
	})
	return names
}

// survivesSlips analyses a command with each word in turn left out, unknown, empty or a wildcard. A panic fails the test.
func survivesSlips(system paths.OS, dialect shells.Dialect, command string) {
	disk := testkit.MemoryWorld(system)
	for _, word := range regexp.MustCompile(`"[^"]*"|[\w./-]+`).FindAllStringIndex(command, -1) {
		for _, slip := range []string{"", "$X", `""`, "*"} {
			slipped := strings.ReplaceAll(command[:word[0]]+slip+command[word[1]:], "⏎", "\n")
			analyze.Effects(analyze.Input{Machine: disk, Command: slipped, Dialect: dialect, Cwd: disk.Home()})
		}
	}
}

// expectReplaced takes lines of "command => files".
func expectReplaced(t *testing.T, system paths.OS, dialect shells.Dialect, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		end := strings.LastIndex(line, "=>")
		command, want := strings.TrimSpace(line[:end]), strings.TrimSpace(line[end+len("=>"):])
		if got := replacedBy(t, system, dialect, strings.ReplaceAll(command, "⏎", "\n")); got != want {
			t.Errorf("%s\n\treplaces %q, not %q", command, got, want)
		}
		survivesSlips(system, dialect, command)
	}
}

func TestWritesInShells(t *testing.T) {
	expectReplaced(t, paths.Linux, shells.Bash, `
		echo x > a.txt                                  => a.txt
		echo x >| a.txt                                 => a.txt
		make &> a.txt                                   => a.txt
		make >& a.txt                                   => a.txt
		make 2> a.txt > b.txt > a.md                    => a.md a.txt b.txt
		echo x > link                                   => b.txt
		echo x >> a.txt; echo x | tee -a b.txt          =>
		echo x | sudo tee *.txt                         => a.txt b.txt
		truncate -s 0 a.txt; truncate -s +1M b.txt      => a.txt
		dd if=b.txt of=a.txt                            => a.txt
		dd if=b.txt of=a.txt oflag=append conv=notrunc  =>
		sed -i s/a/b/ *.txt                             => a.txt b.txt
		sed -i '' -e s/a/b/ a.txt                       => a.txt
		sed -ni.bak p a.txt                             => a.txt
		sed -i.gz p a.txt                               => a.txt a.txt.gz
		split -l 9 b.txt a.t                            => a.txt.gz? a.txt?
		sed -n p a.txt                                  =>
		find d -name '*.txt' -path '*sub*' -exec sed -i s/a/b/ {} + => d/sub/c.txt
		perl -0777 -pi -e s/a/b/ a.txt                  => a.txt
		ruby -i.bak -pe 'gsub(/a/, "b")' a.txt          => a.txt
		sort -uo a.txt a.txt                            => a.txt
		gawk -i inplace '{print $1}' a.txt              => a.txt
		patch -p1 < fix.diff                            => d/a.txt
		cat fix.diff | patch -p2                        => a.txt
		patch -d d -i ../fix.diff                       => d/a.txt
		patch b.txt fix.diff                            => b.txt
		patch --dry-run -p1 < fix.diff                  =>
		curl -s https://a.example/x | patch -p1 -d src  => src?
		curl -fsSLo a.txt https://a.example/x           => a.txt
		curl -LO 'https://a.example/v1/b.txt?key=1'     => b.txt
		curl --output-dir d -O https://a.example/a.txt  => d/a.txt
		curl --no-clobber -o a.txt https://a.example/x  =>
		wget -qO a.txt https://a.example/x              => a.txt
		wget https://a.example/a.txt                    =>
		wget -N -P d https://a.example/a.txt            => d/a.txt
		sqlite3 app.db 'delete from t where id = 1'     => app.db
		sqlite3 app.db 'select * from updates'          =>
		gofmt -w src                                    => src/m.go?
		go run golang.org/x/tools/cmd/goimports@latest -w ./src/... => src/m.go?
		uvx ruff@0.9 format src                         => src/m.py?
		python3 -m black src/m.py                       => src/m.py
		npx prettier --write '*.{md,css}'               => a.md
		bash job.sh                                     => b.txt
	`)
}

func TestCopiesAndMoves(t *testing.T) {
	expectReplaced(t, paths.Linux, shells.Bash, `
		cp a.txt b.txt                                  => b.txt
		cp a.txt link                                   => b.txt
		mv a.txt link                                   => link!
		cp a.txt b.txt d                                => d/a.txt
		mv *.txt                                        => b.txt!
		cp -t d/ a.txt                                  => d/a.txt
		cp -n a.txt b.txt; mv --update=none a.txt b.txt =>
		cp *.txt d                                      => d/a.txt
		mv new/* d/                                     => d/a.txt!
		cp -r new/* d/                                  => d/a.txt d/sub/c.txt
		cp -a new/. d                                   => d/a.txt d/sub/c.txt
		cp -rT new d                                    => d/a.txt d/sub/c.txt
		cp -r new d                                     => d/new/a.txt
		cp -rn new/. d; cp new d                        =>
		cp --parents new/a.txt d                        => d/new/a.txt
		cp -r new stage && cp -r stage/. d              => d/a.txt d/sub/c.txt
		cp b.txt src/keep.txt; cp src/* d/              => d/keep.txt
		cp -r new/sub src/; cp -r src/. d               => d/sub/c.txt
		cp *.txt src; cp src/* d                        => d?
		make && cp -r /tmp/built/. d                    => d?
		make && cp /tmp/built/* d                       => d?
		for f in new/*.txt; do cp "$f" d; done          => d/a.txt
		for f in *.txt; do mv "$f" "${f%.txt}.md"; done => a.md!
		for f in *.txt; do cp "$f" "d/$f"; done         => d/a.txt
		for f in *.txt; do mv "$f" sorted; done         => a.txt! b.txt!
		for dir in */; do cp a.txt "$dir"; done         => d/a.txt new/a.txt
		find new -name c.txt -exec cp {} d/sub \;       => d/sub/c.txt
		find new -name a.txt -exec mv {} src \;         => new/a.txt! new/sub/a.txt!
		ls new | xargs -I{} cp new/{} d/{}              => d/a.txt
		ln -sf a.txt ~/.zshrc                           => home/.zshrc!
		ln -s a.txt b.txt                               =>
		install -m 644 a.txt d                          => d/a.txt!
		rename .txt .md a.txt                           => a.md!
		rsync -a new/ d                                 => d/a.txt d/sub/c.txt
		rsync -a --exclude sub new/ d/                  => d/a.txt
		rsync -a new d                                  => d/new/a.txt
		rsync a.txt b.txt                               => b.txt
		rsync -a web:/srv/ d                            => d?
		rsync -an new/ d; rsync -a --ignore-existing new/ d; rsync -a new/ web:d =>
		scp web:/srv/a.txt d                            => d/a.txt
		scp -r web:/srv/sub d                           => d/sub?
	`)
	expectReplaced(t, paths.MacOS, shells.Zsh, `cp -R new/ d => d/a.txt d/sub/c.txt`)
}

func TestArchives(t *testing.T) {
	expectReplaced(t, paths.Linux, shells.Bash, `
		tar xzf old.tgz                                 => a.txt
		tar -xzf old.tgz -C d                           => d/a.txt d/sub/c.txt
		tar xfC old.tgz d sub                           => d/sub/c.txt
		tar --extract --file=old.tgz --strip-components=1 -C d/sub => d/sub/c.txt
		tar xz -C d < old.tgz                           => d/a.txt d/sub/c.txt
		tar -xkf old.tgz; tar tzf old.tgz; tar xf old.tgz -C fresh =>
		tar xf other.tar.xz -C d                        => d?
		curl -L https://a.example/x.tgz | tar xz -C d   => d?
		tar czf a.txt b.txt                             => a.txt
		unzip -oq old.zip -d d                          => d/a.txt d/sub/c.txt
		unzip -oj old.zip 'sub/*' -d d/sub              => d/sub/c.txt
		unzip old.zip; unzip -n old.zip; unzip -l old.zip =>
		7z x -y old.zip -od                             => d/a.txt d/sub/c.txt
		jar xf old.zip                                  => a.txt
		python3 -m zipfile -e old.zip d                 => d/a.txt d/sub/c.txt
		zip -r old d                                    => old.zip
		gzip -f a.txt                                   => a.txt.gz
		gunzip -kf a.txt.gz                             => a.txt
		gzip a.txt; gzip -cf a.txt                      =>
	`)
}

func TestWritesInCode(t *testing.T) {
	expectReplaced(t, paths.Linux, shells.Python, `
		open("a.txt", "w"); open("b.txt", mode="wb")    => a.txt b.txt
		open("a.txt", "r+")                             => a.txt
		open("a.txt", "a"); open("b.txt", "x"); open("a.md") =>
		from pathlib import Path⏎for p in Path("new/sub").glob("*.txt"): p.write_text("") => new/sub/a.txt new/sub/c.txt
		from pathlib import Path⏎with Path("a.txt").open("w") as f: pass => a.txt
		from pathlib import Path⏎Path("a.txt").replace("b.txt") => b.txt!
		import logging; logging.basicConfig(filename="a.txt", filemode="w") => a.txt
		import os; os.replace("a.txt", "b.txt")         => b.txt!
		import os; os.open("a.txt", os.O_WRONLY | os.O_TRUNC) => a.txt
		import shutil; shutil.copy2("a.txt", "d")       => d/a.txt
		import shutil; shutil.move("a.txt", dst="b.txt") => b.txt!
		import shutil; shutil.copytree("new", "d", dirs_exist_ok=True) => d/a.txt d/sub/c.txt
		import shutil; shutil.copytree("new", "d")      =>
		import shutil; shutil.unpack_archive("old.zip", "d") => d/a.txt d/sub/c.txt
		import zipfile⏎with zipfile.ZipFile("old.zip") as z: z.extractall("d") => d/a.txt d/sub/c.txt
		import tarfile; tarfile.open("old.tgz").extractall() => a.txt
		import tarfile; tarfile.open("old.tgz", "w:gz") => old.tgz
		import pandas as pd; pd.read_csv("b.txt").dropna().to_csv("a.txt", index=False) => a.txt
		df.to_csv("a.txt", mode="a")                    =>
		import torch; torch.save(model, "a.txt")        => a.txt
		import matplotlib.pyplot as plt; plt.savefig("a.md") => a.md
		import fileinput⏎for line in fileinput.input("a.txt", inplace=True): pass => a.txt
		import sqlite3; c = sqlite3.connect("app.db"); c.cursor().execute("DROP TABLE t") => app.db
		import sqlite3; sqlite3.connect("app.db").execute("SELECT 1") =>
	`)
	expectReplaced(t, paths.Linux, shells.JavaScript, `
		require("fs").writeFileSync("a.txt", "x")       => a.txt
		require("fs").writeFileSync("a.txt", "x", {flag: "a"}) =>
		import { writeFile } from "node:fs/promises"; await writeFile("a.txt", "") => a.txt
		const fs = require("fs"); fs.createWriteStream("a.txt"); fs.openSync("b.txt", "w") => a.txt b.txt
		const fs = require("fs"); fs.copyFileSync("a.txt", "b.txt") => b.txt
		const fs = require("fs"); fs.renameSync("a.txt", "b.txt") => b.txt!
		require("fs").cpSync("new", "d", {recursive: true}) => d/a.txt d/sub/c.txt
		require("fs").cpSync("new", "d", {recursive: true, force: false}) =>
		await Bun.write("a.txt", "x")                   => a.txt
	`)
	expectReplaced(t, paths.Linux, shells.Ruby, `
		File.write("a.txt", "x"); File.write("b.txt", "x", mode: "a") => a.txt
		File.open("a.txt", "w:UTF-8") { |f| f.puts 1 }  => a.txt
		FileUtils.cp("a.txt", "b.txt")                  => b.txt
		FileUtils.cp_r("new/.", "d")                    => d/a.txt d/sub/c.txt
		FileUtils.mv("a.txt", "b.txt", noop: true)      =>
		Pathname.new("a.txt").write("x")                => a.txt
	`)
	expectReplaced(t, paths.Linux, shells.Perl, `
		open(my $f, ">", "a.txt"); open(my $g, ">>", "b.txt") => a.txt
		open(F, "> a.txt"); open(G, "<b.txt")           => a.txt
		open my $f, ">:encoding(UTF-8)", "a.txt" or die => a.txt
		use File::Copy; copy("a.txt", "b.txt"); move("a.txt", "a.md") => a.md! b.txt
	`)
}

func TestWritesOnWindows(t *testing.T) {
	expectReplaced(t, paths.Windows, shells.PowerShell, `
		'x' > a.txt; 'x' >> b.txt                       => a.txt
		(Get-Content a.txt) -replace 'a','b' | Set-Content a.txt => a.txt
		'x' | Out-File a.txt; 'x' | Out-File b.txt -NoClobber; Add-Content a.md x => a.txt
		Get-ChildItem new\sub | Clear-Content           => new/sub/a.txt new/sub/c.txt
		Get-Process | Export-Csv -Path a.txt -NoTypeInformation => a.txt
		New-Item a.txt -Force; New-Item b.txt           => a.txt
		Copy-Item a.txt b.txt                           => b.txt
		Copy-Item new\* d -Recurse -Force               => d/a.txt d/sub/c.txt
		Copy-Item new d -Recurse -Force                 => d/new/a.txt
		Move-Item a.txt b.txt -Force                    => b.txt!
		Get-ChildItem *.txt | Move-Item -Destination d -Force => d/a.txt!
		Move-Item a.txt b.txt; Rename-Item a.md b.txt   =>
		Expand-Archive old.zip -DestinationPath d -Force => d/a.txt d/sub/c.txt
		Expand-Archive old.zip d; Compress-Archive d old.zip =>
		Compress-Archive d old.zip -Force               => old.zip
		iwr https://a.example/x -OutFile a.txt          => a.txt
		curl https://a.example/x -OutFile a.txt         => a.txt
		[IO.File]::WriteAllText("a.txt", "x")           => a.txt
		[System.IO.File]::Copy("a.txt", "b.txt", $true) => b.txt
		[IO.File]::Copy("a.txt", "b.txt"); [IO.File]::Move("a.txt", "b.txt") =>
		[IO.StreamWriter]::new("a.txt")                 => a.txt
		(New-Object Net.WebClient).DownloadFile("https://a.example/x", "a.txt") => a.txt
	`)
	expectReplaced(t, paths.Windows, shells.Cmd, `
		echo x > a.txt                                  => a.txt
		copy /y a.txt b.txt                             => b.txt
		copy /y *.txt d                                 => d/a.txt
		copy /y new d                                   => d/a.txt
		copy /b a.txt+a.md b.txt                        => b.txt
		move /y a.txt d                                 => d/a.txt!
		ren a.txt b.txt                                 =>
		xcopy new d /y                                  => d/a.txt
		xcopy new\* d /e /i /y                          => d/a.txt d/sub/c.txt
		robocopy new d /e                               => d/a.txt d/sub/c.txt
		robocopy new d c.txt /s                         => d/sub/c.txt
		robocopy new d /e /xc /xn /xo                   =>
	`)
}
