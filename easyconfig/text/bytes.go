package text

import "strings"

// IsDigit reports whether a byte is one of 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsWordByte reports whether a byte is an ASCII letter, a digit or an underscore.
func IsWordByte(c byte) bool { return c == '_' || IsDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsHex reports whether a text has only the characters of a digest: 0 to 9, and a to f.
func IsHex(s string) bool { return strings.Trim(s, "0123456789abcdef") == "" }

// Plain returns a text as a clean save would have it: without a byte order mark, and with Unix line ends.
func Plain(src string) string { return strings.ReplaceAll(strings.TrimPrefix(src, BOM), "\r\n", "\n") }
