package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"sync"

	"github.com/filecoin-project/go-jsonrpc"
	"github.com/filecoin-project/go-jsonrpc/auth"
	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/go-state-types/proof"
	"github.com/filecoin-project/lotus/storage/sealer/sealtasks"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
	"github.com/google/uuid"
	"github.com/ipfs/go-cid"
)

const (
	minerID     = 1000
	workerToken = "minted.for.worker"
	storeID     = "store"
)

// workerAPI has the methods of Lotus's api.Worker that a prover is called on. The package that declares them would bring
// 600 others with it.
type workerAPI struct {
	Version             func(context.Context) (uint32, error)
	Session             func(context.Context) (uuid.UUID, error)
	Info                func(context.Context) (storiface.WorkerInfo, error)
	TaskTypes           func(context.Context) (map[sealtasks.TaskType]struct{}, error)
	Paths               func(context.Context) ([]storiface.StoragePath, error)
	SealPreCommit2      func(context.Context, storiface.SectorRef, storiface.PreCommit1Out) (storiface.CallID, error)
	SealCommit2         func(context.Context, storiface.SectorRef, storiface.Commit1Out) (storiface.CallID, error)
	ProveReplicaUpdate2 func(context.Context, storiface.SectorRef, cid.Cid, cid.Cid, cid.Cid, storiface.ReplicaVanillaProofs) (storiface.CallID, error)
	GenerateWinningPoSt func(context.Context, abi.RegisteredPoStProof, abi.ActorID, []storiface.PostSectorChallenge, abi.PoStRandomness) ([]proof.PoStProof, error)
	GenerateWindowPoSt  func(context.Context, abi.RegisteredPoStProof, abi.ActorID, []storiface.PostSectorChallenge, int, abi.PoStRandomness) (storiface.WindowPoStResult, error)
}

type worker struct {
	workerAPI
	url string
}

func dial(url, token string) *worker {
	w := &worker{url: url}
	must(jsonrpc.NewClient(ctx, url, "Filecoin", &w.workerAPI, http.Header{"Authorization": {"Bearer " + token}}))
	return w
}

type result struct {
	call storiface.CallID
	err  *storiface.CallError
}

type storedSector struct {
	challenge storiface.PostSectorChallenge
	vanilla   []byte
}

// A miner stands in for lotus-miner and for its storage, behind Lotus's own JSON-RPC server.
type miner struct {
	url     string
	session uuid.UUID
	workers map[sealtasks.TaskType]chan *worker
	results chan result
	sectors sync.Map
}

func (m *miner) handler(token string) http.Handler {
	rpc := jsonrpc.NewServer()
	rpc.Register("Filecoin", m)
	routes := http.NewServeMux()
	routes.Handle("POST /rpc/v0", rpc)
	routes.HandleFunc("GET /remote/stat/"+storeID, func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("POST /remote/vanilla/single", m.vanilla)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		require(r.Header.Get("Authorization") == "Bearer "+token, "%s was called without the operator's token", r.URL)
		routes.ServeHTTP(w, r)
	})
}

func (m *miner) vanilla(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Miner     abi.ActorID
		Sector    storiface.PostSectorChallenge
		ProofType abi.RegisteredPoStProof
	}
	check(json.NewDecoder(r.Body).Decode(&asked))
	stored, found := m.sectors.Load(asked.Sector.SectorNumber)
	if !found {
		http.Error(w, "path not found", http.StatusInternalServerError)
		return
	}
	sector := stored.(storedSector)
	require(asked.Miner == minerID && reflect.DeepEqual(asked.Sector, sector.challenge), "storage was asked for %v", asked)
	must(w.Write(sector.vanilla))
}

func (m *miner) Session() uuid.UUID { return m.session }

func (m *miner) Version() map[string]any {
	return map[string]any{"Version": "stand-in", "APIVersion": 0x010500}
}

func (m *miner) ActorAddress() string { return "t01000" }

func (m *miner) ActorSectorSize(string) abi.SectorSize { return 2048 }

func (m *miner) AuthVerify(token string) ([]auth.Permission, error) {
	if token != workerToken {
		return nil, errors.New("JWT Verification failed")
	}
	return []auth.Permission{"admin"}, nil
}

// WorkerConnect asks what Lotus asks, in its order, and picks the scheduler as Lotus does.
func (m *miner) WorkerConnect(url string) error {
	w := dial(url, workerToken)
	version, err := w.Version(ctx)
	if err != nil {
		return err
	}
	require(version>>8 == 0x0107, "the worker's API is %x", version)
	require(must(w.Session(ctx)) != uuid.Nil, "the worker is closed")
	info := must(w.Info(ctx))
	require(info.IgnoreResources && info.Resources.CPUs > 0 && info.Resources.MemPhysical > 0, "its info is %v", info)
	tasks := must(w.TaskTypes(ctx))
	scheduler := sealtasks.TTCommit2
	for _, post := range []sealtasks.TaskType{sealtasks.TTGenerateWinningPoSt, sealtasks.TTGenerateWindowPoSt} {
		if _, offered := tasks[post]; offered {
			scheduler = post
		}
	}
	m.workers[scheduler] <- w
	return nil
}

func (m *miner) WorkerJobs() map[uuid.UUID][]storiface.WorkerJob { return nil }

func (m *miner) ReturnSealCommit2(call storiface.CallID, _ storiface.Proof, err *storiface.CallError) error {
	m.results <- result{call, err}
	return nil
}

func (m *miner) ReturnProveReplicaUpdate2(call storiface.CallID, _ storiface.ReplicaUpdateProof, err *storiface.CallError) error {
	m.results <- result{call, err}
	return nil
}

func (m *miner) StorageLocal() map[storiface.ID]string { return nil }

func (m *miner) StorageList() map[storiface.ID][]storiface.Decl {
	return map[storiface.ID][]storiface.Decl{storeID: nil}
}

func (m *miner) StorageInfo(id storiface.ID) storiface.StorageInfo {
	return storiface.StorageInfo{ID: id, URLs: []string{m.url + "/remote"}, CanStore: true}
}

func (m *miner) StorageFindSector(_ abi.SectorID, files storiface.SectorFileType, _ abi.SectorSize, _ bool) []storiface.SectorStorageInfo {
	require(files == storiface.FTSealed|storiface.FTCache, "the worker looked for files of type %d", files)
	return []storiface.SectorStorageInfo{{ID: storeID, BaseURLs: []string{m.url + "/remote"}}}
}
