package frame_test

import (
	"fmt"

	"github.com/gsim/gsim/pkg/frame"
)

func ExampleStack() {
	spring := frame.New(frame.Texts("id", []string{"007"}), frame.Integers("weight", []float64{31}))
	autumn := frame.New(frame.Reals("Weight", []float64{28.5}), frame.Texts("ID", []string{"008"}), frame.Texts("cage", []string{"B"}))
	both := frame.Stack(spring, autumn)
	weights, _ := both.Numbers("weight")
	fmt.Printf("%q %q %v\n", both.Texts("id"), both.Texts("cage"), weights)
	_, err := both.Numbers("cage")
	fmt.Println(err)
	// Output:
	// ["007" "008"] ["" "B"] [31 28.5]
	// row 2: cage is "B", which is not a finite number; correct it, or write NA for a missing value
}
