package recovery

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatARewindRemovesCanBeRedoneOrStays(t *testing.T) {
	w := parallel(t)
	w.configure("undo_keep_mib = 8")
	const size = 9 * mebibyte / 5
	w.programTurn("make five", func() {
		for i := range 5 {
			w.write(fmt.Sprint("made", i), noise(uint64(i), size))
		}
	})
	w.try("rewind", "--yes")
	for turn := range 4 {
		w.programTurn("another", func() { w.write("other", noise(uint64(10+turn), size)) })
	}
	w.try("redo", "--yes")
	for i := range 5 {
		w.wantFile(fmt.Sprint("made", i), noise(uint64(i), size))
	}
}

func TestTheLastCopyOfWhatWasLostOutlastsStaleVersions(t *testing.T) {
	w := parallel(t)
	w.configure("undo_keep_mib = 24")
	full := noise(100, 5*mebibyte)
	w.write("app.db", full)
	rewrite := func(turn int) { w.write("cache.bin", noise(uint64(turn), mebibyte)) }
	for turn := range 22 {
		w.programTurn("rewrite", func() { rewrite(turn) })
	}
	w.programTurn("test", func() { w.write("app.db", "empty") })
	for turn := range 22 {
		w.programTurn("add a row", func() { w.write("app.db", w.read("app.db")+" row"); rewrite(30 + turn) })
	}
	w.run("restore", "app.db", "--at", w.idOf("test"), "--yes")
	if w.wantFile("app.db", full); w.storeSize() > 26*mebibyte {
		t.Errorf("the store holds %d bytes", w.storeSize())
	}
}

func TestThePersonIsToldWhenALastCopyGoes(t *testing.T) {
	w := parallel(t)
	w.configure("undo_keep_mib = 4")
	w.put("small")
	w.turn("small", func() { w.agentRemoves("small") })
	var lines string
	for i := range 7 {
		name := fmt.Sprint("large", i)
		w.write(name, noise(uint64(i), 900<<10))
		lines += w.programTurn("lose", func() { w.remove(name) })
	}
	w.wantIn(lines, "its last copy of large0")
	w.wantIn(w.exits(2, "restore", "large0"), "dropped to make room")
	w.run("restore", "small", "large6")
}

func TestSmallChangesOfALargeFileAddLittle(t *testing.T) {
	w := parallel(t)
	data := []byte(noise(1, 20_000_000))
	w.write("large", string(data))
	for i := range 5 {
		data[i*3_000_000]++
		w.programTurn("change", func() { w.write("large", string(data)) })
	}
	if size := w.storeSize(); size > 20_500_000 {
		t.Errorf("the store holds %d bytes", size)
	}
}

func TestWhatThereIsNoTimeForIsSaidAndGoesOn(t *testing.T) {
	w := parallel(t)
	w.configure("checkpoint_ms = 1")
	large := noise(1, 12*mebibyte)
	w.write("large", large)
	w.wantIn(w.turn("first", func() {}), "left out", "no time")
	for turn := 0; strings.Contains(w.run("status"), "left out"); turn++ {
		if w.turn("next", func() {}); turn == 200 {
			t.Skip("this machine is too loaded to get anywhere in a millisecond")
		}
	}
	w.configure("")
	w.remove("large")
	w.run("restore", "large")
	w.wantFile("large", large)
}

func TestALargeDeleteCanBeDroppedAlone(t *testing.T) {
	w := parallel(t)
	w.put("small")
	w.write("large", noise(1, 4*mebibyte))
	w.turn("tidy", func() { w.agentRemoves("small"); w.agentRemoves("large") })
	if w.run("undo", "--purge", w.idOf("rm -r 'large'")); w.storeSize() > mebibyte {
		t.Errorf("the store holds %d bytes", w.storeSize())
	}
	w.run("restore", "small")

	w.run("undo", "--purge")
	w.programTurn("after the purge", func() { w.remove("small") })
	w.run("rewind", "--yes")
	w.wantFile("small", onlyCopy("small"))
}

func TestDamageToTheStoreIsNeverGivenBackAsGood(t *testing.T) {
	w := parallel(t)
	w.put("kept", "edited", "dir/gone")
	w.write("large", noise(1, mebibyte))
	before := w.tree()
	w.programTurn("work", func() { w.write("edited", "new"); w.remove("dir", "large") })
	id, after := w.idOf("work"), w.tree()
	guard, spare := filepath.Join(w.home, ".rmguard"), filepath.Join(w.home, "spare")
	w.must(os.CopyFS(spare, os.DirFS(guard)))
	for name, saved := range w.in("../spare").tree() {
		middle := len(saved.text) / 2
		if middle == 0 || name == "config.toml" {
			continue
		}
		flipped := saved.text[:middle] + string([]byte{^saved.text[middle]}) + saved.text[middle+1:]
		for _, damaged := range []string{"", saved.text[:middle], flipped} {
			w.remove("../.rmguard")
			w.must(os.CopyFS(guard, os.DirFS(spare)))
			w.write("../.rmguard/"+name, damaged)
			got, said, code := w.copyAt(id)
			for path, file := range got {
				if file != before[path] && !strings.Contains(said, "may not be exactly") {
					t.Errorf("with %s damaged, %s came back wrong", name, path)
				}
			}
			isSpare := !strings.Contains(name, "packs/") && (!strings.Contains(name, "timelines/") || strings.Contains(name, "projects"))
			if (code == 0) != (len(got) == len(before)) || isSpare && code != 0 {
				t.Errorf("with %s damaged: exit code %d, and %d of %d names\n%s", name, code, len(got), len(before), said)
			}
			w.run("checkpoint", "mended")
			if got, said, _ := w.copyAt("mended"); len(got.differences(after)) > 0 {
				t.Errorf("with %s damaged, the next point is not whole:\n%s", name, said)
			}
		}
	}
}

func TestANewerFormatIsNamed(t *testing.T) {
	w := parallel(t)
	w.write("../.rmguard/undo/4/something", "")
	w.wantIn(w.run("history"), "a newer rmguard")
}
