package buildfile

import (
	"fmt"
	"testing"
)

func TestFirstParagraph(t *testing.T) {
	const text = "Name: knot\r\nLicense: one\r\n \r\n\ttwo: three\r\nno field\r\nClassifier: a\r\nClassifier: b\r\n\r\nUsage: prose\r\n"
	const want = `map["Classifier":["a" "b"] "License":["one  two: three"] "Name":["knot"]]`
	if got := fmt.Sprintf("%q", firstParagraph(text)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
