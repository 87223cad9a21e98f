//go:build 2k

package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"github.com/filecoin-project/go-address"
	"github.com/filecoin-project/lotus/api"
	"github.com/filecoin-project/lotus/api/client"
	"github.com/filecoin-project/lotus/node/repo"
	pipeline "github.com/filecoin-project/lotus/storage/pipeline"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
	"github.com/ipfs/go-datastore"
)

const (
	minerRepo = "miner"
	presealed = "presealed"
	sluiceLog = "sluice.log"
)

// Without its own checks the miner sends a damaged sector on, so it is Sluice that must find it.
const minerConfig = `
[API]
ListenAddress = "/ip4/127.0.0.1/tcp/%[1]d/http"
RemoteListenAddress = "127.0.0.1:%[1]d"
[Storage]
AllowCommit = false
AllowProveReplicaUpdate2 = false
[Proving]
DisableBuiltinWindowPoSt = true
DisableBuiltinWinningPoSt = true
DisableWDPoStPreChecks = true
[Sealing]
MakeNewSectorForDeals = false
PreCommitBatchWait = "1s"
CommitBatchWait = "1s"
`

// A process can be killed and started again. It ends when this program does.
type process struct {
	log     string
	command []string
	env     []string
	running *exec.Cmd
	ordered atomic.Bool
	ended   chan error
}

func (p *process) start() {
	log := must(os.OpenFile(p.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644))
	defer log.Close()
	p.running = exec.Command(p.command[0], p.command[1:]...)
	p.running.Env = append(os.Environ(), p.env...)
	p.running.Stdout, p.running.Stderr = log, log
	p.running.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(p.running.Start())
	p.ordered.Store(false)
	p.ended = make(chan error, 1)
	go func() {
		err := p.running.Wait()
		require(p.ordered.Load(), "a process ended by itself (%v): see %s", err, p.log)
		p.ended <- err
	}()
}

func (p *process) end(signal syscall.Signal) error {
	p.ordered.Store(true)
	check(p.running.Process.Signal(signal))
	return <-p.ended
}

type miner struct {
	api.StorageMiner
	process
	port  int
	token string
}

// newMiner lays out a repository as "lotus-miner init" would. That command mines blocks with the built-in prover.
func newMiner(actor address.Address, lastSector uint64, fullNode string) *miner {
	folder := must(repo.NewFS(minerRepo))
	check(folder.Init(repo.StorageMiner))
	locked := must(folder.Lock(repo.StorageMiner))
	metadata := must(locked.Datastore(ctx, "/metadata"))
	check(metadata.Put(ctx, datastore.NewKey("miner-address"), actor.Bytes()))
	check(metadata.Put(ctx, datastore.NewKey(pipeline.StorageCounterDSPrefix), binary.AppendUvarint(nil, lastSector)))
	store := storiface.LocalStorageMeta{ID: "sealing-and-storage", Weight: 10, CanSeal: true, CanStore: true}
	check(os.WriteFile(filepath.Join(minerRepo, "sectorstore.json"), must(json.Marshal(store)), 0o644))
	check(locked.SetStorage(func(config *storiface.StorageConfig) {
		config.StoragePaths = []storiface.LocalPath{{Path: must(filepath.Abs(minerRepo))}, {Path: must(filepath.Abs(presealed))}}
	}))
	check(locked.Close())

	m := &miner{port: freePort(), process: process{
		log:     "miner.log",
		command: []string{must(os.Executable()), minerCommand, "--miner-repo", minerRepo, "run", "--nosync"},
		env:     []string{"FULLNODE_API_INFO=" + fullNode, "GOLOG_LOG_LEVEL=info"},
	}}
	check(os.WriteFile(filepath.Join(minerRepo, "config.toml"), fmt.Appendf(nil, minerConfig, m.port), 0o644))
	return m
}

func (m *miner) start() {
	m.process.start()
	await("the miner's API", func() bool {
		token, err := os.ReadFile(filepath.Join(minerRepo, "token"))
		if err != nil {
			return false
		}
		m.token = string(token)
		url := fmt.Sprintf("http://127.0.0.1:%d/rpc/v0", m.port)
		m.StorageMiner, _, err = client.NewStorageMinerRPCV0(ctx, url, http.Header{"Authorization": {"Bearer " + m.token}})
		check(err)
		_, err = m.Session(ctx)
		return err == nil
	})
}

// workers are the sessions of Sluice that the miner would send work to.
func (m *miner) workers() []string {
	var sessions []string
	for session, worker := range must(m.WorkerStats(ctx)) {
		if worker.Enabled && worker.Info.IgnoreResources {
			sessions = append(sessions, session.String())
		}
	}
	return sessions
}

func newSluice(launcher, parameters string, m *miner, flags ...string) *process {
	return &process{
		log: sluiceLog,
		command: append([]string{
			launcher, "serve", "--params", parameters, "--allow-test-params", "--data-dir", must(filepath.Abs("sluice")),
			"--backend", "cpu", "--lotus-listen", fmt.Sprintf("127.0.0.1:%d", freePort()),
		}, flags...),
		env: []string{fmt.Sprintf("MINER_API_INFO=%s:/ip4/127.0.0.1/tcp/%d/http", m.token, m.port)},
	}
}

func freePort() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
