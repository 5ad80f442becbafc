package version

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const months = "jan feb mar apr may jun jul aug sep oct nov dec"

// dates matches 2024Aug29, then 29Aug2024, 22Jul22 and may-2023, and at the start 2024-08-29 and 20240829.
var dates = sync.OnceValue(func() []*regexp.Regexp {
	const (
		start = `(?i)(?:^|[^a-z0-9])`
		month = `(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`
		stop  = `(?:$|[^a-z0-9])`
	)
	return []*regexp.Regexp{
		regexp.MustCompile(start + `((?P<year>\d{4})[-_.]?` + month + `(?:[-_.]?(?P<day>\d\d?))?)` + stop),
		regexp.MustCompile(start + `((?:(?P<day>\d\d?)[-_]?)?` + month + `[-_.]?(?P<year>\d{4}|\d\d))` + stop),
		regexp.MustCompile(`^((?P<year>(?:19|20)\d\d)[-_]?(?P<month>0[1-9]|1[0-2])[-_]?(?P<day>[0-3]\d))(?:$|\D)`),
	}
})

// WithoutMonthName writes a date such as 29Aug2024 in a version as 2024.8.29, and reports whether there is one.
func WithoutMonthName(v string) (string, bool) {
	if !hasMonthName(v) {
		return v, false
	}
	dotted := withDottedDate(v)
	return strings.TrimSuffix(dotted, "."), dotted != v
}

// withDottedDate writes a date in a version as year.month.day, which sorts by time.
func withDottedDate(v string) string {
	if !mayHoldDate(v) {
		return v
	}
	for _, date := range dates() {
		at := date.FindStringSubmatchIndex(v)
		if at == nil {
			continue
		}
		part := func(name string) string { return string(date.ExpandString(nil, "$"+name, v, at)) }
		year, month := part("year"), strings.ToLower(part("month"))
		if len(year) == 2 {
			year = "20" + year
		}
		if i := strings.Index(months, month); i >= 0 {
			month = strconv.Itoa(i/len("jan ") + 1)
		}
		return v[:at[2]] + year + "." + month + "." + part("day") + v[at[3]:]
	}
	return v
}

// mayHoldDate spares nearly all versions the regular expressions.
func mayHoldDate(v string) bool {
	return len(v) >= len("20240829") && (v[:2] == "20" || v[:2] == "19") && isDigit(v[2]) && v[4] != '.' || hasMonthName(v)
}

func hasMonthName(v string) bool {
	for i := 2; i < len(v); i++ {
		if isLetter(v[i]) && isLetter(v[i-1]) && isLetter(v[i-2]) && strings.Contains(months, strings.ToLower(v[i-2:i+1])) {
			return true
		}
	}
	return false
}
