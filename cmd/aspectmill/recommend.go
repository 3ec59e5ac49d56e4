package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"aspectmill/internal/apre/serve"
	"aspectmill/results/predictor"
)

func newRecommendCommand() *cobra.Command {
	var asJSON, all bool
	var top int
	command := &cobra.Command{
		Use:   "recommend OUT USER",
		Short: "List the best items that a user has not reviewed, with reasons",
		Example: `  aspectmill recommend out A2IBPI20UZIR0U --top 5
  aspectmill recommend out --all > recommendations.jsonl`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			if all == (len(args) == 2) {
				return badInput(errors.New("name one user after OUT, or pass --all for every user"))
			}
			if top < 1 {
				return badInput(fmt.Errorf("--top is %d: ask for 1 or more", top))
			}
			ctx, out := command.Context(), command.OutOrStdout()
			p, err := predictor.Open(ctx, args[0])
			if err != nil {
				return err
			}
			if all {
				return recommendToAll(ctx, out, p, top)
			}
			recommendations, err := p.Recommend(ctx, args[1], top)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(out, recommendations)
			}
			return printRecommendations(command, recommendations)
		},
	}
	command.Flags().IntVar(&top, "top", 10, "how many items")
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	command.Flags().BoolVar(&all, "all", false, "recommend to every user, as JSON lines: one for each user and item")
	return command
}

func recommendToAll(ctx context.Context, w io.Writer, p *predictor.Predictor, top int) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	for user, err := range p.Users(ctx) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		recommendations, err := p.Recommend(ctx, user.ID, top)
		if err != nil {
			return err
		}
		for _, recommendation := range recommendations {
			if err := encoder.Encode(recommendation); err != nil {
				return err
			}
		}
	}
	return buffered.Flush()
}

func printRecommendations(command *cobra.Command, recommendations []serve.Recommendation) error {
	var p page
	switch {
	case len(recommendations) == 0:
		p.line("The user has reviewed every item.")
	case recommendations[0].Cold:
		p.line("Nothing is known of this user, so these are the best items for anyone.")
		p.line()
	}
	for _, r := range recommendations {
		p.linef("%2d. %.2f stars  %s  %s", r.Rank, r.Rating, r.Item, r.ItemName)
		if len(r.Reasons) == 0 {
			p.linef("          on its ratings in %s: no aspect stands out from chance", count(r.ItemReviews, "review"))
		}
		if r.Praised != nil {
			p.linef("          %s: %s", r.Praised.Aspect, verdict(*r.Praised))
			p.quote(10, "", r.Praised.ItemQuotes)
		}
		for _, reason := range r.Reasons {
			p.linef("   %+.2f  %s: %s", reason.Contribution, aspectLabel(reason.Aspect), verdict(reason))
			p.quote(10, "", reason.ItemQuotes)
		}
	}
	return p.print(command)
}
