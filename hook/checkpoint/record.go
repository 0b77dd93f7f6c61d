package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"time"

	"rmguard/hook/turnstate"
)

// A record is a value's fields in order, each struct and list led by its count. So a struct may gain fields at its
// end, and any other change to one needs a new header. JSON would spoil a file name that is not UTF-8, and setting up gob
// took a tenth of a small project's checkpoint.
const recordHeader = "rmguard-turns 1\n"

var errUnreadable = errors.New("the record is damaged, or was written by a newer rmguard")

// Encode serialises a record of exported fields.
func Encode[T any](record T) []byte {
	return appendValue([]byte(recordHeader), reflect.ValueOf(&record).Elem())
}

func appendValue(to listing, v reflect.Value) listing {
	switch value := v.Addr().Interface().(type) {
	case *State:
		return value.appendTo(to)
	case *time.Time:
		return binary.AppendUvarint(binary.AppendUvarint(to, uint64(value.Unix())), uint64(value.Nanosecond()))
	case *string:
		return appendText(to, *value)
	case *bool:
		return append(to, bit(*value, 1))
	}
	switch v.Kind() {
	case reflect.Pointer:
		return appendValue(to, v.Elem())
	case reflect.Struct:
		to = binary.AppendUvarint(to, uint64(v.NumField()))
		for i := range v.NumField() {
			to = appendValue(to, v.Field(i))
		}
		return to
	case reflect.Slice:
		to = binary.AppendUvarint(to, uint64(v.Len()))
		for i := range v.Len() {
			to = appendValue(to, v.Index(i))
		}
		return to
	}
	return binary.AppendUvarint(to, uint64(v.Int()))
}

// Decode reads what Encode wrote, once it has passed a checksum. With an error the record is zero.
func Decode[T any](data []byte) (record T, err error) {
	defer func() {
		if recover() != nil { // it is of another shape, and reading it has run off its end
			record, err = *new(T), errUnreadable
		}
	}()
	body, known := bytes.CutPrefix(data, []byte(recordHeader))
	if !known {
		return record, errUnreadable
	}
	rest := listing(body)
	rest.readValue(reflect.ValueOf(&record).Elem())
	return record, nil
}

func (l *listing) readValue(v reflect.Value) {
	switch value := v.Addr().Interface().(type) {
	case *State:
		*l = value.decode(*l)
	case *time.Time:
		if at := time.Unix(int64(l.number()), int64(l.number())); !at.IsZero() {
			*value = at
		}
	case *string:
		*value = l.text()
	case *bool:
		*value = l.number() != 0
	default:
		l.readByKind(v)
	}
}

func (l *listing) readByKind(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		l.readValue(v.Elem())
	case reflect.Struct:
		for i := range int(l.number()) {
			l.readValue(v.Field(i))
		}
	case reflect.Slice:
		count := int(l.number())
		_ = (*l)[:count:len(*l)] // each element takes a byte at least
		v.Grow(count)
		v.SetLen(count)
		for i := range count {
			l.readValue(v.Index(i))
		}
	default:
		v.SetInt(int64(l.number()))
	}
}

// Save writes a record to a file.
func Save[T any](file string, record T) error { return turnstate.WriteFile(file, Encode(record)) }

// Load reads what Save wrote.
func Load[T any](file string) (record T, err error) {
	data, err := turnstate.ReadFile(file)
	if err != nil {
		return record, err
	}
	return Decode[T](data)
}
