//! Digests of the four Poseidon instances that the circuits use.

use blstrs::Scalar as Fr;
use ff::Field;
use filecoin_hashers::{POSEIDON_CONSTANTS_11, POSEIDON_CONSTANTS_2, POSEIDON_CONSTANTS_8};
use neptune::{poseidon::PoseidonConstants, Arity, Poseidon};
use serde::Serialize;
use storage_proofs_update::constants::POSEIDON_CONSTANTS_GEN_RANDOMNESS;

use crate::bytes::{derived_scalar, Bytes32};

#[derive(Serialize)]
pub struct Case {
    tag: &'static str,
    preimage: Vec<Bytes32>,
    digest: Bytes32,
}

pub fn cases() -> Vec<Case> {
    let instances = [
        cases_of("merkle", &POSEIDON_CONSTANTS_2),
        cases_of("merkle", &POSEIDON_CONSTANTS_8),
        cases_of("merkle", &POSEIDON_CONSTANTS_11),
        cases_of("snap", &POSEIDON_CONSTANTS_GEN_RANDOMNESS),
    ];
    instances.into_iter().flatten().collect()
}

fn cases_of<A: Arity<Fr>>(tag: &'static str, constants: &PoseidonConstants<Fr, A>) -> [Case; 4] {
    let patterns: [fn(u64) -> Fr; 4] = [
        |_| Fr::ZERO,
        |i| Fr::from(i + 1),
        |i| -Fr::from(i + 1),
        |i| derived_scalar(&format!("poseidon/{i}")),
    ];
    patterns.map(|pattern| {
        let preimage: Vec<Fr> = (0..A::to_u64()).map(pattern).collect();
        Case {
            tag,
            digest: Poseidon::new_with_preimage(&preimage, constants)
                .hash()
                .into(),
            preimage: preimage.into_iter().map(Bytes32::from).collect(),
        }
    })
}
