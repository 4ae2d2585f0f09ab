package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/gsim/gsim/pkg/frame"
)

// Page is a report: tables, then figures.
type Page struct {
	Title   string
	Tables  []Table
	Figures []Figure
}

// Table is a frame with a caption.
type Table struct {
	Caption string
	*frame.Frame
}

//go:embed page.html
var pageText string

// Write writes the page as one HTML file that needs no other, and runs no script.
func (p Page) Write(w io.Writer) error {
	return template.Must(template.New("page").Funcs(template.FuncMap{"svg": inlineSVG}).Parse(pageText)).Execute(w, p)
}

// inlineSVG may be trusted as HTML because the SVG canvas escapes all text.
func inlineSVG(f Figure) (template.HTML, error) {
	var drawn bytes.Buffer
	if err := f.Write(&drawn, ".svg"); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(drawn.String(), "<svg") // after the XML declaration
	return template.HTML("<svg" + element), nil
}
