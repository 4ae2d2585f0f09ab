package eval

import (
	"maps"
	"slices"

	"github.com/gsim/gsim/pkg/frame"
)

// Labelled returns the scores with a column for each label of their methods, before the others.
func Labelled(scores *frame.Frame, labelsOf func(method string) map[string]string) *frame.Frame {
	values := map[string][]string{}
	for row, method := range scores.Texts(Method) {
		for key, value := range labelsOf(method) {
			if values[key] == nil {
				values[key] = make([]string, scores.Len())
			}
			values[key][row] = value
		}
	}
	labelled := frame.New()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		labelled = labelled.With(frame.Texts(key, values[key]))
	}
	return labelled.With(scores.Columns...)
}
