package compat_test

import (
	"fmt"

	"github.com/ebsmith/ebsmith/easyconfig/compat"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

func Example() {
	var rules compat.Rules // the built-in ones
	stack := []compat.Item{{Name: facts.GCC, Version: "14.3.0"}, {Name: "CUDA", Version: "12.4.0"}}
	for _, violation := range rules.Check(stack) {
		fmt.Println(violation)
	}
	// Output:
	// CUDA 12.4.0 needs GCC < 14, not 14.3.0: nvcc refuses a newer GCC than it knows (CUDA installation guides)
}
