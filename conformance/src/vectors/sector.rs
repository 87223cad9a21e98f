//! Real sectors, sealed and updated by the official crates from derived data.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use anyhow::Result;
use filecoin_proofs_api::{
    post,
    seal::{self, SealCommitPhase1Output, SealPreCommitPhase2Output},
    update, ApiFeature, PaddedBytesAmount, PieceInfo, PrivateReplicaInfo, RegisteredPoStProof,
    RegisteredSealProof, RegisteredUpdateProof, SectorId, UnpaddedBytesAmount,
};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::bytes::Bytes32;
use crate::kinds::snap;
use crate::registry::{prover_id, registered, CircuitId, Kind};

pub const MINER_ID: u64 = 1000;

/// The files of one replica, removed on drop.
struct Replica {
    dir: TempDir,
    pieces: [PieceInfo; 1],
}

impl Replica {
    /// Stages one piece that fills the sector, with bytes derived from `label`.
    fn stage(proof_type: RegisteredSealProof, label: &str) -> Result<Self> {
        let dir = TempDir::new()?;
        let size = UnpaddedBytesAmount::from(PaddedBytesAmount::from(proof_type.sector_size()));
        let data: Vec<u8> = (0u64..)
            .flat_map(|block| Sha256::digest(format!("{label}/{block}")))
            .take(size.into())
            .collect();
        let staged = File::create_new(dir.path().join("staged"))?;
        let (piece, _) = seal::write_and_preprocess(proof_type, &data[..], staged, size)?;
        let replica = Self {
            dir,
            pieces: [piece],
        };
        fs::create_dir(replica.cache())?;
        File::create(replica.sealed())?.set_len(proof_type.sector_size().into())?;
        Ok(replica)
    }

    fn staged(&self) -> PathBuf {
        self.dir.path().join("staged")
    }

    fn sealed(&self) -> PathBuf {
        self.dir.path().join("sealed")
    }

    fn cache(&self) -> PathBuf {
        self.dir.path().join("cache")
    }
}

pub struct Sector {
    pub number: u64,
    replica: Replica,
    ticket: [u8; 32],
    pre_commit: SealPreCommitPhase2Output,
}

impl Sector {
    pub fn seal(registered_proof: u32, number: u64) -> Result<Self> {
        let proof_type = registered(registered_proof)?;
        let replica = Replica::stage(proof_type, &format!("data/{number}"))?;
        let ticket = Sha256::digest(format!("ticket/{number}")).into();
        let labelled = seal::seal_pre_commit_phase1(
            proof_type,
            replica.cache(),
            replica.staged(),
            replica.sealed(),
            prover_id(MINER_ID),
            number.into(),
            ticket,
            &replica.pieces,
        )?;
        let pre_commit = seal::seal_pre_commit_phase2(labelled, replica.cache(), replica.sealed())?;
        Ok(Self {
            number,
            replica,
            ticket,
            pre_commit,
        })
    }

    pub fn commit_phase1(&self) -> Result<SealCommitPhase1Output> {
        let (cache, sealed) = (self.replica.cache(), self.replica.sealed());
        let (prover, id, pieces) = (prover_id(MINER_ID), self.id(), &self.replica.pieces);
        let (ticket, pre_commit) = (self.ticket, self.pre_commit.clone());
        if (pre_commit.registered_proof).feature_enabled(ApiFeature::SyntheticPoRep) {
            let pre_commit = pre_commit.clone();
            seal::generate_synth_proofs(&cache, &sealed, prover, id, ticket, pre_commit, pieces)?;
        }
        let seed = Sha256::digest(format!("seed/{}", self.number)).into();
        seal::seal_commit_phase1(cache, sealed, prover, id, ticket, seed, pre_commit, pieces)
    }

    /// Encodes new data into the sector, and returns the claim with one entry per partition.
    pub fn snap(&self) -> Result<(snap::Claim, Vec<Vec<u8>>)> {
        let seal_type = self.pre_commit.registered_proof;
        let registered_proof = CircuitId::of(Kind::Snap, seal_type as u32).first_registered_proof();
        let proof_type: RegisteredUpdateProof = registered(registered_proof)?;
        let (old, new) = (&self.replica, Replica::stage(seal_type, "update")?);
        let encoded = update::empty_sector_update_encode_into(
            proof_type,
            new.sealed(),
            new.cache(),
            old.sealed(),
            old.cache(),
            new.staged(),
            &new.pieces,
        )?;
        let claim = snap::Claim {
            registered_proof,
            comm_r_old: Bytes32(self.pre_commit.comm_r),
            comm_r_new: Bytes32(encoded.comm_r_new),
            comm_d_new: Bytes32(encoded.comm_d_new),
        };
        let proofs = update::generate_partition_proofs(
            proof_type,
            claim.comm_r_old.0,
            claim.comm_r_new.0,
            claim.comm_d_new.0,
            old.sealed(),
            old.cache(),
            new.sealed(),
            new.cache(),
        )?;
        Ok((claim, proofs.into_iter().map(|proof| proof.0).collect()))
    }

    fn id(&self) -> SectorId {
        self.number.into()
    }
}

/// One vanilla PoSt entry per sector, challenged as one list.
pub fn post_entries(
    registered_proof: u32,
    randomness: Bytes32,
    sectors: &[Sector],
) -> Result<Vec<Vec<u8>>> {
    let proof_type: RegisteredPoStProof = registered(registered_proof)?;
    let ids: Vec<_> = sectors.iter().map(Sector::id).collect();
    let prover = prover_id(MINER_ID);
    let leaves =
        post::generate_fallback_sector_challenges(proof_type, &randomness.0, &ids, prover)?;
    let entry = |sector: &Sector| {
        let (replica, comm_r) = (&sector.replica, sector.pre_commit.comm_r);
        let info = PrivateReplicaInfo::new(proof_type, comm_r, replica.cache(), replica.sealed());
        post::generate_single_vanilla_proof(proof_type, sector.id(), &info, &leaves[&sector.id()])
    };
    sectors.iter().map(entry).collect()
}
