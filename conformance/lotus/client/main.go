// Client drives Sluice's worker with Lotus's own JSON-RPC client and types, which need no Rust. It stands in for the miner.
//
//	client HOST:PORT TOKEN REQUESTS OUT
//
// It waits for a gateway that can prove the two PoSts at 2 KiB and has no parameters for sealing, and writes each proof to
// OUT under the name of its folder in REQUESTS.
package main

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	commcid "github.com/filecoin-project/go-fil-commcid"
	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/lotus/storage/sealer/sealtasks"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
	"github.com/google/uuid"
)

const sealType = abi.RegisteredSealProof_StackedDrg2KiBV1_1

var ctx = context.Background()

func main() {
	require(len(os.Args) == 5, "usage: client HOST:PORT TOKEN REQUESTS OUT")
	address, token, requests, out := os.Args[1], os.Args[2], os.Args[3], os.Args[4]
	m := &miner{url: "http://" + address, session: uuid.New(), results: make(chan result, 1)}
	m.workers = map[sealtasks.TaskType]chan *worker{}
	for _, task := range []sealtasks.TaskType{sealtasks.TTCommit2, sealtasks.TTGenerateWindowPoSt, sealtasks.TTGenerateWinningPoSt} {
		m.workers[task] = make(chan *worker, 10)
	}
	listener := must(net.Listen("tcp", address))
	go func() { check(http.Serve(listener, m.handler(token))) }()

	load := func(name string) request { return request(filepath.Join(requests, name)) }
	save := func(name string, proof []byte) { check(os.WriteFile(filepath.Join(out, name), proof, 0o644)) }
	window := <-m.workers[sealtasks.TTGenerateWindowPoSt]
	for _, name := range []string{"wpost-2k-v1_2-second", "wpost-2k-v1-short"} {
		save(name, m.windowPoSt(window, load(name)))
	}
	save("winning-2k", m.winningPoSt(<-m.workers[sealtasks.TTGenerateWinningPoSt], load("winning-2k")))
	m.skip(window, load("wpost-2k-v1_2"))

	require(len(m.workers[sealtasks.TTCommit2]) == 0, "a gateway that cannot seal offered to")
	sealing := strings.Replace(window.url, "/wpost/", "/sealing/", 1)
	m.refusals(sealing)
	m.seal(dial(sealing, workerToken), load("porep-2k-v1_1"), load("snap-2k"))
	fmt.Println("done")
	must(os.Stdin.Read(make([]byte, 1))) // It goes on serving until it is ended, or its parent is.
}

func (m *miner) windowPoSt(w *worker, r request) []byte {
	answer := must(w.GenerateWindowPoSt(ctx, r.postType(), minerID, m.store(r), r.number("--partition"), r.bytes("--randomness")))
	require(len(answer.Skipped) == 0 && answer.PoStProofs.PoStProof == r.postType(), "the WindowPoSt is %v", answer)
	return answer.PoStProofs.ProofBytes
}

func (m *miner) winningPoSt(w *worker, r request) []byte {
	proofs := must(w.GenerateWinningPoSt(ctx, r.postType(), minerID, m.store(r), r.bytes("--randomness")))
	require(len(proofs) == 1 && proofs[0].PoStProof == r.postType(), "the WinningPoSt is %v", proofs)
	return proofs[0].ProofBytes
}

func (m *miner) skip(w *worker, r request) {
	sectors := m.store(r)
	lost := abi.SectorID{Miner: minerID, Number: sectors[1].SectorNumber}
	m.sectors.Delete(lost.Number)
	answer := must(w.GenerateWindowPoSt(ctx, r.postType(), minerID, sectors, 0, r.bytes("--randomness")))
	require(slices.Equal(answer.Skipped, []abi.SectorID{lost}), "it skipped %v", answer.Skipped)
}

