package table_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gsim/gsim/pkg/frame"
	"github.com/gsim/gsim/pkg/table"
)

// A table read from a file says what it is, whatever the format.
func Example() {
	dir, err := os.MkdirTemp("", "herd")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "records.csv")

	records := frame.New(frame.Texts("id", []string{"007", "008"}), frame.Reals("y", []float64{31.5, 28}))
	var output table.Output
	defer output.Discard()
	if err := output.Write(path, &table.Table{Kind: table.Phenotypes, Frame: records}); err != nil {
		log.Panic(err)
	}
	if err := output.Commit(); err != nil {
		log.Panic(err)
	}

	tables, err := table.Read(path, table.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(tables[0].Summary(), tables[0].Frame.Texts("id"))
	// Output: phenotypes: 2 rows of id y [007 008]
}
