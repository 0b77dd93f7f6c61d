// Package config reads the user's config.toml and a project's .rmguard.toml.
package config

// Profile selects how much is refused.
type Profile string

// The profiles.
const (
	Standard Profile = "standard"
	Strict   Profile = "strict"
)

// Config is the effective settings. After loading, the lists of places hold canonical paths, with links
// resolved. Protect and ReadOnly may hold wildcards.
type Config struct {
	Version int      `toml:"version" json:"version"`
	Profile Profile  `toml:"profile" json:"profile"`
	Protect []string `toml:"protect" json:"protect"`
	Allow   []string `toml:"allow" json:"allow"`
	Disable []string `toml:"disable" json:"disable"`
	Packs   []string `toml:"packs" json:"packs"`
	Undo    bool     `toml:"undo" json:"undo"`
	Limits  Limits   `toml:"limits" json:"limits"`

	ReadOnly    []string `toml:"read_only" json:"read_only"`
	Checkpoints bool     `toml:"checkpoints" json:"checkpoints"`
	Ask         bool     `toml:"ask" json:"ask"`
	// Keep adds places to those that points hold, and Skip takes places out.
	Keep []string `toml:"keep" json:"keep"`
	Skip []string `toml:"skip" json:"skip"`
}

// Limits bounds the input, one save, one checkpoint, and the store.
type Limits struct {
	CommandKiB    int `toml:"command_kib" json:"command_kib"`
	PayloadKiB    int `toml:"payload_kib" json:"payload_kib"`
	UndoSaveFiles int `toml:"undo_save_files" json:"undo_save_files"`
	UndoSaveMiB   int `toml:"undo_save_mib" json:"undo_save_mib"`
	UndoSaveMS    int `toml:"undo_save_ms" json:"undo_save_ms"`
	UndoKeepDays  int `toml:"undo_keep_days" json:"undo_keep_days"`
	UndoKeepMiB   int `toml:"undo_keep_mib" json:"undo_keep_mib"`

	UndoReserveMiB int `toml:"undo_reserve_mib" json:"undo_reserve_mib"` // of the disk, which the store leaves free
	CheckpointMS   int `toml:"checkpoint_ms" json:"checkpoint_ms"`
}

// The input limits that hold without a config file, and the most that one may set.
const (
	DefaultCommandKiB = 64
	DefaultPayloadKiB = 256
	MaxInputKiB       = 4096
)

// Default is the settings when there is no config file.
func Default() Config {
	return Config{
		Version:     1,
		Profile:     Standard,
		Undo:        true,
		Checkpoints: true,
		Ask:         true,
		Limits: Limits{
			CommandKiB: DefaultCommandKiB, PayloadKiB: DefaultPayloadKiB,
			UndoSaveFiles: 20000, UndoSaveMiB: 2048, UndoSaveMS: 1000,
			UndoKeepDays: 30, UndoKeepMiB: 2048, UndoReserveMiB: 256,
			CheckpointMS: 2000,
		},
	}
}
