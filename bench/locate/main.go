// Command locate prints the scores of the default ranking and the patch beside those of Ochiai and Tarantula, and its
// time beside gcc's for twenty mutants, in one run. It needs python3, gcc, and the folder with data/ and score/.
//
//	locate CMEND FOLDER
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/alecthomas/kong"
)

type command struct {
	Cmend  string `arg:"" type:"existingfile" help:"The binary."`
	Folder string `arg:"" type:"existingdir" help:"The folder with data/ and score/."`
	Set    string `default:"test" enum:"train,test" help:"The part of data/faults."`
	Timed  int    `default:"60" help:"How many programs are timed, spread evenly over the set."`
}

func main() {
	var c command
	cli := kong.Parse(&c)
	cli.FatalIfErrorf(c.run())
}

func (c command) run() error {
	for _, tool := range []string{"python3", "gcc"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("the benchmark needs %s; install it and run this again", tool)
		}
	}
	scratch, err := os.MkdirTemp("", "cmend-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	details := filepath.Join(scratch, "details.jsonl")
	fmt.Printf("faults/%s\n%-10s %6s %6s %6s %8s\n", c.Set, "", "top1", "top3", "top5", "patched")
	for _, method := range []string{"ochiai", "tarantula", "default"} {
		shares, err := c.score(method, details)
		if err != nil {
			return fmt.Errorf("cannot score %s: %w", method, err)
		}
		patched := ""
		if method == "default" {
			patched = strconv.FormatFloat(shares["patched"], 'f', 1, 64)
		}
		fmt.Printf("%-10s %6.1f %6.1f %6.1f %8s\n", method, shares["top1"], shares["top3"], shares["top5"], patched)
	}
	cases, err := readDetails(details)
	if err != nil {
		return err
	}
	offered, refused := 0, 0
	for _, row := range cases {
		if row.Answer.Patch != "" {
			if offered++; !row.Verdict.Patched {
				refused++
			}
		}
	}
	fmt.Printf("The scorer refused %d of the %d patches that were offered.\n", refused, offered)
	return c.compareTimes(cases, scratch)
}

// score returns the scorer's percentages by their names.
func (c command) score(method, details string) (shares map[string]float64, err error) {
	args := []string{
		"-B", filepath.Join(c.Folder, "score/locate.py"), filepath.Join(c.Folder, "data/faults", c.Set+".jsonl.gz"),
		"--details", details, "--", c.Cmend, "locate", "--batch",
	}
	if method != "default" {
		args = append(args, "--method", method)
	}
	scorer := exec.Command("python3", args...)
	scorer.Stderr = os.Stderr
	summary, err := scorer.Output()
	if err == nil {
		err = json.Unmarshal(summary, &shares)
	}
	return shares, err
}
