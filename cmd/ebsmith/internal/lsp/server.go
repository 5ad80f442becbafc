// Package lsp speaks the Language Server Protocol, and leaves the answers to package assist.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// The protocol's own error codes.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeModified       = -32801
)

// A server is one session with an editor.
type server struct {
	ctx     context.Context
	call    workspace.Call
	version string
	conn    *jsonrpc2.Conn
	end     func()

	// The messages are read one at a time, and only that reader sets these.
	client                client
	initialized, shutDown atomic.Bool

	lastToken atomic.Int32 // of the reports of progress

	lock      sync.Mutex
	documents map[string]*document // by URI
	requests  map[jsonrpc2.ID]context.CancelFunc
}

// client is what the editor has said that it can do.
type client struct {
	encoding
	watchesFiles, showsProgress bool
	// replacesAhead is set if a completion may replace text after the cursor.
	replacesAhead bool
}

// Serve answers until the editor says exit or goes away, and reports whether it had asked for the shutdown first.
func Serve(ctx context.Context, call workspace.Call, version string, in io.Reader, out io.Writer) (orderly bool) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	s := &server{ctx: ctx, call: call, version: version, end: end, documents: map[string]*document{}, requests: map[jsonrpc2.ID]context.CancelFunc{}}
	// The option runs before the first message is read.
	conn := jsonrpc2.NewConn(ctx, &stream{in: bufio.NewReader(in), out: out}, s, func(conn *jsonrpc2.Conn) { s.conn = conn },
		jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	const lookEvery = 2 * time.Second
	for ticks := time.Tick(lookEvery); ; {
		select {
		case <-ticks:
			_ = s.guarded(func() error { s.refresh(false); return nil }) // it has told of any bug
		case <-conn.DisconnectNotify():
			return s.shutDown.Load()
		}
	}
}

// A method takes its parameters and gives its result as JSON.
type method func(ctx context.Context, params json.RawMessage) (json.RawMessage, error)

func typed[P, R any](run func(context.Context, P) (R, error)) method {
	return func(ctx context.Context, raw json.RawMessage) (json.RawMessage, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
		result, err := run(ctx, params)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// none is JSON's null.
type none *struct{}

func notice[P any](run func(P)) method {
	return typed(func(_ context.Context, params P) (none, error) {
		run(params)
		return nil, nil
	})
}

// inOrder returns a method that changes the session, and so runs before the next message is read. It is nil for any other.
func (s *server) inOrder(name string) method {
	switch name {
	case "initialize":
		return typed(s.initialize)
	case "initialized":
		return notice(func(none) { go s.askForChanges() })
	case "shutdown":
		return notice(func(none) { s.shutDown.Store(true) })
	case "$/cancelRequest":
		return notice(s.cancel)
	case "textDocument/didOpen":
		return notice(s.open)
	case "textDocument/didChange":
		return notice(s.change)
	case "textDocument/didClose":
		return notice(s.close)
	case "textDocument/didSave", "workspace/didChangeWatchedFiles":
		return notice(func(none) { s.refresh(true) })
	}
	return nil
}

// inBackground returns a method that may take a while, or nil.
func (s *server) inBackground(name string) method {
	return map[string]method{
		"textDocument/completion": typed(s.complete), "textDocument/hover": typed(s.hover), "textDocument/definition": typed(s.definition),
		"textDocument/references": typed(s.references), "textDocument/codeAction": typed(s.actions), "workspace/executeCommand": typed(s.execute),
	}[name]
}

// Handle takes each message in turn.
func (s *server) Handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	refuse := func(code int64, message string) {
		s.answer(ctx, request, func(context.Context, json.RawMessage) (json.RawMessage, error) {
			return nil, &jsonrpc2.Error{Code: code, Message: message}
		})
	}
	switch {
	case request.Method == "exit":
		s.end()
	case s.shutDown.Load():
		refuse(jsonrpc2.CodeInvalidRequest, "the server has been shut down")
	case s.initialized.Load() && request.Method == "initialize":
		refuse(jsonrpc2.CodeInvalidRequest, "the server is initialized already")
	case !s.initialized.Load() && request.Method != "initialize":
		refuse(codeNotInitialized, "initialize must come first")
	case s.inOrder(request.Method) != nil:
		s.answer(ctx, request, s.inOrder(request.Method))
	case s.inBackground(request.Method) != nil:
		s.start(ctx, request)
	default:
		refuse(jsonrpc2.CodeMethodNotFound, "there is no method "+request.Method)
	}
}

// start ties a request to the documents as they are now, whatever changes come before it runs.
func (s *server) start(ctx context.Context, request *jsonrpc2.Request) {
	s.lock.Lock()
	defer s.lock.Unlock()
	ctx, cancel := context.WithCancel(context.WithValue(ctx, documentsKey{}, maps.Clone(s.documents)))
	s.requests[request.ID] = cancel
	go func() {
		s.answer(ctx, request, s.inBackground(request.Method))
		s.cancel(cancellation{request.ID})
	}()
}

type cancellation struct{ ID jsonrpc2.ID }

func (s *server) cancel(which cancellation) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if cancel := s.requests[which.ID]; cancel != nil {
		cancel()
		delete(s.requests, which.ID)
	}
}

func (s *server) answer(ctx context.Context, request *jsonrpc2.Request, run method) {
	params := json.RawMessage("null")
	if request.Params != nil {
		params = *request.Params
	}
	var result json.RawMessage
	err := s.guarded(func() (err error) {
		result, err = run(ctx, params)
		return err
	})
	failure := &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError}
	switch {
	case request.Notif:
		return
	case ctx.Err() != nil:
		failure = &jsonrpc2.Error{Code: codeCancelled, Message: "cancelled"}
	case err == nil:
		_ = s.conn.Reply(s.ctx, request.ID, result) // an editor that has gone ends the session anyway
		return
	case !errors.As(err, &failure):
		failure.Message = text.Redact(err.Error())
	}
	_ = s.conn.ReplyWithError(s.ctx, request.ID, failure)
}

// guarded turns a bug into an error, so that it costs one answer and not the session.
func (s *server) guarded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %v", cause)
			s.call.Note(err.Error())
		}
	}()
	return run()
}

func tell[P any](s *server, method string, params P) { _ = s.conn.Notify(s.ctx, method, params) }
