package arrowio

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/gsim/gsim/pkg/internal/memory"
)

// corruption is the cause of a failure to decode, on one line.
type corruption string

func (c corruption) Error() string { return "the Arrow data are damaged or unsupported: " + string(c) }

// tooLarge is a refusal for want of memory, which implies no damage.
type tooLarge struct{ error }

// Catch turns a panic from touching a corrupt record into a one-line error. It must be deferred directly.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = causeOf(cause)
	default:
		*err = causeOf(fmt.Errorf("%v", cause))
	}
}

// require panics, for Catch, as the accessors of flatbuffers and arrays do on bad input.
func require(ok bool, otherwise corruption) {
	if !ok {
		panic(otherwise)
	}
}

var libraryPrefixes = strings.NewReplacer("arrow/ipc: ", "", "arrow/array: ", "", "arrow: ", "", "unknown error while reading: ", "")

func causeOf(err error) corruption {
	if cause, ok := errors.AsType[corruption](err); ok {
		return cause
	}
	if fault, ok := errors.AsType[runtime.Error](err); ok && strings.Contains(fault.Error(), "out of range") {
		return "an offset or index is out of range"
	}
	return corruption(fmt.Sprintf("%.200s", strings.Join(strings.Fields(libraryPrefixes.Replace(err.Error())), " ")))
}

func damaged(offset int64, err error) error {
	if _, ok := errors.AsType[tooLarge](err); !ok {
		err = causeOf(err)
	}
	return fmt.Errorf("byte %d: %w", offset, err)
}

func checkMemory(bytes int64) error {
	if err := memory.Check(float64(bytes), "reading the Arrow data"); err != nil {
		return tooLarge{err}
	}
	return nil
}
