package sandbox

import (
	"io"

	wasi "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"
)

// file is an open node.
type file struct {
	wasi.UnimplementedFile
	node   *node
	offset int64
	quota  *quota
}

func (f *file) Ino() (sys.Inode, wasi.Errno)   { return f.node.inode, 0 }
func (f *file) IsDir() (bool, wasi.Errno)      { return f.node.isDir, 0 }
func (f *file) Stat() (sys.Stat_t, wasi.Errno) { return f.node.stat() }

func (f *file) Read(buf []byte) (int, wasi.Errno) {
	n, errno := f.Pread(buf, f.offset)
	f.offset += int64(n)
	return n, errno
}

func (f *file) Pread(buf []byte, offset int64) (int, wasi.Errno) {
	data, errno := f.node.contents()
	switch {
	case f.node.isDir:
		return 0, wasi.EISDIR
	case offset < 0:
		return 0, wasi.EINVAL
	}
	return copy(buf, data[min(offset, int64(len(data))):]), errno
}

func (f *file) Write(buf []byte) (int, wasi.Errno) {
	n, errno := f.Pwrite(buf, f.offset)
	f.offset += int64(n)
	return n, errno
}

func (f *file) Pwrite(buf []byte, offset int64) (int, wasi.Errno) {
	end := offset + int64(len(buf))
	if offset < 0 || end < 0 {
		return 0, wasi.EINVAL
	}
	if errno := f.Truncate(max(end, int64(len(f.node.data)))); errno != 0 {
		return 0, errno
	}
	return copy(f.node.data[offset:], buf), 0
}

func (f *file) Truncate(size int64) wasi.Errno {
	growth := size - int64(len(f.node.data))
	switch {
	case !f.node.writable:
		return wasi.EBADF
	case size < 0:
		return wasi.EINVAL
	case growth <= 0:
		f.node.data = f.node.data[:size]
	case f.quota.take(growth):
		f.node.data = append(f.node.data, make([]byte, growth)...)
	default:
		return wasi.EIO
	}
	return 0
}

// distance is an alias so that go vet does not hold wazero's Seek to the signature of io.Seeker's.
type distance = int64

func (f *file) Seek(offset distance, whence int) (int64, wasi.Errno) {
	data, errno := f.node.contents()
	switch whence {
	case io.SeekCurrent:
		offset += f.offset
	case io.SeekEnd:
		offset += int64(len(data))
	}
	if offset < 0 {
		return 0, wasi.EINVAL
	}
	f.offset = offset
	return offset, errno
}
