package capture

import (
	"path"
	"slices"
	"strings"

	"rmguard/hook/disk"
	"rmguard/hook/timeline"
)

// People keep renders, models and dumps in folders such as out and dist, so size alone makes no file there worthless.
// What is left out is what a compiler makes, what builds keep rewriting, and the bulk of a real build tree.
const (
	// buildNames bounds the names in all of a project's build folders, which git status does not enter at all.
	buildNames = 4000
	// heavyNames is all that is looked at of a folder that has once had more.
	heavyNames = 300
	// Over largeOutput, a file that has been rewritten twice is no longer saved.
	largeOutput = 16 * mebibyte
	// In a real build tree, files up to smallOutput are saved, up to bulkBytes in all, and larger ones only if they are data.
	smallOutput, bulkBytes = 256 << 10, 16 * mebibyte
)

func newBuildArea(capacity int64) *Area {
	return &Area{Rank: 100, MaxNames: buildNames, MaxFile: capacity / 4, MaxBytes: capacity / 4}
}

// buildFolder is the top of something that is probably regenerable.
type buildFolder struct {
	path               string
	isHeavy, overflows bool
	names              int
	bytes, admitted    int64
}

func (b *buildFolder) room() int {
	if b.isHeavy {
		return heavyNames - b.names
	}
	return buildNames - b.names
}

// takes reports whether a file is worth its room.
func (b *buildFolder) takes(file *timeline.Node, budget int64) bool {
	switch {
	case file.Size > largeOutput && file.Rewrites >= 2:
		return false
	case !b.overflows && b.bytes <= budget, isDataName(file.Name):
		return true
	}
	b.admitted += file.Size
	return file.Size <= smallOutput && b.admitted <= bulkBytes
}

// markHeavyBuilds remembers which build folders had too many names.
func (w *walk) markHeavyBuilds() {
	for _, v := range w.visits {
		if b := v.job.build; b != nil && !v.job.isPlace && v.job.path == b.path && v.folder.Heavy != b.overflows {
			v.folder.Heavy, v.differs = b.overflows, true
		}
	}
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

func isObjectName(name string, isFolder bool) bool {
	if isFolder {
		return name == "incremental" || name == ".fingerprint" || name == "intermediates"
	}
	switch extensionOf(name) {
	case ".obj", ".a", ".lib", ".rlib", ".rmeta", ".d", ".dwo", ".pdb", ".ilk", ".idb", ".pch", ".gch", ".bc", ".lo", ".la",
		".ko", ".gcda", ".gcno", ".beam", ".hi", ".dex", ".swiftmodule", ".pcm":
		return true
	}
	return false
}

func isDataName(name string) bool {
	switch extensionOf(name) {
	case ".npy", ".npz", ".pt", ".pth", ".ckpt", ".safetensors", ".onnx", ".gguf", ".h5", ".pkl", ".joblib", ".parquet", ".arrow", ".csv",
		".tsv", ".jsonl", ".db", ".sqlite", ".sqlite3", ".sql", ".dump", ".bak", ".zip", ".tgz", ".gz", ".xz", ".zst", ".7z", ".tar",
		".dmg", ".pkg", ".msi", ".apk", ".ipa", ".pdf", ".docx", ".xlsx", ".pptx", ".psd", ".blend",
		".png", ".jpg", ".jpeg", ".tif", ".tiff", ".exr", ".mp4", ".mov", ".mkv", ".webm", ".wav", ".flac", ".mp3":
		return true
	}
	return false
}

// IsCompiled reports whether a file's first bytes are those of a program or a library.
func IsCompiled(start []byte) bool {
	magics := [...]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00", "MZx\x00", "!<arch>\n", "\x00asm"}
	return slices.ContainsFunc(magics[:], func(magic string) bool { return strings.HasPrefix(string(start[:min(len(start), 8)]), magic) })
}

func isCompiledFile(path string) bool {
	file, _, err := disk.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [8]byte
	n, _ := file.ReadAt(start[:], 0) // what cannot be read fails when it is saved
	return IsCompiled(start[:n])
}
