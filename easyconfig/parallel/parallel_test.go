package parallel

import (
	"slices"
	"testing"
)

func TestEveryIndexOnce(t *testing.T) {
	calls := make([]int, 100)
	Within(len(calls), 7, func(i int) { calls[i]++ })
	if !slices.Equal(calls, slices.Repeat([]int{1}, 100)) {
		t.Error(calls)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("got %v", cause)
		}
	}()
	Within(3, 2, func(int) { panic("broken") })
}

func TestCounter(t *testing.T) {
	var heard [][2]int
	tick := Progress(func(done, total int) { heard = append(heard, [2]int{done, total}) }).Counter(2)
	tick()
	Progress(nil).Counter(2)()
	tick()
	if len(heard) != 2 || heard[0] != [2]int{1, 2} || heard[1] != [2]int{2, 2} {
		t.Errorf("heard %v", heard)
	}
}
