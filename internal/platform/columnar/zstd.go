package columnar

import (
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/klauspost/compress/zstd"
)

// Arrow's Parquet writer builds a new zstd encoder, megabytes of tables, for every page.
type sharedZstd struct {
	compress.Codec
	encoder *zstd.Encoder
}

func (z sharedZstd) EncodeLevel(dst, src []byte, _ int) []byte {
	return z.encoder.EncodeAll(src, dst[:0])
}

// Neither call can fail with these arguments.
func init() {
	codec, _ := compress.GetCodec(compress.Codecs.Zstd)
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithZeroFrames(true))
	compress.RegisterCodec(compress.Codecs.Zstd, sharedZstd{codec, encoder})
}
