//go:build 2k

package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"

	"github.com/filecoin-project/go-address"
	"github.com/filecoin-project/go-jsonrpc"
	"github.com/filecoin-project/go-jsonrpc/auth"
	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/lotus/api"
	"github.com/filecoin-project/lotus/api/v0api"
	"github.com/filecoin-project/lotus/api/v2api"
	"github.com/filecoin-project/lotus/build/buildconstants"
	"github.com/filecoin-project/lotus/chain/gen"
	"github.com/filecoin-project/lotus/chain/types"
	"github.com/filecoin-project/lotus/genesis"
	"github.com/filecoin-project/lotus/node"
	"github.com/filecoin-project/lotus/node/modules"
	"github.com/filecoin-project/lotus/node/modules/dtypes"
	modtest "github.com/filecoin-project/lotus/node/modules/testing"
	"github.com/filecoin-project/lotus/node/repo"
	mocknet "github.com/libp2p/go-libp2p/p2p/net/mock"
)

const (
	stride = 8
	// A miner cannot mine on a block that is older than the 900 epochs that an election looks back.
	longestGap = 800
)

// A chain is a full node with no peers and a local beacon. Until it reaches the present, the miner mines as fast as it is
// let. It is let one block at a time, and is told that it cannot win the epochs in between: a proving period then takes
// minutes and not hours.
type chain struct {
	api.FullNode
	v2  v2api.FullNode
	url string

	// The lowest epoch of the next block, which is not wanted while that is past.
	wanted atomic.Int64
	// Sectors that could not make a WinningPoSt. An epoch that challenges one stays empty.
	damaged sync.Map
	// Deadlines that the miner is told are empty, so that it asks for no proof of them.
	hidden sync.Map
}

// A reader is the node's own API, with its own checks of a token that may only read.
type reader struct {
	*httptest.Server
	token string
}

func longAgo() time.Time {
	return time.Now().AddDate(0, 0, -7)
}

func startChain(miner *genesis.Miner, key *types.KeyInfo, born time.Time) *chain {
	owner := genesis.Actor{
		Type:    genesis.TAccount,
		Balance: types.FromFil(50_000_000),
		Meta:    (&genesis.AccountMeta{Owner: miner.Owner}).ActorMeta(),
	}
	template := genesis.Template{
		NetworkVersion:   buildconstants.GenesisNetworkVersion,
		Accounts:         []genesis.Actor{owner},
		Miners:           []genesis.Miner{*miner},
		NetworkName:      "sluice",
		Timestamp:        uint64(born.Unix()),
		VerifregRootKey:  gen.DefaultVerifregRootkeyActor,
		RemainderAccount: gen.DefaultRemainderAccountActor,
	}
	api.RunningNodeType = api.NodeFull
	c := &chain{}
	must(node.New(ctx,
		node.FullAPI(&c.FullNode),
		node.FullAPIv2(&c.v2),
		node.Base(),
		node.Repo(repo.NewMemory(nil)),
		node.MockHost(mocknet.New()),
		node.Test(),
		node.Override(new(dtypes.DrandBootstrap), dtypes.DrandBootstrap(nil)), // Or it would look up drand's relays.
		node.Override(new(dtypes.Bootstrapper), dtypes.Bootstrapper(true)),
		node.Override(new(modules.Genesis), modtest.MakeGenesisMem(io.Discard, template)),
	))
	check(c.WalletSetDefault(ctx, must(c.WalletImport(ctx, key))))

	routes := http.NewServeMux()
	for path, handler := range map[string]any{"/rpc/v0": &v0api.WrapperV1Full{FullNode: c}, "/rpc/v1": c} {
		server := jsonrpc.NewServer(jsonrpc.WithServerErrors(api.RPCErrors))
		server.Register("Filecoin", handler)
		routes.Handle(path, server)
	}
	c.url = "ws://" + httptest.NewServer(routes).Listener.Addr().String()
	return c
}

func (c *chain) serveReader() *reader {
	token := must(c.AuthNew(ctx, []auth.Permission{api.PermRead}))
	return &reader{httptest.NewServer(must(node.FullNodeHandler(c.FullNode, c.v2, true))), string(token)}
}

func (c *chain) StateMinerPartitions(
	call context.Context, miner address.Address, deadline uint64, key types.TipSetKey,
) ([]api.Partition, error) {
	if _, hidden := c.hidden.Load(deadline); hidden {
		return nil, nil
	}
	return c.FullNode.StateMinerPartitions(call, miner, deadline, key)
}

// MinerGetBaseInfo is the first thing that a miner asks in each epoch.
func (c *chain) MinerGetBaseInfo(
	call context.Context, miner address.Address, epoch abi.ChainEpoch, base types.TipSetKey,
) (*api.MiningBaseInfo, error) {
	for c.wanted.Load() <= int64(c.head().Height()) {
		select {
		case <-call.Done():
			return nil, call.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	if int64(epoch) < c.wanted.Load() {
		return nil, nil
	}
	info, err := c.FullNode.MinerGetBaseInfo(call, miner, epoch, base)
	if info != nil && len(info.Sectors) > 0 {
		if _, damaged := c.damaged.Load(info.Sectors[0].SectorNumber); damaged {
			return nil, nil
		}
	}
	return info, err
}

func (c *chain) head() *types.TipSet {
	return must(c.ChainHead(ctx))
}

// mineFrom has the miner make a block, at the first epoch from this one on that it wins.
func (c *chain) mineFrom(epoch abi.ChainEpoch) {
	for epoch-c.head().Height() > longestGap {
		c.mineFrom(c.head().Height() + longestGap)
	}
	epoch = max(epoch, c.head().Height()+1)
	c.wanted.Store(int64(epoch))
	await("a block", func() bool { return c.head().Height() >= epoch })
}

// mineUntil leaves epochs empty between its blocks. Lotus counts its waits in epochs, and each block costs a proof.
func (c *chain) mineUntil(what string, done func() bool) {
	await(what, func() bool {
		if done() {
			return true
		}
		c.mineFrom(c.head().Height() + stride)
		return false
	})
}

// awaitBlock waits for a block that was begun after this call, while something else has the miner mine.
func (c *chain) awaitBlock() {
	for range 2 {
		last := c.head().Height()
		await("a block", func() bool { return c.head().Height() > last })
	}
}

func (c *chain) awaitMessage() {
	await("a message from the miner", func() bool { return len(must(c.MpoolPending(ctx, latest))) > 0 })
}

func numbers(set interface {
	All(uint64) ([]uint64, error)
}) []uint64 {
	return must(set.All(1000))
}
