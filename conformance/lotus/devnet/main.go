//go:build 2k

// Devnet puts Sluice to work for a real lotus-miner on a real chain of 2 KiB sectors, in the current folder.
//
//	devnet lotus|chain SLUICE PARAMETERS
//
// The miner is Lotus's own program, with its provers turned off and no .params file. The chain runs the real actors and
// verifies every proof under the test keys. Nothing leaves loopback.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/filecoin-project/lotus/build"
	"github.com/filecoin-project/lotus/build/buildconstants"
	lcli "github.com/filecoin-project/lotus/cli"
	minercli "github.com/filecoin-project/lotus/cli/miner"
)

const (
	minerCommand = "lotus-miner"
	patience     = 30 * time.Minute
)

var ctx = context.Background()

func main() {
	// With empty manifests Lotus neither downloads the official parameters nor deletes the test ones.
	build.ParametersJSON = func() []byte { return []byte("{}") }
	build.SrsJSON = build.ParametersJSON
	// The chain stays on mainnet's network version, and needs no finality gadget.
	buildconstants.UpgradeXxHeight = 1 << 40
	buildconstants.F3Enabled = false

	switch {
	case len(os.Args) > 1 && os.Args[1] == minerCommand:
		os.Args = os.Args[1:]
		lcli.RunApp(minercli.App())
	case len(os.Args) == 4 && os.Args[1] == "lotus":
		run(os.Args[2], os.Args[3])
	case len(os.Args) == 4 && os.Args[1] == "chain":
		runClock(os.Args[2], os.Args[3])
	default:
		fmt.Fprintln(os.Stderr, "usage: devnet lotus|chain SLUICE PARAMETERS")
		os.Exit(2)
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func require(holds bool, format string, values ...any) {
	if !holds {
		panic(fmt.Sprintf(format, values...))
	}
}

func await(what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(200 * time.Millisecond) {
		require(time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

func saw(format string, values ...any) {
	fmt.Printf("%s saw: %s\n", time.Now().Format(time.TimeOnly), fmt.Sprintf(format, values...))
}
