package fetch

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/jlaffaye/ftp"
)

// sendFTP presents an FTP transfer as an HTTP answer, so that retries, limits and redirects serve both.
// Every connection is closed when the request's context ends.
func (t *transport) sendFTP(request *http.Request) (*http.Response, error) {
	proxy, err := ftpProxy(request.URL.Hostname())
	if err != nil {
		return nil, err
	}
	if proxy != nil {
		return t.http.RoundTrip(throughProxy(request, proxy))
	}
	server, err := loginFTP(request.Context(), request.URL)
	if err != nil {
		return nil, err
	}
	path := strings.TrimPrefix(request.URL.Path, "/") // relative to the folder of the login
	size, err := server.FileSize(path)
	if err != nil {
		size = -1 // SIZE is an extension that a server may lack
	}
	data, err := server.Retr(path)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode:    http.StatusOK,
		Header:        http.Header{},
		ContentLength: size,
		Body:          io.NopCloser(&ftpTransfer{data: data, missing: size}),
	}, nil
}

func loginFTP(ctx context.Context, u *url.URL) (*ftp.ServerConn, error) {
	dial := func(network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}
	server, err := ftp.Dial(net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "21")), ftp.DialWithDialFunc(dial))
	if err != nil {
		return nil, err
	}
	password, _ := u.User.Password()
	return server, server.Login(cmp.Or(u.User.Username(), "anonymous"), cmp.Or(password, "anonymous@"))
}

// ftpTransfer ends well only if the server confirms the transfer and has sent all that it announced.
type ftpTransfer struct {
	data    *ftp.Response
	missing int64
	end     error
}

func (f *ftpTransfer) Read(p []byte) (int, error) {
	if f.end != nil {
		return 0, f.end
	}
	n, err := f.data.Read(p)
	f.missing -= int64(n)
	if errors.Is(err, io.EOF) {
		if unconfirmed := f.data.Close(); unconfirmed != nil || f.missing > 0 {
			err = errCut
		}
	}
	f.end = err
	return n, err
}

// ftpProxy returns the HTTP proxy that ftp_proxy names for a host, or nil. net/http knows only the other variables.
func ftpProxy(hostname string) (*url.URL, error) {
	proxy := cmp.Or(os.Getenv("ftp_proxy"), os.Getenv("FTP_PROXY"))
	exempt := strings.Split(cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY")), ",")
	covers := func(domain string) bool {
		domain = strings.ToLower(strings.Trim(domain, " ."))
		return domain == "*" || strings.HasSuffix("."+strings.ToLower(hostname), "."+domain)
	}
	if proxy == "" || slices.ContainsFunc(exempt, covers) {
		return nil, nil
	}
	if !strings.Contains(proxy, "://") {
		proxy = "http://" + proxy
	}
	u, err := url.Parse(proxy)
	if err != nil {
		return nil, permanent{errors.New("ftp_proxy is not a valid URL")}
	}
	return u, nil
}

// throughProxy turns a request into one that asks an HTTP proxy for the whole ftp:// address.
func throughProxy(request *http.Request, proxy *url.URL) *http.Request {
	forwarded := request.Clone(request.Context())
	forwarded.URL = &url.URL{Scheme: proxy.Scheme, Host: proxy.Host, Opaque: "ftp://" + request.URL.Host + request.URL.EscapedPath()}
	forwarded.Host = request.URL.Host
	if password, ok := proxy.User.Password(); ok {
		credentials := base64.StdEncoding.EncodeToString([]byte(proxy.User.Username() + ":" + password))
		forwarded.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	return forwarded
}
