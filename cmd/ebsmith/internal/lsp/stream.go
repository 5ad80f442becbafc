package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// maxMessage has room for the largest easyconfig, with each byte escaped.
const maxMessage = 8 * easyconfig.MaxSize

// A stream carries messages behind their headers. Unlike the library's own, it answers a bad one and reads on.
type stream struct {
	in   *bufio.Reader
	lock sync.Mutex
	out  io.Writer
}

func (s *stream) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	_, err = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return err
}

func (s *stream) ReadObject(message any) error {
	for {
		size, err := s.readHeader()
		if err != nil {
			return err
		}
		var body bytes.Buffer
		var into io.Writer = &body
		if size > maxMessage {
			into = io.Discard
		}
		if _, err := io.CopyN(into, s.in, int64(size)); err != nil {
			return err
		}
		code := jsonrpc2.CodeParseError
		if json.Valid(body.Bytes()) {
			if bytes.HasPrefix(bytes.TrimSpace(body.Bytes()), []byte("{")) && json.Unmarshal(body.Bytes(), message) == nil {
				return nil
			}
			reflect.ValueOf(message).Elem().SetZero() // or the next message would inherit its parts
			code = jsonrpc2.CodeInvalidRequest
		}
		refusal := fmt.Appendf(nil, `{"jsonrpc": "2.0", "id": null, "error": {"code": %d, "message": "the message cannot be read"}}`, code)
		if err := s.WriteObject(json.RawMessage(refusal)); err != nil {
			return err
		}
	}
}

// readHeader passes over all until a length has come, which may stand behind the rest of a message that had a wrong one.
func (s *stream) readHeader() (size int, err error) {
	const field = "content-length:"
	for size = -1; ; {
		line, err := s.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		line = bytes.ToLower(bytes.TrimSpace(line))
		if at := bytes.LastIndex(line, []byte(field)); at >= 0 {
			if size, err = strconv.Atoi(string(bytes.TrimSpace(line[at+len(field):]))); err != nil {
				size = -1
			}
		}
		if len(line) == 0 && size >= 0 {
			return size, nil
		}
	}
}

func (s *stream) Close() error { return nil }
