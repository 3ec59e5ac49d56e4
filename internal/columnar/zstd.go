package columnar

import "github.com/apache/arrow/go/v17/parquet/compress"

// Arrow's Parquet writer builds a new zstd encoder, megabytes of tables, for every page. Its
// codec has a shared one too, for the default level, which is the only one used here.
type sharedZstd struct{ compress.Codec }

func (z sharedZstd) EncodeLevel(dst, src []byte, _ int) []byte { return z.Encode(dst, src) }

func init() {
	if zstd, err := compress.GetCodec(compress.Codecs.Zstd); err == nil {
		compress.RegisterCodec(compress.Codecs.Zstd, sharedZstd{zstd})
	}
}
