package pop

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxDesignBytes = 1 << 20

// ReadDesign reads a design from TOML and validates it.
func ReadDesign(r io.Reader) (Design, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxDesignBytes+1))
	if err != nil {
		return Design{}, err
	}
	if len(text) > maxDesignBytes {
		return Design{}, errors.New("larger than 1 MiB, so not a design; start from a printed preset")
	}
	var d Design
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&d); err != nil {
		return Design{}, explain(err)
	}
	return d, d.Validate()
}

// explain puts a decoder's error in the terms of the file.
func explain(err error) error {
	place, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := place.Position()
	key, cause := strings.Join(place.Key(), "."), strings.TrimPrefix(place.Error(), "toml: ")
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown {
		cause = fmt.Sprintf("unknown key %q", key)
	} else if key != "" && strings.HasPrefix(cause, "cannot ") { // the rest would name Go types
		cause = key + " has the wrong type of value"
	}
	return fmt.Errorf("line %d: %s; compare with a printed preset", line, cause)
}

//go:embed presets/*.toml
var presets embed.FS

// Presets lists the names of the built-in designs.
func Presets() []string {
	files, _ := fs.ReadDir(presets, "presets") // embedded, so it is there
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".toml")
	}
	return names
}

// PresetText returns the commented file of a built-in design.
func PresetText(name string) (string, error) {
	if !slices.Contains(Presets(), name) {
		return "", fmt.Errorf("no preset is named %q; choose %s", name, strings.Join(Presets(), " or "))
	}
	text, err := presets.ReadFile("presets/" + name + ".toml")
	return string(text), err
}

// Preset returns a built-in design.
func Preset(name string) (Design, error) {
	text, err := PresetText(name)
	if err != nil {
		return Design{}, err
	}
	return ReadDesign(strings.NewReader(text))
}
