package sandbox

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	wasi "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"
)

// node is a file or a folder.
type node struct {
	// inode tells nodes apart. clang takes two paths with one inode for the same file.
	inode sys.Inode
	isDir bool
	// writable marks a file that the guest made. All others are read-only.
	writable bool
	data     []byte
	// unpack, if set, yields the contents in place of data.
	unpack func() ([]byte, error)
}

func (n *node) contents() ([]byte, wasi.Errno) {
	if n.unpack == nil {
		return n.data, 0
	}
	data, err := n.unpack()
	if err != nil {
		return nil, wasi.EIO
	}
	return data, 0
}

func (n *node) stat() (sys.Stat_t, wasi.Errno) {
	data, errno := n.contents()
	stat := sys.Stat_t{Ino: n.inode, Mode: 0o644, Nlink: 1, Size: int64(len(data))}
	if n.isDir {
		stat.Mode = fs.ModeDir | 0o755
	}
	return stat, errno
}

// tree holds nodes by their path from the root, which is ".".
type tree struct {
	nodes     map[string]*node
	lastInode sys.Inode
}

// add puts a node at a path, and makes the folders above it.
func (t *tree) add(name string, n *node) {
	t.lastInode++
	n.inode = t.lastInode
	t.nodes[name] = n
	if parent := path.Dir(name); t.nodes[parent] == nil {
		t.add(parent, &node{isDir: true})
	}
}

// readTree indexes files. Each is read when a guest first asks for it, and then kept.
func readTree(files fs.FS) (*tree, error) {
	t := &tree{nodes: map[string]*node{}}
	return t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.add(name, &node{unpack: sync.OnceValues(func() ([]byte, error) { return fs.ReadFile(files, name) })})
		}
		return err
	})
}

// fileSystem is all that one run sees: its own files over a tree that runs share. Folders cannot be listed.
type fileSystem struct {
	wasi.UnimplementedFS
	shared, own *tree
	quota       *quota
}

func newFileSystem(shared *tree, files map[string][]byte, space *quota) *fileSystem {
	own := &tree{nodes: make(map[string]*node, len(files)+8), lastInode: shared.lastInode}
	for name, data := range files {
		own.add(relative(name), &node{data: data})
	}
	return &fileSystem{shared: shared, own: own, quota: space}
}

func relative(name string) string {
	return path.Clean(strings.TrimLeft(name, "/"))
}

func (f *fileSystem) find(name string) *node {
	name = relative(name)
	if n := f.own.nodes[name]; n != nil {
		return n
	}
	return f.shared.nodes[name]
}

// written returns the files that the guest made, by absolute path.
func (f *fileSystem) written() map[string][]byte {
	files := map[string][]byte{}
	for name, n := range f.own.nodes {
		if n.writable {
			files["/"+name] = n.data
		}
	}
	return files
}

// canWrite says whether the guest may put a file at a path.
func (f *fileSystem) canWrite(name string) wasi.Errno {
	if n := f.find(name); n != nil && !n.writable {
		return wasi.EACCES
	}
	if parent := f.find(path.Dir(relative(name))); parent == nil || !parent.isDir {
		return wasi.ENOENT
	}
	return 0
}

func (f *fileSystem) OpenFile(name string, flag wasi.Oflag, _ fs.FileMode) (wasi.File, wasi.Errno) {
	n := f.find(name)
	switch {
	case n == nil && flag&wasi.O_CREAT == 0:
		return nil, wasi.ENOENT
	case n == nil:
		if errno := f.canWrite(name); errno != 0 {
			return nil, errno
		}
		n = &node{writable: true}
		f.own.add(relative(name), n)
	case flag&wasi.O_EXCL != 0:
		return nil, wasi.EEXIST
	case flag&wasi.O_DIRECTORY != 0 && !n.isDir:
		return nil, wasi.ENOTDIR
	case flag&(wasi.O_RDWR|wasi.O_WRONLY|wasi.O_TRUNC) != 0 && !n.writable:
		return nil, wasi.EACCES
	case flag&wasi.O_TRUNC != 0:
		n.data = nil
	}
	return &file{node: n, quota: f.quota}, 0
}

func (f *fileSystem) Stat(name string) (sys.Stat_t, wasi.Errno) {
	if n := f.find(name); n != nil {
		return n.stat()
	}
	return sys.Stat_t{}, wasi.ENOENT
}

func (f *fileSystem) Lstat(name string) (sys.Stat_t, wasi.Errno) {
	return f.Stat(name)
}

func (f *fileSystem) Readlink(name string) (string, wasi.Errno) {
	if f.find(name) == nil {
		return "", wasi.ENOENT
	}
	return "", wasi.EINVAL // nothing is a link
}

func (f *fileSystem) Unlink(name string) wasi.Errno {
	if f.find(name) == nil {
		return wasi.ENOENT
	}
	errno := f.canWrite(name)
	if errno == 0 {
		delete(f.own.nodes, relative(name))
	}
	return errno
}

func (f *fileSystem) Rename(from, to string) wasi.Errno {
	n := f.find(from)
	if errno := f.canWrite(to); errno != 0 {
		return errno
	}
	errno := f.Unlink(from)
	if errno == 0 {
		f.own.nodes[relative(to)] = n
	}
	return errno
}
