package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gsim/gsim/cmd/internal/stage"
	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/report"
	"github.com/gsim/gsim/pkg/table"
)

var reportCommand = stage.Command{
	Name:     "report",
	Summary:  "write an HTML report, or one of its figures",
	Operands: "[FILE...]",
	Details: `Draws what its inputs allow: comparisons and trends from scores, predicted against
true values, Manhattan plots of importance and effects, LD, and relationships.`,
	Examples: []string{
		"gsim-pop --preset mini | gsim-pheno | gsim-fit gblup | gsim-fit rf --trees 100 > herd.arrows",
		"gsim-eval report herd.arrows -o report.html",
		"gsim-eval report herd.arrows --figure importance -o importance.pdf",
	},
	Flags: append(summaryFlags(),
		stage.Text("figure", "write only the figure `NAME`, as .svg, .png or .pdf; the report gives the names"),
		stage.Text("title", "the report's `TITLE`"), stage.IDFlag()),
	Run: writeReport,
}

func writeReport(s *stage.Stage) error {
	ending := strings.ToLower(filepath.Ext(s.String("output")))
	switch single := slices.Contains(report.Formats, ending); {
	case s.ToTerminal():
		return stage.Misusef("name the report with -o report.html")
	case s.IsSet("figure") && !single:
		return stage.Misusef("a figure needs -o with the ending %s", strings.Join(report.Formats, ", "))
	case s.ToFile() && !single && ending != ".html":
		return stage.Misusef("%s: a report takes .html, and one of its figures %s", s.String("output"), strings.Join(report.Formats, ", "))
	}
	page, err := composePage(s)
	if err != nil {
		return err
	}
	if !slices.Contains(report.Formats, ending) {
		return s.Write(page.Write)
	}
	names := frame.Map(page.Figures, func(f report.Figure) string { return f.Name })
	at := slices.Index(names, s.String("figure"))
	if len(names) == 1 && !s.IsSet("figure") {
		at = 0
	}
	if at < 0 {
		return fmt.Errorf("choose --figure among those that the inputs allow: %s", strings.Join(names, ", "))
	}
	return s.Write(func(w io.Writer) error { return page.Figures[at].Write(w, ending) })
}

func composePage(s *stage.Stage) (page report.Page, err error) {
	tables, err := s.Tables(table.Options{BareValues: true})
	if err != nil {
		return page, err
	}
	// Scores come from many replicates; all else must be of one.
	scores, others := splitScores(tables)
	set, err := s.Gather(others)
	if err != nil {
		return page, err
	}
	page.Title = cmp.Or(s.String("title"), "gsim report")
	if t := set[table.Predictions]; t != nil {
		own, err := scoresOf(s, set)
		switch {
		case errors.Is(err, eval.ErrNoTestSet):
			s.Report.Notef("%v", err)
		case err != nil:
			return page, err
		case scores == nil:
			scores = []*frame.Frame{own.Frame}
		}
	}
	if scores != nil {
		summary, err := summaryOf(s, scores)
		if err != nil {
			return page, err
		}
		page.AddSummary(summary)
	}
	if err := page.AddTables(set); err != nil {
		return page, err
	}
	if page.Figures == nil && page.Tables == nil {
		return page, s.Lacks(table.Scores, others)
	}
	return page, nil
}
