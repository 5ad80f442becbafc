package cli

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// fromVariable gives a flag that the call leaves out the value of its EBSMITH_* variable. Two tags restrict that:
// variable:"-" for a flag that has none, and unless:"NAME" for one whose variable gives way to the flag of that name.
func fromVariable(call *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	name := "EBSMITH_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
	value := os.Getenv(name)
	if value == "" || flag == call.Model.HelpFlag || flag.Tag.Get("variable") == "-" || overruled(call, flag) {
		return nil, nil
	}
	if flag.Enum != "" && !flag.EnumMap()[value] {
		if someCommandTakes(kong.Must(new(commands)).Model.Node, flag.Name, value) { // the call knows only its own command
			return nil, nil // such as a format that was meant for lint
		}
		return nil, fmt.Errorf("%s must be one of %s, not %q", name, strings.Join(flag.EnumSlice(), ", "), value)
	}
	// A trial, because the parser's own complaint would not name the variable.
	trial := *flag.Value
	if err := trial.Parse(kong.Scan().PushTyped(value, kong.FlagValueToken), reflect.New(flag.Target.Type()).Elem()); err != nil {
		return nil, fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), flag.ShortSummary()+": "))
	}
	return value, nil
}

// overruled reports whether the call has a flag that excludes this one.
func overruled(call *kong.Context, flag *kong.Flag) bool {
	return slices.ContainsFunc(call.Path, func(given *kong.Path) bool {
		return given.Flag != nil && (given.Flag.Name == flag.Tag.Get("unless") ||
			slices.ContainsFunc(given.Flag.Xor, func(group string) bool { return slices.Contains(flag.Xor, group) }))
	})
}

func someCommandTakes(command *kong.Node, flagName, value string) bool {
	return slices.ContainsFunc(command.Flags, func(flag *kong.Flag) bool { return flag.Name == flagName && flag.EnumMap()[value] }) ||
		slices.ContainsFunc(command.Children, func(child *kong.Node) bool { return someCommandTakes(child, flagName, value) })
}
