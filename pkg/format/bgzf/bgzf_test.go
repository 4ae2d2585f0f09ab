package bgzf_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gsim/gsim/pkg/format/bgzf"
	ft "github.com/gsim/gsim/pkg/format/internal/formattest"
	"github.com/gsim/gsim/pkg/internal/rng"
	"github.com/gsim/gsim/pkg/internal/testkit"
)

func Example() {
	var file bytes.Buffer
	w := bgzf.NewWriter(&file)
	fmt.Fprintln(w, "ACGT")
	w.Close()

	r, _ := bgzf.NewReader(&file)
	text, _ := io.ReadAll(r)
	fmt.Print(string(text))
	// Output: ACGT
}

// noise draws bytes from the first few values; all 256 do not compress.
func noise(size int, values uint64) []byte {
	random, text := rng.New(1).Source(), make([]byte, size)
	for i := range text {
		text[i] = byte(random.Uint64() % values)
	}
	return text
}

func compress[W io.WriteCloser](newWriter func(io.Writer) W, text []byte, step int) []byte {
	var file bytes.Buffer
	w := newWriter(&file)
	for piece := range slices.Chunk(text, step) {
		_, _ = w.Write(piece) // to memory
	}
	w.Close()
	return file.Bytes()
}

func inflate(file []byte) ([]byte, error) {
	r, err := bgzf.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func inflateByGzip(file []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func holds(t rapid.TB, file, text []byte) {
	t.Helper()
	for _, read := range []func([]byte) ([]byte, error){inflate, inflateByGzip} {
		if got, err := read(file); err != nil || !bytes.Equal(got, text) {
			t.Fatalf("got %d bytes and %v, want the %d that were written", len(got), err, len(text))
		}
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := noise(rapid.IntRange(0, 140_000).Draw(t, "size"), rapid.SampledFrom([]uint64{1, 4, 256}).Draw(t, "values"))
		holds(t, compress(bgzf.NewWriter, text, rapid.IntRange(1, 100_000).Draw(t, "step")), text)
	})
}

func TestSameBytesAtAnyThreadCount(t *testing.T) {
	text := slices.Concat(noise(200_000, 256), noise(300_000, 3), bytes.Repeat(noise(9_000, 4), 450))
	one := testkit.WithThreads(1, func() []byte { return compress(bgzf.NewWriter, text, 1000) })
	many := testkit.WithThreads(5, func() []byte { return compress(bgzf.NewWriter, text, len(text)) })
	if !bytes.Equal(one, many) {
		t.Error("the files differ")
	}
	holds(t, one, text)
}

func TestJoinedStreams(t *testing.T) {
	blocked, plain := compress(bgzf.NewWriter, []byte("b"), 1), compress(gzip.NewWriter, []byte("p"), 1)
	holds(t, slices.Concat(blocked, blocked, plain, blocked), []byte("bbpb"))
	holds(t, slices.Concat(plain, plain), []byte("pp"))
}

func TestEveryCutIsNoticed(t *testing.T) {
	text := bytes.Repeat([]byte("0|1\t"), 40_000)
	for _, file := range [][]byte{compress(bgzf.NewWriter, text, 999), compress(gzip.NewWriter, text, 999)} {
		for size := 2; size < len(file); size++ {
			_, err := inflate(file[:size])
			ft.Refused(t, err, "cut short")
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	text := noise(1000, 4)
	blocked, plain := compress(bgzf.NewWriter, text, 999), compress(gzip.NewWriter, text, 999)
	footerEnd := len(blocked) - 28
	for _, at := range []int{100, footerEnd - 8, footerEnd - 4, footerEnd - 1} {
		damaged := slices.Clone(blocked)
		damaged[at] ^= 0x10
		_, err := inflate(damaged)
		ft.Refused(t, err, "byte 0: the compressed data are corrupt")
	}
	plain[len(plain)-8]++
	_, err := inflate(plain)
	ft.Refused(t, err, "corrupt")
	_, err = inflate([]byte("text"))
	ft.Refused(t, err, "not compressed")
}

func TestWriteErrorsSurface(t *testing.T) {
	r, closed := io.Pipe()
	r.Close()
	w := bgzf.NewWriter(closed)
	_, _ = w.Write(noise(200_000, 1)) // only buffered
	ft.Refused(t, w.Close(), "closed pipe")
}

func TestBcftoolsIndexes(t *testing.T) {
	var text strings.Builder
	text.WriteString("##fileformat=VCFv4.2\n##contig=<ID=1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n")
	for pos := range 20_000 {
		fmt.Fprintf(&text, "1\t%d\t.\tA\tC\t.\t.\t.\n", 100*pos+1)
	}
	dir := ft.NewDir(t)
	dir.Put("a.vcf.gz", string(compress(bgzf.NewWriter, []byte(text.String()), 999)))
	dir.Run("bcftools", "index", "a.vcf.gz")
	ft.Equal(t, dir.Run("bcftools", "view", "-H", "-r", "1:1500001", "a.vcf.gz"), "1\t1500001\t.\tA\tC\t.\t.\t.\n")
}

func FuzzReader(f *testing.F) {
	f.Add(compress(bgzf.NewWriter, noise(200, 3), 99))
	f.Add(compress(gzip.NewWriter, noise(200, 3), 99))
	f.Fuzz(func(t *testing.T, file []byte) {
		got, err := inflate(file)
		if want, gzipErr := inflateByGzip(file); err == nil && gzipErr == nil && !bytes.Equal(got, want) {
			t.Error("the text differs from gzip's")
		}
	})
}

func genotypeText() []byte {
	text := noise(16<<20, 4)
	for i, x := range text {
		text[i] = [4]byte{'0' + x/3, '|', '0' + x/3, '\t'}[i%4]
	}
	return text
}

func BenchmarkWrite(b *testing.B) {
	text := genotypeText()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		compress(bgzf.NewWriter, text, 1<<19)
	}
}

func BenchmarkRead(b *testing.B) {
	text := genotypeText()
	file := compress(bgzf.NewWriter, text, 1<<19)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		r, err := bgzf.NewReader(bytes.NewReader(file))
		ft.Must(b, err)
		_, err = io.Copy(io.Discard, r)
		ft.Must(b, err)
	}
}
