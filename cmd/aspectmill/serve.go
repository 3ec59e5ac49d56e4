package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"aspectmill/results/explorer"
)

func newServeCommand() *cobra.Command {
	var address, token string
	command := &cobra.Command{
		Use:   "serve OUT",
		Short: "Explore every review behind the latest run's figures, in a browser or as JSON",
		Example: `  aspectmill serve out
  curl 'http://127.0.0.1:8700/api/item?item=B07N157'`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if err := explorer.CheckListen(address, token); err != nil {
				return err
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return badInput(fmt.Errorf("%w; choose another address with --listen", err))
			}
			defer listener.Close()
			ctx, stop := context.WithCancel(command.Context())
			defer stop()
			slog.Info("indexing the latest run")
			e, err := explorer.Open(ctx, args[0])
			if err != nil {
				return err
			}
			defer func() { stop(); err = errors.Join(err, e.Close()) }()
			handler, err := e.Handler(token, slog.Default())
			if err != nil {
				return err
			}
			go e.Follow(ctx, slog.Default())
			server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
			context.AfterFunc(ctx, func() { _ = server.Close() })
			fmt.Fprintf(command.OutOrStdout(), "Open http://%s/ (Ctrl-C stops it)\n", listener.Addr())
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		},
	}
	command.Flags().StringVar(&address, "listen", "127.0.0.1:8700", "`address` to listen on; any but loopback needs a token")
	command.Flags().StringVar(&token, "token", "", "secret that every request for data must give; safer as ASPECTMILL_TOKEN")
	return command
}
