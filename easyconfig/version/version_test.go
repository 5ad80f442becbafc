package version_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/version"
)

func Example() {
	versions := []string{"2.10.0", "2.9.1", "2.10.0rc1"}
	slices.SortFunc(versions, version.Compare)
	fmt.Println(versions)

	recent, _ := version.ParseConstraint(">= 2.10")
	for _, v := range versions {
		ok, known := recent.Allows(v)
		fmt.Println(v, ok, known)
	}
	// Output:
	// [2.9.1 2.10.0rc1 2.10.0]
	// 2.9.1 false true
	// 2.10.0rc1 false false
	// 2.10.0 true true
}

func TestCompareOrdersEachRow(t *testing.T) {
	for _, row := range []string{
		"1.9 1.10 1.10.0 1.10.1 2",
		"6 6-2 6.0 6.0.1",
		"1.01 1.1 1.02",
		"2023a 2023b 2024.05 2024a 2025b 2026.1",
		"1.1.1 1.1.1k 1.1.1w 1.1.2",
		"0.7.17 0.7.17-20220923 0.7.18",
		"1.15.9 1.16.0-rc4 1.16.0-rc10 1.16 1.16.0",
		"1.0.dev3 1.0a2 1.0.0alpha3 1.0b1 1.0-RC1 1.0 1.0.post1",
		"3Mar2020 23Jun2022 2Aug2023_update2 29Aug2024 29Aug2024_update2 28Oct2024 22Jul2025",
		"Dec2019 2020Apr2 2020-may-01 1-June-2020 20200815 2020-09-01 2020_10_01 2020.11 20210101a",
		"5.4.22Jul22.46e 5.4.01Mar24.d36 5.5.17Dec24.224",
		"R2023b R2024a system",
		"9.99999999999999999999998 9.99999999999999999999999 10",
	} {
		versions := strings.Fields(row)
		for i, a := range versions {
			for j, b := range versions {
				if got := version.Compare(a, b); got != cmp.Compare(i, j) {
					t.Errorf("Compare(%q, %q) = %d, want %d", a, b, got, cmp.Compare(i, j))
				}
			}
		}
	}
}

func TestCompareIsATotalOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"0", "1", "10", "01", ".", ".0", "-", "_", "a", "b", "rc", "dev", "R", "é", "Aug", "2024", "may"}
	versions := make([]string, 600)
	for i := range versions {
		for range random.IntN(7) {
			versions[i] += pieces[random.IntN(len(pieces))]
		}
	}
	slices.SortFunc(versions, version.Compare)
	versions = slices.Compact(versions)
	for i, a := range versions {
		for _, b := range versions[i+1:] {
			if version.Compare(a, b) != -1 || version.Compare(b, a) != 1 {
				t.Fatalf("%q sorts before %q, but they do not compare so", a, b)
			}
		}
	}
}

func TestCompareDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { version.Compare("2.10.0b1", "2.10.0-RC2") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestIsPrerelease(t *testing.T) {
	for want, versions := range map[bool]string{
		true:  "2.10.0rc1 1.16.0-rc4 9.2.0.rc2 1.0.0a2 3.0.1b26 2.0-a2 2.0.0-a.6.9 1.94.0beta 0.1.0.dev0 1.1.alpha19 v2.0b1",
		false: "2023a 1.1.1w 1.4.12a 0.7.17-20220923 0.10.5.post1 13.45.61.3c310a9 17-b804f 1.2-a94c3f1 4.3.2p10 29Aug2024 dev 1.0-src",
	} {
		for v := range strings.FieldsSeq(versions) {
			if version.IsPrerelease(v) != want {
				t.Errorf("IsPrerelease(%q) = %t", v, !want)
			}
		}
	}
}

func TestConstraint(t *testing.T) {
	for _, tc := range []struct {
		constraint, version string
		ok, known           bool
	}{
		{">= 12.1, < 13", "12.10.0", true, true},
		{">= 12.1, < 13", "13.0", false, true},
		{"~> 1.4.0", "1.4.9", true, true},
		{"12.1", "12.1.0", true, true},
		{">= 1.0", "1.1.1w", false, false},
		{">= 1.0", "", false, false},
		{">= 1.0", "99999999999999999999", false, false},
	} {
		c, err := version.ParseConstraint(tc.constraint)
		if err != nil {
			t.Fatal(err)
		}
		if ok, known := c.Allows(tc.version); ok != tc.ok || known != tc.known || c.String() != tc.constraint {
			t.Errorf("%q (read as %q) on %q: got %t, %t", tc.constraint, c, tc.version, ok, known)
		}
	}
	for _, bad := range []string{"", ">= 2022a", "=> 1", ">= 1,", "1..2"} {
		if _, err := version.ParseConstraint(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
	if ok, known := (version.Constraint{}).Allows("2023a"); !ok || !known {
		t.Error("the zero constraint must allow everything")
	}
}
