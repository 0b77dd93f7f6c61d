// Package wire is the binary form of what the store's files hold.
//
// A type describes its fields once, to a Codec that either writes or reads them. JSON would spoil a file name that is not
// UTF-8, and the packages that go by reflection cost the hook more to start than a save takes.
package wire

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed means that bytes are not what their reader expects.
var ErrMalformed = errors.New("the record is damaged, or was written by a newer rmguard")

// Codec writes fields or reads them. The zero Codec writes.
type Codec struct {
	written []byte
	unread  string // texts that are read point into it
	reading bool
	failed  bool
}

// Encode returns the fields that code describes.
func Encode(code func(*Codec)) []byte {
	c := Codec{written: make([]byte, 0, 256)}
	code(&c)
	return c.written
}

// Decode fills in the fields that code describes.
func Decode(data string, code func(*Codec)) error {
	c := Codec{unread: data, reading: true}
	code(&c)
	if c.failed {
		return ErrMalformed
	}
	return nil
}

// Integer is any whole number.
type Integer interface {
	~int | ~int64 | ~uint8 | ~uint32 | ~uint64
}

// Number codes a number in seven bits a byte. A negative one takes ten bytes.
func Number[T Integer](c *Codec, number *T) {
	if c.reading {
		*number = T(c.readNumber())
	} else {
		c.written = binary.AppendUvarint(c.written, uint64(*number))
	}
}

func (c *Codec) readNumber() (number uint64) {
	for i := range min(len(c.unread), binary.MaxVarintLen64) {
		part := c.unread[i]
		number |= uint64(part&0x7f) << (7 * i)
		if part < 0x80 {
			c.unread = c.unread[i+1:]
			return number
		}
	}
	c.failed = true
	return 0
}

// Near codes a number by its distance from one that the reader already has.
func Near(c *Codec, number *int64, known int64) {
	distance := *number - known
	Number(c, &distance)
	if c.reading {
		*number = known + distance
	}
}

// Flags codes up to 64 switches in one number. More may be added at the end.
func Flags(c *Codec, flags ...*bool) {
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	Number(c, &bits)
	if c.reading {
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
	}
}

// Text codes any bytes, led by their count.
func Text[T ~string](c *Codec, text *T) {
	length := uint64(len(*text))
	Number(c, &length)
	if c.reading {
		*text = T(c.take(length))
	} else {
		c.written = append(c.written, *text...)
	}
}

// Fixed codes bytes whose count the reader knows.
func Fixed(c *Codec, data []byte) {
	if c.reading {
		copy(data, c.take(uint64(len(data))))
	} else {
		c.written = append(c.written, data...)
	}
}

func (c *Codec) take(length uint64) string {
	if length > uint64(len(c.unread)) {
		c.failed = true
		return ""
	}
	taken := c.unread[:length]
	c.unread = c.unread[length:]
	return taken
}

// List codes items, led by their count. Reading uses the room that the list already has.
func List[T any](c *Codec, list *[]T, code func(*T, *Codec)) {
	count := uint64(len(*list))
	Number(c, &count)
	switch {
	case !c.reading:
	case count > uint64(len(c.unread)): // each item takes a byte at least
		c.failed = true
		return
	case count > uint64(cap(*list)):
		*list = make([]T, count, max(count, 2*uint64(cap(*list)))) // so that a list which is used again is seldom made anew
	default:
		*list = (*list)[:count]
		clear(*list)
	}
	for i := range *list {
		code(&(*list)[i], c)
	}
}

// Texts codes a list of texts.
func Texts(c *Codec, texts *[]string) {
	List(c, texts, func(text *string, c *Codec) { Text(c, text) })
}
