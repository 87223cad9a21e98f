//! A proving request as cuzk-bench's flags name it, and the two file formats behind them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{Engine, BASE64_STANDARD};
use clap::Args;
use filecoin_proofs_api::seal::SealCommitPhase1Output;
use serde::{de::DeserializeOwned, Deserialize, Serialize};

use crate::bytes::{self, Bytes32};
use crate::registry::{CircuitId, Kind};

#[derive(Args)]
pub struct Request {
    #[arg(short = 't', long = "type", ignore_case = true)]
    pub kind: Kind,
    /// Commit-phase-1 output in lotus-bench's Commit2In wrapper (porep)
    #[arg(long)]
    c1: Option<PathBuf>,
    /// JSON list of base64 bincode vanilla proofs (the other kinds)
    #[arg(long)]
    vanilla: Option<PathBuf>,
    /// Ignored for porep, whose input names its own type
    #[arg(long, default_value_t = 0)]
    pub registered_proof: u32,
    #[arg(long, default_value_t = 1)]
    pub sector_num: u64,
    #[arg(long, default_value_t = 1000)]
    pub miner_id: u64,
    #[arg(long, default_value_t = 0)]
    pub partition: usize,
    #[arg(long, default_value_t)]
    pub randomness: Bytes32,
    #[arg(long, default_value_t)]
    pub comm_r_old: Bytes32,
    #[arg(long, default_value_t)]
    pub comm_r_new: Bytes32,
    #[arg(long, default_value_t)]
    pub comm_d_new: Bytes32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Commit2In {
    sector_num: u64,
    phase1_out: String,
    sector_size: u64,
}

impl Request {
    pub fn circuit(&self) -> Result<CircuitId> {
        let number = match self.kind {
            Kind::Porep => self.phase1_output()?.registered_proof as u32,
            _ => self.registered_proof,
        };
        Ok(CircuitId::of(self.kind, number))
    }

    pub fn phase1_output(&self) -> Result<SealCommitPhase1Output> {
        let wrapper: Commit2In = bytes::read_json(self.c1.as_ref().context("--c1 is required")?)?;
        serde_json::from_slice(&BASE64_STANDARD.decode(wrapper.phase1_out)?)
            .context("cannot parse Phase1Out")
    }

    pub fn vanilla_entries<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let path = self.vanilla.as_ref().context("--vanilla is required")?;
        bytes::read_json::<Vec<String>>(path)?
            .iter()
            .map(|entry| Ok(bincode::deserialize(&BASE64_STANDARD.decode(entry)?)?))
            .collect::<Result<_>>()
            .context("cannot parse a vanilla entry")
    }
}

pub fn write_c1(path: &Path, sector_num: u64, output: &SealCommitPhase1Output) -> Result<()> {
    let wrapper = Commit2In {
        sector_num,
        phase1_out: BASE64_STANDARD.encode(serde_json::to_vec(output)?),
        sector_size: output.registered_proof.sector_size().into(),
    };
    bytes::write(path, serde_json::to_vec(&wrapper)?)
}

pub fn write_vanilla(path: &Path, entries: &[Vec<u8>]) -> Result<()> {
    let encoded: Vec<_> = entries.iter().map(|e| BASE64_STANDARD.encode(e)).collect();
    bytes::write(path, serde_json::to_vec(&encoded)?)
}
