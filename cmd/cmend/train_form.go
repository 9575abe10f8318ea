package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"cmend/internal/submissions"
	"cmend/internal/textfile"
)

// mostUploaded is the server's limit too.
const mostUploaded = 128 << 20

// programsForm is the body of a request for a training job.
type programsForm struct {
	body           bytes.Buffer
	parts          *multipart.Writer
	files, skipped int
}

func newProgramsForm(paths []string) (*programsForm, error) {
	form := &programsForm{}
	form.parts = multipart.NewWriter(&form.body)
	for _, name := range paths {
		if err := form.addPath(name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, textfile.Plain(err))
		}
	}
	if form.files == 0 {
		return nil, errors.New("there is nothing to upload: give cmend a zip, or a folder with .c files in it")
	}
	return form, form.parts.Close()
}

// addPath sends only the C files of a folder, under the folder's own name as a browser does.
func (f *programsForm) addPath(name string) error {
	name, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if extension := strings.ToLower(filepath.Ext(name)); info.Mode().IsRegular() && (extension == ".zip" || extension == ".c") {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		return f.add(info.Name(), file)
	}
	if !info.IsDir() {
		return errors.New("a server takes a zip, a folder or a .c file, and this is none of them")
	}
	files, err := submissions.ReadFolder(name)
	for _, file := range files {
		if file.Problem != nil {
			f.skipped++
		} else if err := f.add(path.Join(info.Name(), file.Path), strings.NewReader(file.Code)); err != nil {
			return err
		}
	}
	return err
}

func (f *programsForm) add(name string, content io.Reader) error {
	part, err := f.parts.CreateFormFile(url.PathEscape(name), "file")
	if err != nil {
		return err
	}
	if _, err := io.Copy(part, io.LimitReader(content, mostUploaded)); err != nil {
		return err
	}
	if f.files++; f.body.Len() > mostUploaded {
		return fmt.Errorf("this makes the upload larger than %d MB; unpack it and give the folder, of which only the .c files are sent", mostUploaded>>20)
	}
	return nil
}
