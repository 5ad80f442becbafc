package archive

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

const (
	maxDictionary   = 256 << 20 // memory that one block may ask for; xz -9 takes 64 MiB
	maxDictionaries = 64 << 30  // for all blocks together, since each takes its own anew, however short it is

	maxBlockHeader = 1024
	xzPiece        = 4096
)

func newXZReader(in io.Reader) (io.Reader, error) {
	guard := &dictionaryGuard{in: bufio.NewReaderSize(in, 64<<10)}
	return xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(bufio.NewReaderSize(guard, xzPiece))
}

// A dictionaryGuard stands before the xz decoder, which allocates unchecked whatever a block asks for.
// A block's header has a checksum, so it is recognised wherever it starts, and the stream's structure need not be followed.
type dictionaryGuard struct {
	in    *bufio.Reader
	asked int64
	err   error
}

func (g *dictionaryGuard) Read(p []byte) (int, error) {
	ahead, _ := g.in.Peek(xzPiece + maxBlockHeader) // a short or failed read shows again in the read that follows
	n := min(len(p), len(ahead), xzPiece)
	for i := 0; i < n && g.err == nil; i++ {
		size := dictionaryAt(ahead[i:])
		switch g.asked += size; {
		case size > maxDictionary:
			g.err = fmt.Errorf("its xz dictionary is larger than %d MiB", maxDictionary>>20)
		case g.asked > maxDictionaries:
			g.err = fmt.Errorf("the dictionaries of its xz blocks come to more than %d GiB", maxDictionaries>>30)
		}
	}
	if g.err != nil {
		return 0, g.err
	}
	if n == 0 {
		return g.in.Read(p)
	}
	return g.in.Read(p[:n])
}

// dictionaryAt returns what a block that starts here asks for, or 0 if none does. The decoder takes only LZMA2 as the sole filter.
func dictionaryAt(data []byte) int64 {
	const hasSizes, lzma2 = 0xc0, 0x21
	end := int(data[0]) * 4
	if end == 0 || end+crc32.Size > len(data) || data[1]&^hasSizes != 0 {
		return 0
	}
	// The sizes that the flags announce come first, then the filter's id, the length of its properties, and those.
	var id uint64
	rest := data[2:end]
	for range bits.OnesCount8(data[1]) + 1 {
		var n int
		if id, n = binary.Uvarint(rest); n <= 0 {
			return 0
		}
		rest = rest[n:]
	}
	if id != lzma2 || len(rest) < 2 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return 0
	}
	size, _ := lzma.DecodeDictCap(rest[1]) // the decoder refuses a wrong code
	return size
}
