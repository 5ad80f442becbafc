package lsp

import (
	"cmp"
	"context"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/assist"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A document is one version of an open text. It never changes.
type document struct {
	uri, text string
	version   int32
	// buffer is nil if the surroundings cannot be read, and failure then tells why.
	buffer  *assist.Buffer
	failure error
	// checking is shared by all versions, so that they are linted one at a time.
	checking *sync.Mutex
}

type documentsKey struct{}

// documentIn returns a document as it was when a request came.
func documentIn(ctx context.Context, id protocol.TextDocumentIdentifier) (*document, error) {
	d := ctx.Value(documentsKey{}).(map[string]*document)[id.URI]
	if d == nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: id.URI + " is not open"}
	}
	return d, d.failure
}

func (s *server) open(params protocol.DidOpenTextDocumentParams) {
	s.lock.Lock()
	defer s.lock.Unlock()
	item := params.TextDocument
	s.put(document{uri: item.URI, text: item.Text, version: item.Version, checking: new(sync.Mutex)})
}

type changes struct {
	TextDocument   protocol.VersionedTextDocumentIdentifier
	ContentChanges []protocol.TextDocumentContentChangeEvent
}

func (s *server) change(params changes) {
	s.lock.Lock()
	defer s.lock.Unlock()
	before := s.documents[params.TextDocument.URI]
	if before == nil {
		return
	}
	d := *before
	d.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		span := text.Span{End: len(d.text)}
		if change.Range != nil {
			span = s.client.ruler(d.text).spanOf(*change.Range)
		}
		d.text = d.text[:span.Start] + change.Text + d.text[span.End:]
	}
	s.put(d)
}

func (s *server) close(params protocol.DidCloseTextDocumentParams) {
	s.lock.Lock()
	defer s.lock.Unlock()
	delete(s.documents, params.TextDocument.URI)
	tell(s, publish, protocol.PublishDiagnosticsParams{URI: params.TextDocument.URI, Diagnostics: []protocol.Diagnostic{}})
}

// refresh checks again the documents around which something has changed. If that is certain, it takes all.
func (s *server) refresh(certain bool) {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, d := range s.documents {
		if certain && d.buffer != nil {
			d.buffer.Watcher.Expire()
		}
	}
	for _, d := range s.documents {
		if d.buffer == nil || d.buffer.Watcher.IsStale() {
			s.put(*d)
		}
	}
}

// put makes a version the current one, in surroundings that are up to date, and has it checked. The caller holds the lock.
func (s *server) put(d document) {
	if d.buffer != nil && !d.buffer.Watcher.IsStale() {
		d.buffer = d.buffer.Buffer(d.text)
	} else {
		d.buffer, d.failure = s.newBuffer(d)
	}
	s.documents[d.uri] = &d
	go s.check(&d)
}

func (s *server) newBuffer(d document) (*assist.Buffer, error) {
	var known []*assist.Space
	for _, other := range s.documents {
		if other.buffer != nil {
			known = append(known, other.buffer.Space)
		}
	}
	path := pathOf(d.uri, s.call.Dir)
	space, err := assist.OpenSpace(s.call, path, known)
	if err != nil {
		return nil, err
	}
	return assist.NewDocument(s.ctx, space, path).Buffer(d.text), nil
}

func (s *server) isCurrent(d *document) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.documents[d.uri] == d
}

const publish = "textDocument/publishDiagnostics"

// check skips a version that another has overtaken, before the work and after it.
func (s *server) check(d *document) {
	d.checking.Lock()
	defer d.checking.Unlock()
	if !s.isCurrent(d) {
		return
	}
	diagnostics := []protocol.Diagnostic{}
	if err := cmp.Or(d.failure, s.guarded(func() error {
		if d.buffer != nil {
			ruler := s.client.ruler(d.text)
			for _, problem := range d.buffer.Problems() {
				diagnostics = append(diagnostics, diagnosticOf(ruler, problem))
			}
		}
		return nil
	})); err != nil {
		diagnostics = append(diagnostics, diagnosticOf(s.client.ruler(""), assist.Problem{Finding: lint.Finding{Rule: "setup", Severity: lint.Error, Message: err.Error()}}))
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.documents[d.uri] == d {
		tell(s, publish, protocol.PublishDiagnosticsParams{URI: d.uri, Version: to(uint32(d.version)), Diagnostics: diagnostics})
	}
}

func diagnosticOf(r ruler, p assist.Problem) protocol.Diagnostic {
	severity := map[lint.Severity]protocol.DiagnosticSeverity{
		lint.Error: protocol.DiagnosticSeverityError, lint.Warning: protocol.DiagnosticSeverityWarning, lint.Hint: protocol.DiagnosticSeverityHint,
	}[p.Severity]
	return protocol.Diagnostic{
		Range: r.rangeOf(p.Span), Severity: &severity, Code: &protocol.IntegerOrString{Value: p.Rule}, Source: to("ebsmith"), Message: text.Printable(text.Redact(p.Message)),
	}
}
