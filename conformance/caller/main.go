// Command caller asks a proving daemon for one proof the way Curio does: one Prove call with
// Curio's request id, priority and message limits, and no retry.
package main

//go:generate ./generate

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"sluice/conformance/caller/cuzkpb"
)

const (
	maxMessageBytes = 256 << 20
	proveTimeout    = 30 * time.Minute
)

func main() {
	addr := flag.String("addr", "", "the daemon, as host:port or unix://path")
	out := flag.String("out", "", "the file to write the proof to")
	request := requestFlags()
	flag.Parse()
	if *addr == "" || *out == "" {
		fmt.Fprintln(os.Stderr, "caller: --addr and --out are required")
		os.Exit(2)
	}
	if err := run(*addr, request, *out); err != nil {
		fmt.Fprintln(os.Stderr, "caller:", err)
		os.Exit(1)
	}
}

func run(addr string, request *request, out string) error {
	submit, err := request.message()
	if err != nil {
		return err
	}
	conn, err := dial(addr)
	if err != nil {
		return err
	}
	defer conn.Close()

	ctx, cancel := context.WithTimeout(context.Background(), proveTimeout)
	defer cancel()
	response, err := cuzkpb.NewProvingEngineClient(conn).Prove(ctx, &cuzkpb.ProveRequest{Submit: submit})
	if err != nil {
		return err
	}
	result := response.GetResult()
	if result.GetStatus() != cuzkpb.AwaitProofResponse_COMPLETED {
		return fmt.Errorf("%s: %s: %s", submit.RequestId, result.GetStatus(), result.GetErrorMessage())
	}
	fmt.Printf("%s: %d bytes in %d ms\n", submit.RequestId, len(result.Proof), result.TotalMs)
	return os.WriteFile(out, result.Proof, 0o644)
}

func dial(addr string) (*grpc.ClientConn, error) {
	if !strings.HasPrefix(addr, "unix:") {
		addr = "dns:///" + addr
	}
	return grpc.NewClient(addr,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(
			grpc.MaxCallSendMsgSize(maxMessageBytes),
			grpc.MaxCallRecvMsgSize(maxMessageBytes)))
}
