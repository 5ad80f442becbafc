package assist

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Kind tells what an offer is.
type Kind int

// The kinds.
const (
	Software Kind = iota
	Choice
	Parameter
	Class
	Constant
	Variable
)

// An Offer is one way to go on.
type Offer struct {
	Label, Detail string
	Kind          Kind
	// Edit may reach past the cursor.
	Edit text.Edit
	// Insert takes the place of Edit.New in an editor that keeps all after the cursor.
	Insert string
}

// completion is one question on its way.
type completion struct {
	*Buffer
	place
	offset int
	file   *easyconfig.File
	offers []Offer
}

// Complete returns what may be typed at an offset, the likeliest first. It keeps to what starts like the text there.
func (b *Buffer) Complete(offset int) []Offer {
	c := &completion{Buffer: b, place: placeAt(b.Text, offset), offset: offset}
	if c.inComment {
		return nil
	}
	c.file = b.evaluate(offset)
	known, inner := b.Parse.Facts, c.innermost()
	c.param = known.CanonicalParameter(c.param)
	isDependency := strings.HasSuffix(c.param, "dependencies") && c.param != "osdependencies" && inner.open == '(' && len(c.brackets) > 1
	switch word := wordAround(b.Text, offset); {
	case c.quote != "" && strings.HasSuffix(b.Text[:word.Start], "%("):
		c.templates(word)
	case isDependency && inner.item() == 1 && (c.quote != "" || c.start == offset):
		c.versions(inner.texts[0])
	case c.quote == "" && c.start == text.LineStart(b.Text, offset) && len(c.brackets) == 0:
		c.parameters()
	case c.quote == "":
		c.names()
	case isDependency && inner.item() == 0:
		c.offer(Software, b.Tree.Names(), nil)
	case c.param == "easyblock":
		c.offer(Class, known.EasyblockNames(), nil)
	case c.param == "moduleclass":
		c.offer(Choice, known.ModuleClasses(), nil)
	case c.param == "toolchain" && inner.inValue:
		c.toolchains(inner)
	case c.param == "toolchainopts" && !inner.inValue:
		toolchain, _ := known.Toolchain(c.file.Toolchain().Name)
		c.offer(Parameter, toolchain.Options(), nil)
	}
	return c.offers
}

func (c *completion) fits(label string) bool {
	return strings.HasPrefix(strings.ToLower(label), strings.ToLower(c.Text[c.start:c.offset]))
}

// offer leaves out a name from the tree that would end the string which it goes into.
func (c *completion) offer(kind Kind, labels []string, detail func(label string) string) {
	for _, label := range labels {
		if c.fits(label) && !strings.ContainsAny(label, "'\"\\\n") {
			offer := Offer{Label: label, Kind: kind, Insert: label, Edit: text.Edit{Span: text.Span{Start: c.start, End: c.offset}, New: label}}
			if detail != nil {
				offer.Detail = detail(label)
			}
			c.offers = append(c.offers, offer)
		}
	}
}

func (c *completion) templates(word text.Span) {
	c.start = word.Start
	c.offer(Variable, c.Parse.Facts.TemplateNames(), func(name string) string {
		value, _ := c.file.Templates().Lookup(name)
		return value
	})
	end := c.offset
	if strings.HasPrefix(c.Text[word.End:], ")s") {
		end = word.End + len(")s")
	} else if strings.HasPrefix(c.Text[c.offset:], ")") { // the editor has closed the bracket
		end++
	}
	for i := range c.offers {
		c.offers[i].Edit.New, c.offers[i].Edit.End = c.offers[i].Label+")s", end
		c.offers[i].Insert = c.insertFor(c.offers[i].Edit, c.offers[i].Label)
	}
}

// insertFor returns what has the effect of an edit although the text after the cursor stays. If nothing has, it returns the least.
func (c *completion) insertFor(edit text.Edit, least string) string {
	if insert, ok := strings.CutSuffix(edit.New, c.Text[c.offset:edit.End]); ok {
		return insert
	}
	return least
}

// restOfEntry matches what a new version takes the place of: the rest of its string, the later items and the closing bracket.
var restOfEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[\w.+-]*['"])?(?:\s*,(?:'[^']*'|"[^"]*"|[^()#'"])*)?\s*\)|^[\w.+-]*['"]?`)
})

func (c *completion) versions(software string) {
	line := c.Text[c.offset:text.LineEnd(c.Text, c.offset)]
	rest, closing := restOfEntry().FindString(line), ""
	next, goesOn := strings.TrimSpace(c.Text[c.offset+len(rest):]), false
	switch {
	case strings.HasSuffix(rest, ")"):
		closing = ")"
	case strings.HasPrefix(next, ","): // with items on further lines, or with brackets of their own
		goesOn = true
	case strings.HasPrefix(next, ")"):
	case strings.TrimSpace(line[len(rest):]) == "":
		closing = "),"
	}
	restOfString, _, _ := strings.Cut(rest, ",")
	for _, spec := range c.versionsFor(c.file, software) {
		if !c.fits(spec.Version) || strings.ContainsAny(spec.Version, "'\"\\\n") {
			continue
		}
		code := spec.Version + c.quote
		if c.quote == "" {
			code = c.file.Quote(spec.Version)
		}
		edit := text.Edit{Span: text.Span{Start: c.start, End: c.offset + len(rest)}, New: code}
		if !goesOn {
			edit.New += afterVersion(c.file, spec) + closing
		}
		if c.quote != "" && strings.HasSuffix(strings.TrimRight(restOfString, " )"), c.quote) {
			code = spec.Version
		}
		c.offers = append(c.offers, Offer{Label: describeVersion(spec), Kind: Choice, Edit: edit, Insert: c.insertFor(edit, code)})
	}
}

func (c *completion) toolchains(dict *bracket) {
	if dict.texts[dict.item()] == "name" {
		c.offer(Class, c.Parse.Facts.ToolchainNames(), nil)
		return
	}
	var versions []string
	for _, toolchain := range slices.Backward(c.Tree.Toolchains(dict.values["name"])) {
		versions = append(versions, toolchain.Version)
	}
	c.offer(Choice, versions, nil)
}

// parameters puts the easyblock's own first, and leaves out those that are set.
func (c *completion) parameters() {
	own := c.file.Easyblock().ParameterNames()
	general := slices.DeleteFunc(c.Parse.Facts.ParameterNames(), func(name string) bool { return slices.Contains(own, name) })
	unset := slices.DeleteFunc(slices.Concat(own, general), func(name string) bool { return c.file.Param(name).Exists() })
	c.offer(Parameter, unset, func(name string) string { return "default: " + c.file.Default(name).String() })
}

// names offers what the file has assigned so far, and the constants.
func (c *completion) names() {
	var assigned []string
	for at := 0; at < c.start; at = text.NextLine(c.Text, at) {
		if name := assignedAt(c.Text, at); name != "" && name != c.param {
			assigned = append(assigned, name)
		}
	}
	c.offer(Variable, slices.Compact(slices.Sorted(slices.Values(assigned))), nil)
	c.offer(Constant, c.Parse.Facts.ConstantNames(), func(name string) string {
		python, _ := c.Parse.Facts.Constant(name)
		return python
	})
}
