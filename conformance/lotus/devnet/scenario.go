//go:build 2k

package main

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/filecoin-project/go-address"
	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/go-state-types/builtin"
	minertypes "github.com/filecoin-project/go-state-types/builtin/v13/miner"
	"github.com/filecoin-project/go-state-types/exitcode"
	"github.com/filecoin-project/lotus/api"
	"github.com/filecoin-project/lotus/build"
	"github.com/filecoin-project/lotus/chain/actors"
	"github.com/filecoin-project/lotus/chain/types"
	"github.com/filecoin-project/lotus/cmd/lotus-seed/seed"
	"github.com/filecoin-project/lotus/genesis"
	"github.com/filecoin-project/lotus/node/impl"
	pipeline "github.com/filecoin-project/lotus/storage/pipeline"
	"github.com/filecoin-project/lotus/storage/pipeline/piece"
	"github.com/filecoin-project/lotus/storage/sealer/sealtasks"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
)

const (
	minerID = 1000
	// Genesis has sectors 0 and 1, which fill one partition.
	genesisSectors = 2
	damagedSector  = 1
	sectorSize     = abi.PaddedPieceSize(2048)
)

var latest = types.EmptyTSK

type devnet struct {
	actor  address.Address
	owner  address.Address
	chain  *chain
	miner  *miner
	sluice *process
}

func run(launcher, parameters string) {
	d, miner, key := preseal(parameters, genesisSectors)
	d.chain = startChain(miner, key, longAgo())
	d.miner = newMiner(d.actor, genesisSectors-1, d.chain.url)
	d.miner.start()
	d.sluice = newSluice(launcher, parameters, d.miner,
		"--http", "off", "--listen", "127.0.0.1:0", "--lotus-tasks", "c2,pr2,wpost,winning")

	d.doctor()
	d.sluice.start()
	d.awaitWorkers(nil)
	d.mineABlock()
	sector := d.sealThroughCrashes()
	d.proveAndDispute(sector)
	d.update(sector)
	d.stop()
}

// preseal makes the miner of a chain's genesis, and its key.
func preseal(parameters string, sectors int) (*devnet, *genesis.Miner, *types.KeyInfo) {
	runtime.LockOSThread() // Children are killed when the thread that started them ends.
	require(!build.InsecurePoStValidation, "this build fakes WinningPoSt")
	copyKeys(parameters)
	actor := must(address.NewIDAddress(minerID))
	sealType := abi.RegisteredSealProof_StackedDrg2KiBV1_1
	miner, key, err := seed.PreSeal(actor, sealType, 0, sectors, presealed, []byte("sluice"), nil, false)
	check(err)
	return &devnet{actor: actor, owner: miner.Owner}, miner, key
}

// copyKeys gives Lotus the verifying keys alone, so it can prove nothing.
func copyKeys(parameters string) {
	keys := must(filepath.Abs("keys"))
	check(os.Mkdir(keys, 0o755))
	for _, key := range must(filepath.Glob(filepath.Join(parameters, "*.vk"))) {
		check(os.WriteFile(filepath.Join(keys, filepath.Base(key)), must(os.ReadFile(key)), 0o644))
	}
	check(os.Setenv("FIL_PROOFS_PARAMETER_CACHE", keys))
	check(os.Setenv("FIL_PROOFS_PARENT_CACHE", must(filepath.Abs("parents"))))
}

// withSettings runs a command with the flags and the environment of "serve", and gives all that it says.
func (d *devnet) withSettings(arguments ...string) []byte {
	command := exec.Command(d.sluice.command[0], append(arguments, d.sluice.command[2:]...)...)
	command.Env = append(os.Environ(), d.sluice.env...)
	report, _ := command.CombinedOutput() // Doctor has more to say about test parameters.
	return report
}

func (d *devnet) doctor() {
	report := d.withSettings("doctor", "--roles", "gateway")
	passed := regexp.MustCompile(`(?m)^OK +lotus `).FindAll(report, -1)
	require(len(passed) == 6 && !regexp.MustCompile(`(?m)^(WARN|FAIL) +lotus `).Match(report), "doctor said:\n%s", report)
	require(len(d.miner.workers()) == 0, "doctor left a worker behind")
	saw("doctor pass the token, the API, the sector size, the way back and both storage paths")
}

// awaitWorkers waits until Sluice has joined all three schedulers, under none of its old sessions.
func (d *devnet) awaitWorkers(old []string) {
	await("three workers", func() bool {
		now := d.miner.workers()
		return len(now) == 3 && !slices.ContainsFunc(now, func(one string) bool { return slices.Contains(old, one) })
	})
}

