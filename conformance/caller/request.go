package main

import (
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"sluice/conformance/caller/cuzkpb"
)

// sectorSizes follows the order of every range of registered proofs.
var sectorSizes = []uint64{2 << 10, 8 << 20, 512 << 20, 32 << 30, 64 << 30}

// request is a proving request as cuzk-bench's flags name it.
type request struct {
	kind, c1, vanilla                        string
	registeredProof, sector, miner           uint64
	partition                                uint
	randomness, commROld, commRNew, commDNew [32]byte
}

func requestFlags() *request {
	r := &request{}
	flag.StringVar(&r.kind, "type", "", "porep, snap, wpost or winning")
	flag.StringVar(&r.c1, "c1", "", "commit-phase-1 output (porep)")
	flag.StringVar(&r.vanilla, "vanilla", "", "JSON list of base64 vanilla proofs (the other kinds)")
	flag.Uint64Var(&r.registeredProof, "registered-proof", 0, "the on-chain number of the proof type")
	flag.Uint64Var(&r.sector, "sector-num", 1, "the sector number")
	flag.Uint64Var(&r.miner, "miner-id", 1000, "the miner's actor id")
	flag.UintVar(&r.partition, "partition", 0, "the WindowPoSt partition")
	hexFlag(&r.randomness, "randomness")
	hexFlag(&r.commROld, "comm-r-old")
	hexFlag(&r.commRNew, "comm-r-new")
	hexFlag(&r.commDNew, "comm-d-new")
	return r
}

func hexFlag(value *[32]byte, name string) {
	flag.Func(name, "32 bytes in hex", func(text string) error {
		if len(text) != hex.EncodedLen(len(value)) {
			return fmt.Errorf("expected 64 digits, not %d", len(text))
		}
		_, err := hex.Decode(value[:], []byte(text))
		return err
	})
}

// message sets the fields that Curio sets for this kind of proof, and no others.
func (r *request) message() (*cuzkpb.SubmitProofRequest, error) {
	m := &cuzkpb.SubmitProofRequest{
		RegisteredProof: r.registeredProof,
		SectorSize:      sectorSizes[r.registeredProof%uint64(len(sectorSizes))],
		MinerId:         r.miner,
	}
	switch r.kind {
	case "porep":
		m.RequestId = fmt.Sprintf("porep-%d-%d", r.miner, r.sector)
		m.ProofKind, m.Priority = cuzkpb.ProofKind_POREP_SEAL_COMMIT, cuzkpb.Priority_NORMAL
		m.SectorNumber = r.sector
	case "snap":
		m.RequestId = fmt.Sprintf("snap-%d-%d", r.miner, r.sector)
		m.ProofKind, m.Priority = cuzkpb.ProofKind_SNAP_DEALS_UPDATE, cuzkpb.Priority_NORMAL
		m.SectorNumber = r.sector
		m.CommROld, m.CommRNew, m.CommDNew = r.commROld[:], r.commRNew[:], r.commDNew[:]
	case "wpost":
		m.RequestId = fmt.Sprintf("wdpost-%d-%d-%v", r.miner, r.partition, r.randomness[:8])
		m.ProofKind, m.Priority = cuzkpb.ProofKind_WINDOW_POST_PARTITION, cuzkpb.Priority_HIGH
		m.Randomness, m.PartitionIndex = r.randomness[:], uint32(r.partition)
	case "winning":
		m.RequestId = fmt.Sprintf("winpost-%d-%x", r.miner, r.randomness[:8])
		m.ProofKind, m.Priority = cuzkpb.ProofKind_WINNING_POST, cuzkpb.Priority_CRITICAL
		m.Randomness = r.randomness[:]
	default:
		return nil, fmt.Errorf("unknown --type %q", r.kind)
	}
	return m, r.readPayload(m)
}

func (r *request) readPayload(m *cuzkpb.SubmitProofRequest) (err error) {
	if r.kind == "porep" {
		m.VanillaProof, err = os.ReadFile(r.c1)
		return err
	}
	list, err := os.ReadFile(r.vanilla)
	if err != nil {
		return err
	}
	return json.Unmarshal(list, &m.VanillaProofs)
}
