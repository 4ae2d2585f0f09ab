package stage

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/progress"
	"github.com/gsim/gsim/pkg/table"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// printable keeps users' text from breaking a line or steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// reporter prints notes to standard error, and progress bars too if that is a terminal.
func reporter(program string) progress.Reporter {
	c := &console{program: program}
	report := progress.Reporter{OnNote: c.note}
	if isTerminal(os.Stderr) {
		report.OnTask = c.start
	}
	return report
}

// console shows one bar at a time: that of the outermost task.
type console struct {
	mu      sync.Mutex
	program string
	owner   *task
	bar     *progressbar.ProgressBar
}

func (c *console) note(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", c.program, printable(line))
}

type task struct {
	*console
	name        string
	steps, done int
	began       time.Time
}

func (c *console) start(name string, steps int) progress.Task {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := &task{console: c, name: name, steps: steps, began: time.Now()}
	if c.owner == nil {
		c.owner = t
	}
	return t
}

// patience is how long work runs before it gets a bar.
const patience = 400 * time.Millisecond

func (t *task) Advance(steps int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.done += steps; t.owner != t || time.Since(t.began) < patience {
		return
	}
	if t.bar == nil {
		t.bar = progressbar.NewOptions(t.steps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetWidth(24),
			progressbar.OptionSetDescription(t.program+": "+printable(t.name)), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = t.bar.Set(t.done)
}

func (t *task) Done() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.owner != t {
		return
	}
	if t.bar != nil {
		_ = t.bar.Finish()
	}
	t.owner, t.bar = nil, nil
}

// align prints the top left corner of a table for a person, with rounded numbers.
func align(w io.Writer, t *table.Table) error {
	const maxRows, maxColumns = 200, 16
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	errEnough := errors.New("enough rows")
	rows, cut := 0, false
	err := t.EachFrame(func(f *frame.Frame) error {
		columns := f.Columns[:min(maxColumns, len(f.Columns))]
		cut = len(columns) < len(f.Columns)
		if rows == 0 {
			fmt.Fprintln(out, strings.Join(frame.Map(columns, func(c frame.Column) string { return printable(c.Name) }), "\t"))
		}
		for row := range f.Len() {
			if rows++; rows > maxRows {
				return errEnough
			}
			fmt.Fprintln(out, strings.Join(frame.Map(columns, func(c frame.Column) string { return printable(c.Rounded(row)) }), "\t"))
		}
		return nil
	})
	if cut || errors.Is(err, errEnough) {
		fmt.Fprintln(out, "The table goes on. Pipe or redirect it to get all of it.")
	} else if err != nil {
		return err
	}
	return out.Flush()
}
