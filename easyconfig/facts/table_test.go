package facts

import "testing"

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		readTable(table)
	}
}
