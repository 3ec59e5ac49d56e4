package main

import (
	"github.com/spf13/pflag"

	"aspectmill/coordinator"
)

func addTaggerFlag(flags *pflag.FlagSet, file *string) {
	flags.StringVar(file, "tagger", "", "`file` of weights that \"train tagger\" wrote, in place of the shipped ones")
}

func addRatingFlags(flags *pflag.FlagSet, settings *coordinator.RatingSettings) {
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
	flags.IntVar(&network.Batch, "apre-batch", network.Batch, "ratings in a training step (default: suits their number)")
	flags.IntVar(&network.Epochs, "apre-epochs", network.Epochs, "most epochs; training stops when validation stops improving")
	flags.Float32Var(&network.Rate, "apre-rate", network.Rate, "learning rate (the paper: 0.001)")
	flags.Float32Var(&network.Decay, "apre-decay", network.Decay, "AdamW's weight decay")
	flags.Float32Var(&network.Dropout, "apre-dropout", network.Dropout, "dropout in the heads")
}