func (m *miner) refusals(url string) {
	_, err := dial(url, "another.miners.token").Version(ctx)
	requireError(err, "401")
	w := dial(url, workerToken)
	_, err = w.SealPreCommit2(ctx, storiface.SectorRef{}, nil)
	requireError(err, "no method 'SealPreCommit2'")
	_, err = w.Session(ctx)
	requireError(err, "porep-2k cannot be proved")
	require(len(must(w.TaskTypes(ctx))) == 0 && len(must(w.Paths(ctx))) == 0, "it offers what it cannot prove")
	limits := must(w.Info(ctx)).Resources.ResourceSpec(abi.RegisteredSealProof_StackedDrg32GiBV1_1, sealtasks.TTCommit2)
	require(limits.MaxConcurrent > 1 && limits.MinMemory == 0, "a C2's limits are %v", limits)
}

// seal sends sound requests, which are acknowledged and then fail for want of a key.
func (m *miner) seal(w *worker, porep, snap request) {
	sector := storiface.SectorRef{ID: abi.SectorID{Miner: minerID, Number: 1}, ProofType: sealType}
	await := func(call storiface.CallID, key string) {
		got := <-m.results
		require(got.call == call && call.Sector == sector.ID && got.err != nil, "call %v was answered with %v", call, got)
		requireError(got.err, key)
	}
	var c1 struct{ Phase1Out storiface.Commit1Out }
	porep.read("c1.json", &c1)
	await(must(w.SealCommit2(ctx, sector, c1.Phase1Out)), "stacked-proof-of-replication")

	var vanilla storiface.ReplicaVanillaProofs
	snap.read("vanilla.json", &vanilla)
	key := must(commcid.ReplicaCommitmentV1ToCID(snap.bytes("--comm-r-old")))
	sealed := must(commcid.ReplicaCommitmentV1ToCID(snap.bytes("--comm-r-new")))
	unsealed := must(commcid.DataCommitmentV1ToCID(snap.bytes("--comm-d-new")))
	await(must(w.ProveReplicaUpdate2(ctx, sector, key, sealed, unsealed, vanilla)), "empty-sector-update")
}

// store puts a request's sectors in storage. A vanilla proof begins with its sector's number and comm_r.
func (m *miner) store(r request) []storiface.PostSectorChallenge {
	var proofs [][]byte
	r.read("vanilla.json", &proofs)
	var sectors []storiface.PostSectorChallenge
	for _, vanilla := range proofs {
		challenge := storiface.PostSectorChallenge{
			SealProof:    sealType,
			SectorNumber: abi.SectorNumber(binary.LittleEndian.Uint64(vanilla)),
			SealedCID:    must(commcid.ReplicaCommitmentV1ToCID(vanilla[8:40])),
			Challenge:    []uint64{3, 1, 4}, // The worker only passes these on.
		}
		m.sectors.Store(challenge.SectorNumber, storedSector{challenge, vanilla})
		sectors = append(sectors, challenge)
	}
	return sectors
}

// A request is one of the folders that the official crates wrote.
type request string

func (r request) read(file string, into any) {
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(string(r), file))), into))
}

func (r request) flag(name string) string {
	flags := strings.Fields(string(must(os.ReadFile(filepath.Join(string(r), "flags")))))
	return flags[slices.Index(flags, name)+1]
}

func (r request) number(flag string) int { return must(strconv.Atoi(r.flag(flag))) }

func (r request) bytes(flag string) []byte { return must(hex.DecodeString(r.flag(flag))) }

func (r request) postType() abi.RegisteredPoStProof {
	return abi.RegisteredPoStProof(r.number("--registered-proof"))
}

// require ends the process, since a server would recover from a panic.
func require(holds bool, format string, values ...any) {
	if !holds {
		log.Fatalf(format, values...)
	}
}

func requireError(err error, part string) {
	require(err != nil && strings.Contains(err.Error(), part), "expected an error with %q, and got: %v", part, err)
}

func check(err error) { require(err == nil, "%v", err) }

func must[T any](value T, err error) T {
	check(err)
	return value
}
