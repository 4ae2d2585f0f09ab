package delimited_test

import (
	"log"
	"os"
	"strings"

	"github.com/gsim/gsim/pkg/format/delimited"
)

func Example() {
	saved := "Weaning weights;\r\n;\r\nanimal;weight\r\n02003;231,5\r\n33-16;\r\n"
	table, err := delimited.Read(strings.NewReader(saved), delimited.Options{})
	if err != nil {
		log.Fatal(err)
	}
	w := delimited.NewWriter(os.Stdout, ',')
	if err := w.Write(table); err != nil {
		log.Fatal(err)
	}
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// animal,weight
	// 02003,231.5
	// 33-16,NA
}
