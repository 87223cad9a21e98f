// Command caller asks a proving daemon for one proof the way Curio does: one Prove call with
// Curio's request id, priority and message limits, and no retry.
package main

//go:generate ./generate

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	"sluice/conformance/caller/cuzkpb"
)

const (
	maxMessageBytes = 256 << 20
	proveTimeout    = 30 * time.Minute
)

func main() {
	addr := flag.String("addr", "", "the daemon, as host:port or unix://path; or several host:port, with commas")
	out := flag.String("out", "", "the file to write the proof to")
	repeat := flag.Bool("repeat", false, "ask again and again, until a call fails or SIGTERM comes")
	rest := flag.Int("rest", 0, "with --repeat, pause after a call for this many times its length")
	request := requestFlags()
	flag.Parse()
	if *addr == "" || *out == "" {
		fmt.Fprintln(os.Stderr, "caller: --addr and --out are required")
		os.Exit(2)
	}
	if err := run(*addr, request, *out, *repeat, *rest); err != nil {
		fmt.Fprintln(os.Stderr, "caller:", err)
		os.Exit(1)
	}
}

func run(addr string, request *request, out string, repeat bool, rest int) error {
	submit, err := request.message()
	if err != nil {
		return err
	}
	conn, err := dial(addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	client := cuzkpb.NewProvingEngineClient(conn)
	if !repeat {
		return prove(client, submit, out)
	}

	stop, release := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer release()
	id := submit.RequestId
	for number := 1; stop.Err() == nil; number++ {
		// Under an id that it has seen, the daemon would return the same proof.
		submit.RequestId = fmt.Sprintf("%s-%d", id, number)
		start := time.Now()
		if err := prove(client, submit, out); err != nil {
			return err
		}
		select {
		case <-stop.Done():
		case <-time.After(time.Duration(rest) * time.Since(start)):
		}
	}
	return nil
}

func prove(client cuzkpb.ProvingEngineClient, submit *cuzkpb.SubmitProofRequest, out string) error {
	ctx, cancel := context.WithTimeout(context.Background(), proveTimeout)
	defer cancel()
	response, err := client.Prove(ctx, &cuzkpb.ProveRequest{Submit: submit})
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
	// It stands for a DNS name with several addresses.
	several := manual.NewBuilderWithScheme("several")
	switch {
	case strings.HasPrefix(addr, "unix:"):
	case strings.Contains(addr, ","):
		var state resolver.State
		for one := range strings.SplitSeq(addr, ",") {
			state.Addresses = append(state.Addresses, resolver.Address{Addr: one})
		}
		several.InitialState(state)
		addr = "several:///gateways"
	default:
		addr = "dns:///" + addr
	}
	return grpc.NewClient(addr,
		grpc.WithResolvers(several),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(
			grpc.MaxCallSendMsgSize(maxMessageBytes),
			grpc.MaxCallRecvMsgSize(maxMessageBytes)))
}
