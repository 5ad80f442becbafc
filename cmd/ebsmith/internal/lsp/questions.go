package lsp

import (
	"context"
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/assist"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// at returns the document and the offset that a request is about.
func (s *server) at(ctx context.Context, params protocol.TextDocumentPositionParams) (*assist.Buffer, ruler, int, error) {
	d, err := documentIn(ctx, params.TextDocument)
	if err != nil {
		return nil, ruler{}, 0, err
	}
	r := s.client.ruler(d.text)
	return d.buffer, r, r.cursor(params.Position), nil
}

// complete calls its list incomplete, as that has only what starts like the text so far.
func (s *server) complete(ctx context.Context, params protocol.TextDocumentPositionParams) (protocol.CompletionList, error) {
	list := protocol.CompletionList{IsIncomplete: true, Items: []protocol.CompletionItem{}}
	buffer, r, offset, err := s.at(ctx, params)
	if err != nil {
		return list, err
	}
	kinds := map[assist.Kind]protocol.CompletionItemKind{
		assist.Software: protocol.CompletionItemKindModule, assist.Choice: protocol.CompletionItemKindValue,
		assist.Parameter: protocol.CompletionItemKindProperty, assist.Class: protocol.CompletionItemKindClass,
		assist.Constant: protocol.CompletionItemKindConstant, assist.Variable: protocol.CompletionItemKindVariable,
	}
	for i, offer := range buffer.Complete(offset) {
		edit := offer.Edit
		if !s.client.replacesAhead {
			edit.End, edit.New = offset, offer.Insert
		}
		item := protocol.CompletionItem{
			Label: text.Printable(offer.Label), Kind: to(kinds[offer.Kind]), SortText: to(fmt.Sprintf("%05d", i)),
			TextEdit: protocol.TextEdit{Range: r.rangeOf(edit.Span), NewText: edit.New},
		}
		if offer.Detail != "" {
			item.Detail = to(text.Printable(offer.Detail))
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

// hover answers in plain text, so that nothing in an easyconfig becomes a link or an image.
func (s *server) hover(ctx context.Context, params protocol.TextDocumentPositionParams) (*protocol.Hover, error) {
	buffer, r, offset, err := s.at(ctx, params)
	if err != nil {
		return nil, err
	}
	about, span := buffer.Hover(offset)
	if about == "" {
		return nil, nil
	}
	lines := strings.Split(about, "\n")
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	return &protocol.Hover{Contents: protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(lines, "\n")}, Range: to(r.rangeOf(span))}, nil
}

func (s *server) definition(ctx context.Context, params protocol.TextDocumentPositionParams) ([]protocol.Location, error) {
	buffer, _, offset, err := s.at(ctx, params)
	if err != nil {
		return nil, err
	}
	return s.locations(buffer.Definition(offset)), nil
}

func (s *server) references(ctx context.Context, params protocol.TextDocumentPositionParams) ([]protocol.Location, error) {
	buffer, _, _, err := s.at(ctx, params)
	if err != nil {
		return nil, err
	}
	return s.locations(buffer.References(ctx)), nil
}

func (s *server) locations(found []assist.Location) []protocol.Location {
	locations := []protocol.Location{}
	for _, l := range found {
		locations = append(locations, protocol.Location{URI: uriOf(l.Path), Range: s.client.ruler(l.Text).rangeOf(l.Span)})
	}
	return locations
}
