package admin

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"cmend/backend/store"
	"cmend/backend/trainer"
)

// An upload is read into memory, so that one which is refused leaves nothing behind.
const (
	maxUploads     = 2 // at once
	maxUploadBytes = 128 << 20
	maxCodeBytes   = 32 << 20 // of the programs in it, unpacked
	maxPrograms    = 20000
	maxPath        = 1024 // bytes
	uploadStall    = time.Minute
	uploadTime     = time.Hour
)

var (
	errNoBase    = refusal(http.StatusConflict, "This server's --model is not an edit model, so it can neither be fine-tuned nor replaced.")
	errSteps     = refusal(http.StatusBadRequest, "The steps must be a whole number from 1 to %d, or left out for the default.", trainer.MaxSteps)
	errUploading = refusal(http.StatusServiceUnavailable, "The server is taking %d uploads already; try again when one has finished.", maxUploads)
	errTooLarge  = refusal(http.StatusRequestEntityTooLarge, "This upload is larger than %d MB; leave out all but the .c files.", maxUploadBytes>>20)
	errTooMuch   = refusal(http.StatusRequestEntityTooLarge, "This upload has more than %d programs or %d MB of code; take fewer assignments.", maxPrograms, maxCodeBytes>>20)
	errStalled   = refusal(http.StatusRequestTimeout, "The upload stood still for a minute, or took more than an hour.")
	errForm      = refusal(http.StatusBadRequest, "The upload must be a whole multipart form, with each file's path, percent-encoded and at most %d bytes, as the name of its part.", maxPath)
	errNoCode    = refusal(http.StatusBadRequest, "There is nothing to train on: the upload has no .c file that can be read.")
)

func (a *Admin) postJob(w http.ResponseWriter, r *http.Request) error {
	steps, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("steps"), "0"))
	if err != nil || steps < 0 || steps > trainer.MaxSteps {
		return errSteps
	}
	if err := a.jobs.hasRoom(); err != nil {
		return err
	}
	select {
	case a.uploading <- struct{}{}:
		defer func() { <-a.uploading }()
	default:
		return errUploading
	}

	up := newUpload()
	if err := up.read(w, r); err != nil {
		return err
	}
	programs := programsOf(up.files)
	if len(programs) == 0 && up.parts > 0 {
		return errNoCode
	}
	_ = a.tally.flush() // if the disk is full, storing the job says so
	pairs, err := a.store.Pairs()
	if err != nil {
		return err
	}
	if programs = append(programs, programsOfPairs(pairs)...); len(programs) == 0 {
		return errNoCode
	}
	name := cmp.Or(label(r.URL.Query().Get("name")), "Unnamed job")
	job, err := a.jobs.add(store.Job{Name: name, Steps: steps, Skipped: up.skipped}, programs)
	if err == nil {
		writeJSON(w, http.StatusAccepted, job)
	}
	return err
}

// read takes a request with no body for an upload of no files, which trains on the kept pairs alone.
func (u *upload) read(w http.ResponseWriter, r *http.Request) error {
	if r.ContentLength == 0 {
		return nil
	}
	if r.ContentLength > maxUploadBytes {
		return errTooLarge
	}
	body := http.MaxBytesReader(w, patientBody{r.Body, http.NewResponseController(w), time.Now().Add(uploadTime)}, maxUploadBytes)
	// Package multipart takes a body that ends among a part's headers for a whole form. After an empty line it knows better.
	r.Body = io.NopCloser(io.MultiReader(body, strings.NewReader("\r\n\r\n")))
	form, err := r.MultipartReader()
	if err != nil {
		return errForm
	}
	for ; ; u.parts++ {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut short gives a wrapped EOF
			return u.finish()
		}
		if err != nil {
			return badBody(err)
		}
		name, err := url.PathUnescape(part.FormName())
		if err != nil || name == "" || len(name) > maxPath {
			return errForm
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return badBody(err)
		}
		if err := u.addPart(name, content); err != nil {
			return err
		}
	}
}

func badBody(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errTooLarge
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return errStalled
	}
	return errForm
}

// patientBody moves the server's deadlines on while a body keeps coming, as they are set for small requests.
type patientBody struct {
	io.ReadCloser
	control *http.ResponseController
	end     time.Time
}

func (b patientBody) Read(p []byte) (int, error) {
	deadline := time.Now().Add(min(uploadStall, time.Until(b.end)))
	// Where they cannot be moved, the server's own deadlines hold. The reply also waits for unpacking and storing.
	_ = b.control.SetReadDeadline(deadline)
	_ = b.control.SetWriteDeadline(deadline.Add(5 * time.Minute))
	return b.ReadCloser.Read(p)
}
