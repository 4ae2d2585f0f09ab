// Package progress carries remarks and progress from the library to whoever is watching.
package progress

import "fmt"

// Reporter receives what a computation has to say. The zero value is silent.
type Reporter struct {
	// OnNote receives one line that the user should see, such as a count of skipped records.
	OnNote func(line string)
	// OnTask announces long work of the given number of steps.
	OnTask func(name string, steps int) Task
}

// Task is a piece of long work. Advance is safe for concurrent use.
type Task interface {
	Advance(steps int)
	Done()
}

// Notef reports one line.
func (r Reporter) Notef(format string, args ...any) {
	if r.OnNote != nil {
		r.OnNote(fmt.Sprintf(format, args...))
	}
}

// Start announces a task. A negative number of steps means that it is not known.
func (r Reporter) Start(name string, steps int) Task {
	if r.OnTask == nil {
		return unwatched{}
	}
	return r.OnTask(name, steps)
}

type unwatched struct{}

func (unwatched) Advance(int) {}
func (unwatched) Done()       {}
