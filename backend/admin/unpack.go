package admin

import (
	"archive/zip"
	"bytes"
	"cmp"
	"net/http"
	"path"
	"strings"

	"cmend/internal/submissions"
)

// upload gathers the programs of a request.
type upload struct {
	files                []submissions.File
	parts, skipped, code int

	// Loose files are packed into a zip, so that a folder is read just as its zip would be: whose a file is
	// shows only from all the paths together.
	loose      *zip.Writer
	looseBytes bytes.Buffer
	looseFiles int
}

func newUpload() *upload {
	u := &upload{}
	u.loose = zip.NewWriter(&u.looseBytes)
	return u
}

// addPart ignores what is neither C nor a zip.
func (u *upload) addPart(name string, content []byte) error {
	switch strings.ToLower(path.Ext(name)) {
	case ".c":
		if u.looseFiles++; u.looseFiles > maxPrograms {
			return errTooMuch
		}
		entry, err := u.loose.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = entry.Write(content)
		}
		return err
	case ".zip":
		return u.addZip(submissions.New(name, nil), content)
	}
	return nil
}

func (u *upload) finish() error {
	if err := u.loose.Close(); err != nil {
		return err
	}
	return u.addZip(submissions.File{}, u.looseBytes.Bytes())
}

// addZip takes what the zip's own path says as whole. In a folder, a zip may be one student's.
func (u *upload) addZip(whole submissions.File, content []byte) error {
	files, err := submissions.ReadZip(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return refusal(http.StatusBadRequest, "%s is refused: %v.", cmp.Or(label(whole.Path), "The upload"), err)
	}
	for _, file := range files {
		if file.Problem != nil || strings.TrimSpace(file.Code) == "" || len(file.Path) > maxPath {
			u.skipped++
			continue
		}
		// A copy, as the File holds on to the zip's headers, which no limit here counts.
		u.files = append(u.files, submissions.File{
			Path: path.Join(whole.Path, file.Path), Student: cmp.Or(file.Student, whole.Student), Assignment: file.Assignment, Code: file.Code,
		})
		if u.code += len(file.Code); u.code > maxCodeBytes || len(u.files) > maxPrograms {
			return errTooMuch
		}
	}
	return nil
}
