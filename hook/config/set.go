package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rmguard/hook/atomicfile"
	"rmguard/hook/tomledit"
	"rmguard/shells/paths"
)

// Set gives one key of the user's file a value. See File for how.
func Set[T string | []string](m paths.Machine, key string, to T) error {
	if items, isList := any(to).([]string); isList {
		return File{Machine: m}.Set(key, items...)
	}
	return File{Machine: m}.Set(key, any(to).(string))
}

// File is a config file to edit. An edit is atomic, keeps the rest of the file, its comments, its mode and a link to it,
// and writes nothing unless the result loads.
type File struct {
	Machine paths.Machine // the one that this process runs on
	Project string        // the canonical folder of a project's file; "" for the user's
}

// Path is where the file is, as a native path. It is "" when there is no home.
func (f File) Path() string {
	if f.Project != "" {
		return f.Machine.OS().Native(f.Machine.OS().Join(f.Project, ProjectFile))
	}
	if dir := Dir(f.Machine); dir != "" {
		return filepath.Join(dir, UserFile)
	}
	return ""
}

// Get returns a key's values as the file spells them, and none if it does not set the key.
func (f File) Get(key string) (values []string, err error) {
	key, kind, err := keyNamed(key)
	if err != nil {
		return nil, err
	}
	d, err := f.open()
	if err != nil {
		return nil, err
	}
	s, found := d.Find(strings.Split(key, ".")...)
	if found && kind != listKey {
		return []string{s.Value.Text}, nil
	}
	for _, item := range s.Value.Items {
		values = append(values, item.Text)
	}
	return values, nil
}

// Set gives a key its values, as a person types them. Only a list takes more than one.
func (f File) Set(key string, values ...string) error {
	key, kind, err := keyNamed(key)
	if err != nil {
		return err
	}
	if kind != listKey && len(values) != 1 {
		return fmt.Errorf("%s takes one value", key)
	}
	if f.Project != "" && loosens(key, strings.Join(values, "")) {
		return fmt.Errorf("a project can only tighten, so it has no say in %s; set it without --project", key)
	}
	return f.edit(func(d *document) (string, error) {
		edit, err := tomledit.Set(d.Text, strings.Split(key, "."), d.literal(key, kind, values))
		return edit.Apply(d.Text), err
	})
}

// Unset takes a key out. That also mends a file whose fault is an unknown key.
func (f File) Unset(key string) error {
	return f.edit(func(d *document) (text string, err error) {
		if _, found := d.Find(strings.Split(key, ".")...); !found {
			if key, _, err = keyNamed(key); err != nil {
				return "", err
			}
		}
		return tomledit.Unset(d.Text, strings.Split(key, "."))
	})
}

// literal quotes whatever does not suit its key, so that loading the result says what the key takes.
func (d *document) literal(key string, kind keyKind, values []string) string {
	if kind == listKey {
		return d.listLiteral(key, values)
	}
	if number, err := strconv.Atoi(values[0]); kind == numberKey && err == nil {
		return strconv.Itoa(number)
	}
	if word := strings.ToLower(values[0]); kind == switchKey && slices.Contains([]string{"true", "false"}, word) {
		return word
	}
	return quote(values[0])
}

func (f File) open() (*document, error) {
	name := f.Path()
	if name == "" {
		return nil, errors.New("there is no home folder: set HOME or RMGUARD_HOME")
	}
	data, err := f.Machine.ReadFile(f.Machine.OS().Clean(name), maxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return parse(name, string(data))
}

func (f File) edit(change func(*document) (string, error)) error {
	before, err := f.open()
	if err != nil {
		return err
	}
	text, err := change(before)
	if err != nil {
		return err
	}
	after, err := parse(before.name, text)
	if err != nil {
		return err
	}
	if err := (decoder{after, f.Machine, f.Project}).apply(new(Default())); err != nil || text == before.Text {
		return err
	}
	mode := fs.FileMode(0o600)
	if f.Project != "" {
		mode = 0o644 // it is there to be shared
	}
	return writeThroughLink(before.name, []byte(text), mode)
}

func writeThroughLink(name string, data []byte, newMode fs.FileMode) error {
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Write(name, data, newMode)
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	return atomicfile.Write(target, data, info.Mode().Perm())
}