func (d *devnet) mineABlock() {
	d.chain.mineFrom(0)
	first := d.chain.head().Blocks()[0]
	d.chain.mineFrom(0)
	second := d.chain.head().Blocks()[0]

	// The same block, signed afresh, passes with its own proof and fails with another epoch's.
	validate := func(proofOf *types.BlockHeader) error {
		block := must(d.chain.MinerCreateBlock(ctx, &api.BlockTemplate{
			Miner: d.actor, Parents: types.NewTipSetKey(second.Parents...), Epoch: second.Height, Timestamp: second.Timestamp,
			Ticket: second.Ticket, Eproof: second.ElectionProof, BeaconValues: second.BeaconEntries,
			WinningPoStProof: proofOf.WinPoStProof,
		}))
		syncer := d.chain.FullNode.(*impl.FullNodeAPI).SyncAPI.Syncer
		return syncer.ValidateBlock(ctx, &types.FullBlock{Header: block.Header}, false)
	}
	check(validate(second))
	err := validate(first)
	require(err != nil && strings.Contains(err.Error(), "winning post was invalid"), "a wrong proof gave: %v", err)
	saw("block %d accepted with Sluice's WinningPoSt, and refused with another epoch's", second.Height)
}

func (d *devnet) sealThroughCrashes() abi.SectorNumber {
	sector := must(d.miner.PledgeSector(ctx)).Number
	d.chain.awaitMessage()
	d.mineUntilState(sector, pipeline.Committing)
	await("Sluice to take the C2", d.isProving)

	old := d.miner.workers()
	_ = d.sluice.end(syscall.SIGKILL)
	d.sluice.start()
	d.awaitWorkers(old)
	require(d.isProving(), "the C2 ended before the miner could be killed")
	_ = d.miner.end(syscall.SIGKILL)
	d.miner.start()
	d.awaitWorkers(nil)

	await("the C2", func() bool { return d.state(sector) != pipeline.Committing })
	d.chain.awaitMessage()
	d.mineUntilState(sector, pipeline.Proving)
	require(must(d.chain.StateSectorGetInfo(ctx, d.actor, sector, latest)) != nil, "the chain lacks the sector")
	jobs := regexp.MustCompile(`\(PoRep for miner.*`).FindAllString(string(must(os.ReadFile(sluiceLog))), -1)
	require(len(jobs) == 1 && strings.Contains(jobs[0], "COMPLETED"), "Sluice's PoRep jobs were %q", jobs)
	saw("sector %d committed by one C2 that never failed, through kill -9 of Sluice and then of the miner", sector)
	return sector
}

// isProving says whether Sluice has acknowledged a C2 and has yet to answer it.
func (d *devnet) isProving() bool {
	for _, jobs := range must(d.miner.WorkerJobs(ctx)) {
		for _, job := range jobs {
			if job.Task == sealtasks.TTCommit2 && job.RunWait == storiface.RWRunning && job.ID != storiface.UndefCall {
				return true
			}
		}
	}
	return false
}

func (d *devnet) proveAndDispute(sector abi.SectorNumber) {
	d.chain.damaged.Store(abi.SectorNumber(damagedSector), true)
	file := filepath.Join(presealed, "sealed", storiface.SectorName(abi.SectorID{Miner: minerID, Number: damagedSector}))
	check(os.WriteFile(file, make([]byte, sectorSize), 0o644))

	deadlines := slices.Compact([]uint64{d.deadlineOf(damagedSector), d.deadlineOf(sector)})
	slices.SortFunc(deadlines, func(a, b uint64) int { return int(d.nextOpening(a) - d.nextOpening(b)) })
	var openings []abi.ChainEpoch
	for _, deadline := range deadlines {
		openings = append(openings, d.nextOpening(deadline))
	}
	for i, deadline := range deadlines {
		open := openings[i]
		// The first block runs the empty epochs' cron, the second shows the miner its deadline, and both are late enough to submit.
		d.chain.mineFrom(open + stride)
		d.chain.mineFrom(0)
		d.chain.awaitMessage()
		d.chain.mineUntil("a WindowPoSt", func() bool {
			require(d.chain.head().Height() < open+minertypes.WPoStChallengeWindow, "deadline %d was missed", deadline)
			return len(numbers(must(d.chain.StateMinerDeadlines(ctx, d.actor, latest))[deadline].PostSubmissions)) > 0
		})
	}
	d.chain.mineFrom(slices.Max(openings) + minertypes.WPoStChallengeWindow)
	d.chain.mineFrom(0)
	for _, deadline := range deadlines {
		d.dispute(deadline)
	}

	var active []abi.SectorNumber
	for _, info := range must(d.chain.StateMinerActiveSectors(ctx, d.actor, latest)) {
		active = append(active, info.SectorNumber)
	}
	slices.Sort(active)
	faults := numbers(must(d.chain.StateMinerFaults(ctx, d.actor, latest)))
	require(slices.Equal(active, []abi.SectorNumber{0, sector}), "the active sectors are %v", active)
	require(slices.Equal(faults, []uint64{damagedSector}), "the faulty sectors are %v", faults)
	require(bytes.Contains(must(os.ReadFile(sluiceLog)), []byte("skips these sectors: [1]")), "Sluice skipped nothing")
	saw("sectors %v active, and only the damaged %v faulty", active, faults)
}

