package lsp

import (
	"context"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// greeting is the part of initialize that counts here. The encodings are newer than the library's types.
type greeting struct {
	ClientInfo   struct{ Name string }
	Capabilities struct {
		TextDocument struct {
			Completion struct {
				CompletionItem struct{ InsertReplaceSupport bool }
			}
		}
		General   struct{ PositionEncodings []encoding }
		Window    struct{ WorkDoneProgress bool }
		Workspace struct {
			DidChangeWatchedFiles struct{ DynamicRegistration bool }
		}
	}
}

type welcome struct {
	Capabilities struct {
		protocol.ServerCapabilities
		PositionEncoding encoding `json:"positionEncoding"`
	} `json:"capabilities"`
	ServerInfo protocol.InitializeResultServerInfo `json:"serverInfo"`
}

func (s *server) initialize(_ context.Context, params greeting) (w welcome, _ error) {
	can := params.Capabilities
	s.client = client{
		encoding: inUTF16, watchesFiles: can.Workspace.DidChangeWatchedFiles.DynamicRegistration, showsProgress: can.Window.WorkDoneProgress,
		// Neovim's own completion ignores the end of an edit, whatever it announces.
		replacesAhead: can.TextDocument.Completion.CompletionItem.InsertReplaceSupport && params.ClientInfo.Name != "Neovim",
	}
	if at := slices.IndexFunc(can.General.PositionEncodings, func(e encoding) bool { return e == inUTF8 || e == inUTF16 || e == inUTF32 }); at >= 0 {
		s.client.encoding = can.General.PositionEncodings[at]
	}
	w.ServerInfo, w.Capabilities.PositionEncoding = protocol.InitializeResultServerInfo{Name: "ebsmith", Version: &s.version}, s.client.encoding
	w.Capabilities.ServerCapabilities = protocol.ServerCapabilities{
		TextDocumentSync:       protocol.TextDocumentSyncOptions{OpenClose: to(true), Change: to(protocol.TextDocumentSyncKindIncremental), Save: true},
		CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{"'", `"`, "("}},
		CodeActionProvider:     protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, kindFixAll, kindChecksums}},
		ExecuteCommandProvider: &protocol.ExecuteCommandOptions{Commands: []string{fillChecksums}},
		HoverProvider:          true, DefinitionProvider: true, ReferencesProvider: true,
	}
	s.initialized.Store(true)
	return w, nil
}

func to[T any](value T) *T { return &value }

// askForChanges lets an editor that watches files tell of them at once. Without that they show at the next look.
func (s *server) askForChanges() {
	if !s.client.watchesFiles {
		return
	}
	var watchers protocol.DidChangeWatchedFilesRegistrationOptions
	for _, pattern := range []string{"**/*.eb", "**/*.patch", "**/.ebsmith*"} {
		watchers.Watchers = append(watchers.Watchers, protocol.FileSystemWatcher{GlobPattern: pattern})
	}
	const method = "workspace/didChangeWatchedFiles"
	registration := protocol.Registration{ID: method, Method: method, RegisterOptions: watchers}
	_ = s.conn.Call(s.ctx, "client/registerCapability", protocol.RegistrationParams{Registrations: []protocol.Registration{registration}}, nil)
}
