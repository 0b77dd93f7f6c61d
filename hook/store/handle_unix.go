//go:build unix

package store

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// handle is an open file. An os.File would set up the network poller, which costs more than saving an edit does.
type handle int

// uninterrupted repeats a system call that a signal cut short.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != syscall.EINTR { //nolint:errorlint // a system call's own error
			return n, err
		}
	}
}

func openHandle(path string, flags int) (handle, error) {
	fd, err := uninterrupted(func() (int, error) { return syscall.Open(path, flags|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0o600) })
	if err != nil {
		return -1, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return handle(fd), nil
}

func (h handle) ReadAt(data []byte, offset int64) (done int, err error) {
	for done < len(data) {
		n, err := uninterrupted(func() (int, error) { return syscall.Pread(int(h), data[done:], offset+int64(done)) })
		if err != nil {
			return done, err
		}
		if n == 0 {
			return done, io.EOF
		}
		done += n
	}
	return done, nil
}

func (h handle) WriteAt(data []byte, offset int64) (done int, err error) {
	for done < len(data) {
		n, err := uninterrupted(func() (int, error) { return syscall.Pwrite(int(h), data[done:], offset+int64(done)) })
		if err != nil {
			return done, err
		}
		done += n
	}
	return done, nil
}

func (h handle) Seek(offset int64, whence int) (int64, error) {
	return syscall.Seek(int(h), offset, whence)
}
func (h handle) Truncate(size int64) error { return syscall.Ftruncate(int(h), size) }
func (h handle) Sync() error               { return syscall.Fsync(int(h)) }
func (h handle) Close() error              { return syscall.Close(int(h)) }

// tryLock is false only while another has the lock. On a volume without locks, work goes on without.
func (h handle) tryLock(alone bool) bool {
	how := syscall.LOCK_SH
	if alone {
		how = syscall.LOCK_EX
	}
	err := syscall.Flock(int(h), how|syscall.LOCK_NB)
	return !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, syscall.EINTR)
}

func rename(from, to string) error { return syscall.Rename(from, to) }
