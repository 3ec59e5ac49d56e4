package main

import (
	"errors"

	"github.com/spf13/pflag"

	"aspectmill/internal/aspe"
	"aspectmill/internal/neural/onnx"
	"aspectmill/internal/platform/queue"
	"aspectmill/internal/reviews"
	"aspectmill/steps/analyze"
	"aspectmill/steps/ratings"
)

// The flags that several commands share.

func addReaderFlags(flags *pflag.FlagSet, options *reviews.Options) {
	flags.Var(columnFlag{options}, "column", "give a role its column: `role=name`, as in text=Body; repeat text= to join several")
	flags.StringVar(&options.Encoding, "encoding", "", "encoding of text files, such as windows-1252 (default UTF-8)")
	flags.StringSliceVar(&options.Keep, "keep", nil, "more `columns` to carry into the tables and the report")
	flags.Float64Var(&options.RatingScale, "rating-scale", 0, "the best rating (default: 5 or 10, as the ratings show)")
	flags.StringVar(&options.DateOrder, "date-order", "", "dmy or mdy, for dates such as 01/02/2024")
}

// addPairFlags returns a function that reads the files that the flags name into settings.
func addPairFlags(flags *pflag.FlagSet, settings *aspe.Settings) (readFiles func() error) {
	flags.StringVar((*string)(&settings.Extractor), "extractor", string(settings.Extractor), "both, tagger, rules (needs no BERT) or paper (ASPE as published)")
	flags.IntVar(&settings.Q, "pmi-terms", settings.Q, "most PMI terms of each polarity (the paper's q)")
	flags.IntVar(&settings.Window, "pmi-window", settings.Window, "words in a PMI context")
	flags.IntVar(&settings.C, "min-mentions", settings.C, "fewest mentions of a listed aspect (the paper's c; default: suits the corpus's size)")
	seeds := flags.String("seeds", "", "`file` of PMI seeds: a word and its polarity on each line")
	lexicon := flags.String("lexicon", "", "`file` of opinion words that add to the built-in ones and overrule them")
	aspects := flags.String("aspects", "", "`file` of aspect merges (price: cost, price tag; ItemTok: kit) and bans (-amazon)")
	return func() error {
		return badInput(errors.Join(
			readIfNamed(*seeds, aspe.ReadSeeds, &settings.Seeds),
			readIfNamed(*lexicon, aspe.ReadLexicon, &settings.Lexicon),
			readIfNamed(*aspects, aspe.ReadAspectEdits, &settings.Aspects),
		))
	}
}

func readIfNamed[T any](path string, read func(string) (T, error), into *T) (err error) {
	if path != "" {
		*into, err = read(path)
	}
	return err
}

func addNATSFlags(flags *pflag.FlagSet, config *queue.Config) {
	flags.StringVar(&config.URL, "nats", "", "`URL`s of NATS servers with JetStream, comma-separated")
	flags.StringVar(&config.Credentials, "nats-creds", "", "NATS credentials `file`")
	flags.StringVar(&config.Token, "nats-token", "", "NATS token; safer as ASPECTMILL_NATS_TOKEN")
	flags.StringVar(&config.CA, "nats-ca", "", "PEM `file` of the authority that signed the NATS servers")
	flags.StringVar(&config.Cert, "nats-cert", "", "PEM `file` of a client certificate")
	flags.StringVar(&config.Key, "nats-key", "", "PEM `file` of its key")
	flags.DurationVar(&config.AckWait, "ack-wait", 0, "how long a silent worker keeps its task (default 30s)")
}

func addMetricsFlag(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "metrics", "", "serve /metrics, /healthz and /readyz at this `address`, such as 127.0.0.1:9090")
}

func addDeviceFlag(flags *pflag.FlagSet, device *onnx.Device) {
	*device = onnx.Auto
	flags.Func("device", "where ONNX graphs run: `auto`, cpu, cuda, or cuda:N for the card with that number", func(name string) (err error) {
		*device, err = onnx.ParseDevice(name)
		return err
	})
}

func addLanguagesFlag(flags *pflag.FlagSet, languages *analyze.Languages) {
	flags.StringVar((*string)(languages), "languages", string(*languages), "auto mines other languages once over 1% of the reviews have any, with a download of 475 MB; or all, or english")
}

func addTaggerFlag(flags *pflag.FlagSet, file *string) {
	flags.StringVar(file, "tagger", "", "`file` of weights that \"train tagger\" wrote, in place of the shipped ones")
}

func addRatingFlags(flags *pflag.FlagSet, settings *ratings.Settings) {
	tokens, network := &settings.Tokens, &settings.Network
	flags.StringVar(&settings.Encoder, "encoder", "", "a BERT for APRE, by hub `name` or folder (default: the tagger's, which saves a pass)")
	flags.StringSliceVar(&settings.Placeholders, "placeholder-users", nil, "user `ids` that stand for \"anonymous\", besides those detected")
	flags.IntVar(&tokens.Width, "apre-width", tokens.Width, "width of the adapter and the convolution (the paper's d_f and n_c: 200)")
	flags.IntVar(&tokens.Kernel, "apre-kernel", tokens.Kernel, "tokens in the convolution's window (the paper's n_k)")
	flags.IntVar(&tokens.Sample, "apre-tokens", tokens.Sample, "tokens that the adapter and the convolution learn from")
	flags.IntVar(&network.Hidden, "apre-hidden", network.Hidden, "width of the rating heads (the paper: 200)")
	flags.IntVar(&network.Aspects, "apre-aspects", network.Aspects, "how many of the most mentioned aspects can be reasons")
	flags.IntVar(&network.History, "apre-history", network.History, "most reviews of a user or an item in a training step")
	flags.IntVar(&network.Targets, "apre-targets", network.Targets, "most ratings that the heads learn from")
	flags.IntVar(&settings.Sample, "apre-sample", 0, "most ratings that a training holds; past that it takes a sample of users (default 1000000)")
	flags.IntVar(&network.Batch, "apre-batch", network.Batch, "ratings in a training step (default: suits their number)")
	flags.IntVar(&network.Epochs, "apre-epochs", network.Epochs, "most epochs; training stops when validation stops improving")
	flags.Float32Var(&network.Rate, "apre-rate", network.Rate, "learning rate (the paper: 0.001)")
	flags.Float32Var(&network.Decay, "apre-decay", network.Decay, "AdamW's weight decay")
	flags.Float32Var(&network.Dropout, "apre-dropout", network.Dropout, "dropout in the heads")
}
