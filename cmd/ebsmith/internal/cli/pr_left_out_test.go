package cli

import "testing"

func TestTheCommentNamesTheBuildsThatLackAFix(t *testing.T) {
	const fix = "maxparallel = 1\n"
	build := func(suffix, more string) string { return wrenText("1.0", "versionsuffix = '"+suffix+"'\n"+more) }
	p := newProposal(t, map[string]string{
		wrenFile("1.0-lacking"): build("-lacking", ""), wrenFile("1.0-fixed"): build("-fixed", fix),
		wrenFile("1.0-adapted"): build("-adapted", ""), wrenFile("2.0"): wrenText("2.0", ""),
	})
	p.Write(wrenFile("1.0"), wrenText("1.0", fix))
	p.Write(wrenFile("1.0-adapted"), build("-adapted", "# Needs no fix.\n"))
	comment, _ := p.post()
	mustHave(t, comment, true, "**not changed alike:** `Wren-1.0-lacking.eb`;")
	mustHave(t, comment, false, "Wren-1.0-fixed.eb", "Wren-2.0.eb")
}
