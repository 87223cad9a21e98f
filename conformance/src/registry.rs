//! Names of circuits and numbers of registered proofs.

use std::{fmt, str::FromStr};

use anyhow::{anyhow, Context, Result};
use clap::ValueEnum;
use filecoin_proofs::{DefaultTreeHasher, MerkleTreeTrait};
use serde::de::DeserializeOwned;

/// The size names, in the order that every range of registered proofs follows.
const SIZES: [&str; 5] = ["2k", "8m", "512m", "32g", "64g"];

/// The shape of a sector's Poseidon trees, which the official crates take as a type.
pub trait Shape: MerkleTreeTrait<Hasher = DefaultTreeHasher> + 'static {}

impl<T: MerkleTreeTrait<Hasher = DefaultTreeHasher> + 'static> Shape for T {}

/// Calls a function that is generic over [`Shape`] with the shape of a [`CircuitId`].
macro_rules! by_shape {
    ($id:expr, $function:ident($($argument:expr),*)) => {
        match $id.size_index() {
            3 => $function::<filecoin_proofs::SectorShape32GiB>($($argument),*),
            4 => $function::<filecoin_proofs::SectorShape64GiB>($($argument),*),
            _ => $function::<filecoin_proofs::SectorShapeBase>($($argument),*),
        }
    };
}
pub(crate) use by_shape;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Porep,
    Snap,
    Wpost,
    Winning,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// One of the twenty circuits, written like `porep-2k`.
#[derive(Clone, Copy)]
pub struct CircuitId {
    pub kind: Kind,
    size_index: u32,
}

impl CircuitId {
    /// The circuit that a registered proof number of this kind uses.
    pub fn of(kind: Kind, registered_proof: u32) -> Self {
        let size_index = registered_proof % SIZES.len() as u32;
        Self { kind, size_index }
    }

    pub fn size_index(self) -> u32 {
        self.size_index
    }

    /// The lowest registered proof number that uses this circuit.
    pub fn first_registered_proof(self) -> u32 {
        match self.kind {
            Kind::Wpost => SIZES.len() as u32 + self.size_index,
            _ => self.size_index,
        }
    }
}

impl FromStr for CircuitId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, size) = text.split_once('-').context("expected KIND-SIZE")?;
        let kind = Kind::from_str(kind, true).map_err(|message| anyhow!(message))?;
        let index = SIZES.iter().position(|name| *name == size);
        let index = index.with_context(|| format!("the size must be one of {SIZES:?}"))?;
        Ok(Self::of(kind, index as u32))
    }
}

impl fmt::Display for CircuitId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.kind, SIZES[self.size_index as usize])
    }
}

/// The variant of an official `Registered…Proof` enum with this on-chain number.
///
/// The variants are declared in on-chain order, and bincode stores a variant as its position.
pub fn registered<T: DeserializeOwned>(number: u32) -> Result<T> {
    bincode::deserialize(&number.to_le_bytes())
        .with_context(|| format!("unknown registered proof {number}"))
}

/// The payload of a miner's ID address (unsigned LEB128), padded with zeros.
pub fn prover_id(miner_id: u64) -> [u8; 32] {
    let mut id = [0; 32];
    let mut rest = miner_id;
    for byte in &mut id {
        *byte = (rest & 0x7f) as u8;
        rest >>= 7;
        if rest == 0 {
            break;
        }
        *byte |= 0x80;
    }
    id
}
