//! The public side of a proof: all that a verifier needs besides the key.

use std::path::Path;

use anyhow::{ensure, Result};
use serde::{Deserialize, Serialize};

use crate::bytes::{self, Bytes32};
use crate::kinds::{porep, post, snap};
use crate::registry::{by_shape, CircuitId, Kind, Shape};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Statement {
    version: u32,
    #[serde(flatten)]
    claim: Claim,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Claim {
    Porep(porep::Claim),
    Snap(snap::Claim),
    Wpost(post::Claim),
    Winning(post::Claim),
}

impl From<Claim> for Statement {
    fn from(claim: Claim) -> Self {
        let version = VERSION;
        Self { version, claim }
    }
}

impl Statement {
    pub fn read(path: &Path) -> Result<Self> {
        let statement: Self = bytes::read_json(path)?;
        let version = statement.version;
        ensure!(version == VERSION, "unknown statement version {version}");
        Ok(statement)
    }

    pub fn circuit(&self) -> CircuitId {
        match &self.claim {
            Claim::Porep(claim) => CircuitId::of(Kind::Porep, claim.registered_proof),
            Claim::Snap(claim) => CircuitId::of(Kind::Snap, claim.registered_proof),
            Claim::Wpost(claim) => CircuitId::of(Kind::Wpost, claim.registered_proof),
            Claim::Winning(claim) => CircuitId::of(Kind::Winning, claim.registered_proof),
        }
    }

    /// The public inputs of each partition, without the leading constant one.
    pub fn public_inputs(&self) -> Result<Vec<Vec<Bytes32>>> {
        fn shaped<Tree: Shape>(claim: &Claim) -> Result<Vec<Vec<blstrs::Scalar>>> {
            match claim {
                Claim::Porep(claim) => claim.public_inputs(),
                Claim::Snap(claim) => claim.public_inputs::<Tree>(),
                Claim::Wpost(claim) | Claim::Winning(claim) => claim.public_inputs::<Tree>(),
            }
        }
        Ok(by_shape!(self.circuit(), shaped(&self.claim))?
            .into_iter()
            .map(|partition| partition.into_iter().map(Bytes32::from).collect())
            .collect())
    }

    /// Asks the official verifier, which takes its key from the parameter cache.
    pub fn verify(&self, proof: &[u8]) -> Result<bool> {
        fn window<Tree: Shape>(claim: &post::Claim, proof: &[u8]) -> Result<bool> {
            claim.verify_window::<Tree>(proof)
        }
        match &self.claim {
            Claim::Porep(claim) => claim.verify(proof),
            Claim::Snap(claim) => claim.verify(proof),
            Claim::Wpost(claim) => by_shape!(self.circuit(), window(claim, proof)),
            Claim::Winning(claim) => claim.verify_winning(proof),
        }
    }
}
