//! Public inputs of made-up statements at the sizes that cannot be sealed in a test.

use anyhow::Result;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::bytes::Bytes32;
use crate::kinds::{porep, post, snap};
use crate::statement::{Claim, Statement};

/// Enough to show a PoRep header with its first challenge, or two PoSt sectors.
const LEADING_INPUTS: usize = 22;

/// Needs three bytes as a varint, unlike the usual 1000.
const MINER_ID: u64 = 2_345_678;

#[derive(Serialize)]
pub struct Case {
    statement: Statement,
    partitions: usize,
    inputs_per_partition: usize,
    leading_inputs: Vec<Bytes32>,
    /// Over every input of every partition, in order.
    sha256: Bytes32,
}

pub fn cases() -> Result<Vec<Case>> {
    let mut claims = Vec::new();
    claims.extend([2, 3, 4, 7, 8, 9, 12, 13, 14].map(seal));
    claims.extend([2, 3, 4].map(update));
    claims.extend([3, 4].map(|number| Claim::Winning(spacetime(number, 0, 1))));
    for partition_index in [0, 2] {
        let window = |number| Claim::Wpost(spacetime(number, partition_index, 3));
        claims.extend([8, 9, 13, 14].map(window));
    }
    claims.into_iter().map(|claim| case(claim.into())).collect()
}

fn case(statement: Statement) -> Result<Case> {
    let inputs = statement.public_inputs()?;
    let digest = (inputs.iter().flatten()).fold(Sha256::new(), |sha, i| sha.chain_update(i.0));
    Ok(Case {
        statement,
        partitions: inputs.len(),
        inputs_per_partition: inputs[0].len(),
        leading_inputs: inputs[0].iter().take(LEADING_INPUTS).copied().collect(),
        sha256: Bytes32(digest.finalize().into()),
    })
}

fn value(name: &str, number: impl Into<u64>) -> Bytes32 {
    Bytes32::derived(&format!("statement/{name}/{}", number.into()))
}

fn seal(registered_proof: u32) -> Claim {
    Claim::Porep(porep::Claim {
        registered_proof,
        miner_id: MINER_ID,
        sector_number: 70_000 + u64::from(registered_proof),
        comm_r: value("comm_r", registered_proof),
        comm_d: value("comm_d", registered_proof),
        ticket: value("ticket", registered_proof),
        seed: value("seed", registered_proof),
    })
}

fn update(registered_proof: u32) -> Claim {
    Claim::Snap(snap::Claim {
        registered_proof,
        comm_r_old: value("comm_r_old", registered_proof),
        comm_r_new: value("comm_r_new", registered_proof),
        comm_d_new: value("comm_d_new", registered_proof),
    })
}

fn spacetime(registered_proof: u32, partition_index: usize, sectors: usize) -> post::Claim {
    let sector = |number: u64| post::Sector {
        number,
        comm_r: value("sector", number),
    };
    post::Claim {
        registered_proof,
        miner_id: MINER_ID,
        randomness: value("randomness", registered_proof),
        partition_index,
        sectors: [300, 70_000, 1 << 40]
            .into_iter()
            .take(sectors)
            .map(sector)
            .collect(),
    }
}
