package cmake

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// A machine is one way in which a real run may go: bit i tells whether package Pi is there, and two more what probes yield.
type machine struct {
	bits      int
	variables map[string]bool
}

const packageCount = 3

// A piece is random CMake code, with its meaning: a condition's value, or how a command ends.
type piece[T any] struct {
	text string
	on   func(*machine) T
}

func randomCondition(random *rand.Rand, depth int) piece[bool] {
	n := random.IntN(packageCount)
	name := fmt.Sprintf("P%d_FOUND", n)
	switch choice := random.IntN(4 + 3*min(depth, 1)); choice {
	case 0:
		return piece[bool]{fmt.Sprintf("PROBE%d", n%2), func(m *machine) bool { return m.bits>>(packageCount+n%2)&1 == 1 }}
	case 1:
		name = fmt.Sprintf("V%d", n%2)
	case 4:
		a := randomCondition(random, depth-1)
		return piece[bool]{"NOT (" + a.text + ")", func(m *machine) bool { return !a.on(m) }}
	case 5:
		a, b := randomCondition(random, depth-1), randomCondition(random, depth-1)
		return piece[bool]{"(" + a.text + ") AND (" + b.text + ")", func(m *machine) bool { return a.on(m) && b.on(m) }}
	case 6:
		a, b := randomCondition(random, depth-1), randomCondition(random, depth-1)
		return piece[bool]{"(" + a.text + ") OR (" + b.text + ")", func(m *machine) bool { return a.on(m) || b.on(m) }}
	}
	return piece[bool]{name, func(m *machine) bool { return m.variables[name] }}
}

func randomBlock(random *rand.Rand, depth int) piece[string] {
	var text string
	var commands []piece[string]
	for range 1 + random.IntN(4) {
		c := randomCommand(random, depth)
		text, commands = text+c.text+"\n", append(commands, c)
	}
	return piece[string]{text, func(m *machine) (end string) {
		for i := 0; i < len(commands) && end == ""; i++ {
			end = commands[i].on(m)
		}
		return end
	}}
}

func randomCommand(random *rand.Rand, depth int) piece[string] {
	n, flag := random.IntN(packageCount), random.IntN(3) == 0
	switch choice := random.IntN(6 + 6*min(depth, 1)); {
	case choice < 3:
		return piece[string]{fmt.Sprintf("find_package(P%d %s)", n, map[bool]string{true: "REQUIRED"}[flag]), func(m *machine) string {
			m.variables[fmt.Sprintf("P%d_FOUND", n)] = m.bits>>n&1 == 1
			return map[bool]string{true: "stop"}[flag && m.bits>>n&1 == 0]
		}}
	case choice < 5:
		return piece[string]{fmt.Sprintf("set(V%d %t)", n%2, !flag), func(m *machine) string {
			m.variables[fmt.Sprintf("V%d", n%2)] = !flag
			return ""
		}}
	case choice < 8:
		c, end := randomCondition(random, 1), []string{"stop", "return", "break"}[n]
		text := []string{"message(FATAL_ERROR no)", "return()", "break()"}[n]
		return piece[string]{"if(NOT (" + c.text + "))\n" + text + "\nendif()", func(m *machine) string { return map[bool]string{false: end}[c.on(m)] }}
	case choice == 8:
		return loopOf(randomBlock(random, depth-1))
	}
	c, then, otherwise := randomCondition(random, 2), randomBlock(random, depth-1), randomBlock(random, depth-1)
	return piece[string]{"if(" + c.text + ")\n" + then.text + "else()\n" + otherwise.text + "endif()", func(m *machine) string {
		if c.on(m) {
			return then.on(m)
		}
		return otherwise.on(m)
	}}
}

func loopOf(body piece[string]) piece[string] {
	return piece[string]{"foreach(i 1 2)\n" + body.text + "endforeach()", func(m *machine) (end string) {
		if end = body.on(m); end == "" {
			end = body.on(m)
		}
		return strings.TrimPrefix(end, "break")
	}}
}

// Whatever the probes yield, a machine that has everything else, or only what is required, cannot do without what is required.
func TestRequiredMeansThatTheBuildStops(t *testing.T) {
	random, claims := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		project := loopOf(randomBlock(random, 2))
		text := "try_compile(PROBE0)\ntry_compile(PROBE1)\n" + project.text
		required := slices.DeleteFunc(read(text).Requires, func(r requirement.Requirement) bool { return r.Necessity != requirement.Required })
		bit := func(name string) int { return 1 << (name[1] - '0') }
		least := 0
		for _, r := range required {
			least |= bit(r.Name)
		}
		for _, r := range required {
			claims++
			absent := bit(r.Name)
			for _, name := range r.Others {
				absent |= bit(name)
			}
			for probes := range 4 {
				for _, present := range []int{1<<packageCount - 1, least} {
					if project.on(&machine{probes<<packageCount | present&^absent, map[string]bool{}}) != "stop" {
						t.Fatalf("with probes %02b and packages %03b, this builds without %s %v:\n%s", probes, present, r.Name, r.Others, text)
					}
				}
			}
		}
	}
	if claims < 500 {
		t.Errorf("only %d things were required", claims)
	}
}
