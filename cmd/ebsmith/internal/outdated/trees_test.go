package outdated

import "testing"

func TestOnlyVersionsOfOneNotationAreCompared(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"1.10", "1.9"}: true, {"1.9", "1.10"}: false, {"2021.4", "4.0"}: true, {"20250101", "20240101"}: true, {"r12", "r9"}: true,
		{"20180101", "2.0"}: false, {"9f3ac21", "1.0"}: false, {"b1234aa", "a1234aa"}: false, {"ont-2", "1.0"}: false,
	} {
		if got := isLater(pair[0], pair[1]); got != want {
			t.Errorf("%s after %s: got %t", pair[0], pair[1], got)
		}
	}
}
