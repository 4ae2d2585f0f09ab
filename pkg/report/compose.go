package report

import (
	"math"
	"slices"

	"github.com/gsim/gsim/pkg/eval"
	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/table"
	"github.com/gsim/gsim/pkg/trait"
)

// AddSummary adds the tables and figures of a summary of scores.
func (p *Page) AddSummary(summary *frame.Frame) {
	methods, means := summary.Texts(eval.Method), summary.Texts(eval.Mean)
	rows := func(difference bool) *frame.Frame {
		return summary.Where(func(row int) bool {
			return eval.IsDifference(methods[row]) == difference && (!difference || means[row] != "")
		})
	}
	p.Tables = append(p.Tables, Table{"Mean scores", eval.Wide(rows(false))}, Table{"Scores with their spread, 95% intervals and null counts", rows(false)})
	if differences := rows(true); differences.Len() > 0 {
		p.Tables = append(p.Tables, Table{"Paired differences", differences})
	}
	p.Figures = slices.Concat(p.Figures, Trends(summary), Comparisons(summary))
}

// AddTables adds whatever can be drawn from the tables of one population and trait.
func (p *Page) AddTables(set table.Set) error {
	add := func(f Figure, possible bool) {
		if possible {
			p.Figures = append(p.Figures, f)
		}
	}
	if t := set[table.Variances]; t != nil {
		p.Tables = append(p.Tables, Table{"Variance components", t.Frame})
	}
	if t := set[table.Predictions]; t != nil {
		pairs, err := eval.PairsOf(t.Frame, set.Frame(table.Phenotypes))
		if err != nil {
			return t.Fault(err)
		}
		add(Scatters(pairs))
	}
	if err := p.addManhattans(set); err != nil {
		return err
	}
	if t := set[table.Genotypes]; t != nil {
		add(LDDecay(t.Genotypes.Markers()))
	}
	if t := set[table.Relationships]; t != nil {
		add(Relationships(t.Relationships))
	}
	return nil
}

func (p *Page) addManhattans(set table.Set) error {
	var qtl []trait.QTL
	if t := set[table.Architecture]; t != nil {
		architecture, err := t.Architecture()
		if err != nil {
			return err
		}
		qtl = architecture.QTL
	}
	add := func(name, title string, markers *frame.Frame, column string, transform func(float64) float64) error {
		values, err := markers.Numbers(column)
		if err != nil || len(values) == 0 || !markers.Has("chrom", "pos") {
			return err
		}
		f, err := Manhattan(name, title, markers, frame.Map(values, transform), qtl)
		p.Figures = append(p.Figures, f)
		return err
	}
	if t := set[table.Importance]; t != nil {
		if err := add("importance", "Scaled importance", t.Frame, "importance", func(x float64) float64 { return x }); err != nil {
			return t.Fault(err)
		}
	}
	t := set[table.Effects]
	for _, method := range distinct(t.Methods()) {
		methods := t.Frame.Texts(eval.Method)
		own := t.Frame.Where(func(row int) bool { return methods[row] == method })
		if err := add("effects-"+method, "Size of effect, "+method+" (trait units)", own, "alpha", math.Abs); err != nil {
			return t.Fault(err)
		}
	}
	return nil
}