func (d *devnet) deadlineOf(sector abi.SectorNumber) uint64 {
	return must(d.chain.StateSectorPartition(ctx, d.actor, sector, latest)).Deadline
}

// nextOpening is the next time that a deadline opens whose challenge has yet to be drawn.
func (d *devnet) nextOpening(deadline uint64) abi.ChainEpoch {
	now := must(d.chain.StateMinerProvingDeadline(ctx, d.actor, latest))
	open := now.PeriodStart + abi.ChainEpoch(deadline)*now.WPoStChallengeWindow
	for open-now.WPoStChallengeLookback <= now.CurrentEpoch {
		open += now.WPoStProvingPeriod
	}
	return open
}

// dispute makes the chain verify a WindowPoSt, which it took on trust.
func (d *devnet) dispute(deadline uint64) {
	params, failure := actors.SerializeParams(&minertypes.DisputeWindowedPoStParams{Deadline: deadline})
	check(failure)
	message := must(d.chain.MpoolPushMessage(ctx, &types.Message{
		From: d.owner, To: d.actor, Method: builtin.MethodsMiner.DisputeWindowedPoSt, Params: params,
		Value: types.NewInt(0), GasLimit: 1_000_000_000,
	}, nil))
	var found *api.MsgLookup
	d.chain.mineUntil("the dispute", func() bool {
		found = must(d.chain.StateSearchMsg(ctx, latest, message.Cid(), api.LookbackNoLimit, true))
		return found != nil
	})
	reason := must(d.chain.StateReplay(ctx, latest, found.Message)).Error
	require(found.Receipt.ExitCode == exitcode.ErrIllegalArgument && strings.Contains(reason, "failed to dispute valid post"),
		"the dispute ended with %v: %s", found.Receipt.ExitCode, reason)
	saw("the WindowPoSt of deadline %d land, and its dispute at epoch %d fail as that of a valid proof", deadline, found.Height)
}

func (d *devnet) update(sector abi.SectorNumber) {
	before := must(d.chain.StateSectorGetInfo(ctx, d.actor, sector, latest))
	check(d.miner.SectorMarkForUpgrade(ctx, sector, true))
	d.mineUntilState(sector, pipeline.Available)
	data := make([]byte, sectorSize.Unpadded())
	must(rand.Read(data))
	info := must(d.miner.ComputeDataCid(ctx, sectorSize.Unpadded(), bytes.NewReader(data)))
	now := d.chain.head().Height()
	placed := must(d.miner.SectorAddPieceToAny(ctx, sectorSize.Unpadded(), bytes.NewReader(data), piece.PieceDealInfo{
		DealSchedule:            piece.DealSchedule{StartEpoch: now + 2*builtin.EpochsInDay, EndEpoch: before.Expiration - 1},
		PieceActivationManifest: &minertypes.PieceActivationManifest{CID: info.PieceCID, Size: info.Size},
	}))
	require(placed.Sector == sector, "the piece went to sector %d", placed.Sector)
	await("the PR2", func() bool { return d.state(sector) == pipeline.ReplicaUpdateWait })
	d.mineUntilState(sector, pipeline.UpdateActivating)

	after := must(d.chain.StateSectorGetInfo(ctx, d.actor, sector, latest))
	require(after.SealedCID != before.SealedCID && *after.SectorKeyCID == before.SealedCID, "the chain has no update")
	saw("the SnapDeals update of sector %d land", sector)

	posts := must(d.miner.ComputeWindowPoSt(ctx, d.deadlineOf(sector), latest))
	require(len(posts) == 1 && len(numbers(posts[0].Partitions[0].Skipped)) == 0, "the dry run gave %v", posts)
	saw("the miner verify a WindowPoSt of the updated sector")
}

func (d *devnet) stop() {
	check(d.sluice.end(syscall.SIGTERM))
	require(len(d.miner.workers()) == 0, "Sluice exited while the miner would still send it work")
	requireNoToken(d.miner.token)
	saw("Sluice leave the miner on SIGTERM, with no token in its log or its data")
}

func requireNoToken(token string) {
	for _, root := range []string{"sluice", sluiceLog} {
		check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			// All of Lotus's tokens begin with the same header.
			header, _, _ := strings.Cut(token, ".")
			require(!entry.Type().IsRegular() || !bytes.Contains(must(os.ReadFile(path)), []byte(header)), "a token is in %s", path)
			return err
		}))
	}
}

// state fails the run if the sector has ever been in a state of failure.
func (d *devnet) state(sector abi.SectorNumber) pipeline.SectorState {
	status := must(d.miner.SectorsStatus(ctx, sector, false))
	for _, entry := range status.Log {
		require(!strings.Contains(entry.Kind, "Failed"), "sector %d: %s: %s %s", sector, entry.Kind, entry.Message, entry.Trace)
	}
	return pipeline.SectorState(status.State)
}

func (d *devnet) mineUntilState(sector abi.SectorNumber, wanted pipeline.SectorState) {
	d.chain.mineUntil("state "+string(wanted), func() bool { return d.state(sector) == wanted })
}
