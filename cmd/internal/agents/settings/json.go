package settings

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/tailscale/hujson"
)

// JSON is the Format of JSON files. The fields say what the file's owner accepts, and matter to Check alone.
type JSON struct{ Comments, ByteOrderMark bool }

// document is a parsed text. Its root is nil when there is nothing but space and comments.
type document struct {
	text string
	root *hujson.Value
}

func parseJSON(text string) (document, error) {
	if err := checkEncoding(text); err != nil {
		return document{}, err
	}
	// Spaces stand in for the mark, so that offsets hold for the original text.
	source := text + "\n"
	if rest, marked := strings.CutPrefix(source, byteOrderMark); marked {
		source = strings.Repeat(" ", len(byteOrderMark)) + rest
	}
	if hujson.Extra(source).IsValid() {
		return document{text: text}, nil
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return document{}, errors.New("it is not valid JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return document{text, &root}, nil
}

// child is a list's item or an object's member, which starts at its name.
type child struct {
	name  string
	start int
	value *hujson.Value
}

func children(parent *hujson.Value) (all []child) {
	switch v := parent.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			member := &v.Members[i]
			all = append(all, child{member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			all = append(all, child{strconv.Itoa(i), v.Elements[i].StartOffset, &v.Elements[i]})
		}
	}
	return all
}

// indexOf finds the last child of that name, since that is the one a JSON reader keeps.
func indexOf(all []child, name string) int {
	for i, c := range slices.Backward(all) {
		if c.name == name {
			return i
		}
	}
	return -1
}

// descend follows path as far as it exists.
func (d document) descend(path []string) (value *hujson.Value, depth int) {
	value = d.root
	for ; value != nil && depth < len(path); depth++ {
		all := children(value)
		i := indexOf(all, path[depth])
		if i < 0 {
			break
		}
		value = all[i].value
	}
	return value, depth
}

// descendToList is descend for a path that must lead through objects to a list. A null counts as missing.
func (d document) descendToList(path []string) (value *hujson.Value, depth int, err error) {
	value, depth = d.descend(path)
	switch {
	case value == nil || value.Value.Kind() == 'n':
	case depth == len(path) && value.Value.Kind() != '[':
		err = errNotA("a list", path)
	case depth < len(path) && value.Value.Kind() != '{':
		err = errNotA("an object", path[:depth])
	}
	return value, depth, err
}

// commaAfter is the offset of the comma that follows a value, or -1.
func (d document) commaAfter(value *hujson.Value) int {
	if at := value.EndOffset + len(value.AfterExtra); at < len(d.text) && d.text[at] == ',' {
		return at
	}
	return -1
}

func standard(value *hujson.Value) string {
	clone := value.Clone()
	clone.Minimize()
	return clone.String()
}

// Check implements Format.
func (j JSON) Check(text string) error {
	d, err := parseJSON(text)
	if err != nil {
		return err
	}
	body, marked := strings.CutPrefix(text, byteOrderMark)
	if marked && !j.ByteOrderMark {
		return errors.New("it starts with a byte order mark, which the agent does not accept; save it as UTF-8 without one")
	}
	commented := strings.Trim(body, whitespace) != ""
	if d.root != nil {
		for value := range d.root.All() {
			if all := children(value); len(all) > 0 {
				if at := d.commaAfter(all[len(all)-1].value); at >= 0 {
					return fmt.Errorf("line %d has a trailing comma, which the agent does not accept; remove it", 1+strings.Count(text[:at], "\n"))
				}
			}
		}
		commented = !d.root.IsStandard()
	}
	if commented && !j.Comments {
		return errors.New("it has a comment, which the agent does not accept; remove it")
	}
	return nil
}

// Value returns what is at path as standard JSON, or "" if it is missing.
func (JSON) Value(text string, path ...string) (string, error) {
	d, err := parseJSON(text)
	value, depth := d.descend(path)
	if value == nil || depth < len(path) {
		return "", err
	}
	return standard(value), nil
}

// Items implements Format.
func (JSON) Items(text string, path ...string) (items []string, err error) {
	d, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	list, depth, err := d.descendToList(path)
	if err != nil || list == nil || depth < len(path) {
		return nil, err
	}
	for _, c := range children(list) {
		items = append(items, standard(c.value))
	}
	return items, nil
}

// Add implements Format. The item goes last.
func (JSON) Add(text, item string, path ...string) (string, error) {
	d, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	parent, depth, err := d.descendToList(path)
	switch {
	case err != nil:
		return "", err
	case parent == nil:
		return endLine(text) + d.layOut(nest(item, path), "") + lineEnding(text), nil
	case parent.Value.Kind() == 'n':
		return d.replace(parent, nest(item, path[depth:])), nil
	case depth < len(path):
		return d.insert(parent, path[depth], nest(item, path[depth+1:])), nil
	}
	return d.insert(parent, "", item), nil
}

// Default gives the top-level object a member, unless it has one of that name.
func (JSON) Default(text, key, value string) (string, error) {
	d, err := parseJSON(text)
	switch {
	case err != nil:
		return "", err
	case d.root == nil:
		return endLine(text) + d.layOut(`{"`+key+`":`+value+`}`, "") + lineEnding(text), nil
	case d.root.Value.Kind() != '{':
		return "", errNotA("an object", nil)
	case indexOf(children(d.root), key) >= 0:
		return text, nil
	}
	return d.insert(d.root, key, value), nil
}

// Replace implements Format.
func (JSON) Replace(text, item string, path ...string) (string, error) {
	d, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	value, depth := d.descend(path)
	if depth < len(path) {
		return "", errNotA("there", path)
	}
	return d.replace(value, item), nil
}

// Remove implements Format. A parent that still holds a comment stays.
func (j JSON) Remove(text string, path ...string) (string, error) {
	d, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	if _, depth := d.descend(path); depth < len(path) {
		return "", errNotA("there", path)
	}
	above := path[:len(path)-1]
	parent, _ := d.descend(above)
	edited := d.cut(children(parent), path[len(above)])
	inside := edited[parent.StartOffset+1 : parent.EndOffset-1-(len(text)-len(edited))]
	switch {
	case strings.Trim(inside, whitespace) != "":
		return edited, nil
	case len(above) == 0:
		return d.replace(parent, "{}"), nil
	}
	return j.Remove(text, above...)
}

// oneLine reports whether the author keeps the whole document on a line.
func (d document) oneLine() bool {
	return d.root != nil && len(children(d.root)) > 0 && !strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n")
}

// step is one level of the document's indentation.
func (d document) step() string {
	if d.root != nil {
		for _, c := range children(d.root) {
			if step := strings.TrimPrefix(indentAt(d.text, c.start), indentAt(d.text, d.root.StartOffset)); step != "" {
				return step
			}
		}
	}
	return "  "
}

// layOut writes a value in the document's style, for a line that starts with indent.
func (d document) layOut(value, indent string) string {
	var out bytes.Buffer
	if d.oneLine() || json.Indent(&out, []byte(value), indent, d.step()) != nil {
		return value
	}
	return strings.ReplaceAll(out.String(), "\n", lineEnding(d.text))
}

func (d document) replace(old *hujson.Value, value string) string {
	return d.text[:old.StartOffset] + d.layOut(value, indentAt(d.text, old.StartOffset)) + d.text[old.EndOffset:]
}

// insert adds a last child, after any comments, so that they stay beside what they describe.
func (d document) insert(parent *hujson.Value, key, value string) string {
	if key != "" {
		key = `"` + key + `": `
	}
	text, siblings := d.text, children(parent)
	at := len(strings.TrimRight(text[:parent.EndOffset-1], whitespace))
	inline := !strings.Contains(text[parent.StartOffset:parent.EndOffset], "\n")
	outer := indentAt(text, parent.StartOffset)
	indent, head := outer+d.step(), text[:at]
	if len(siblings) > 0 {
		last := siblings[len(siblings)-1]
		if strings.Contains(text[parent.StartOffset:last.start], "\n") {
			indent = indentAt(text, last.start)
		}
		if d.commaAfter(last.value) < 0 {
			head = text[:last.value.EndOffset] + "," + text[last.value.EndOffset:at]
		}
	}
	if inline && (len(siblings) > 0 || d.oneLine()) {
		return head + key + value + text[at:]
	}
	added := lineEnding(text) + indent + key + d.layOut(value, indent)
	if inline {
		return head + added + lineEnding(text) + outer + text[parent.EndOffset-1:]
	}
	return head + added + text[at:]
}

// cut is the inverse of insert: the child goes, with the space before it and one comma.
func (d document) cut(siblings []child, name string) string {
	text, i := d.text, indexOf(siblings, name)
	target := siblings[i]
	head, tail := strings.TrimRight(text[:target.start], whitespace), text[target.value.EndOffset:]
	if at := d.commaAfter(target.value); at >= 0 {
		tail = text[target.value.EndOffset:at] + text[at+1:]
	} else if i > 0 {
		at = d.commaAfter(siblings[i-1].value)
		head = head[:at] + head[at+1:]
	}
	// A line comment before the child needs its line's end.
	lastLine, rest := head[strings.LastIndexByte(head, '\n')+1:], strings.TrimLeft(tail, " \t\r")
	space := text[len(strings.TrimRight(text[:target.start], whitespace)):target.start]
	if strings.Contains(lastLine, "//") && !strings.HasPrefix(rest, "\n") {
		head += space
	}
	return head + tail
}
