package fetch

import (
	"fmt"
	"testing"
)

func TestLinks(t *testing.T) {
	const page = `<A HREF = "a.tgz?x=1&amp;y=2">href="text.tgz"</A><a title=">" href='b.tgz'/><a href=c.tgz>
		<!-- <a href="withdrawn.tgz"> --><a href="%zz"><noscript><a href=" d.tgz#sha256=00 "></noscript>`
	if got, want := fmt.Sprint(Links([]byte(page))), "[a.tgz?x=1&y=2 b.tgz c.tgz d.tgz#sha256=00]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
