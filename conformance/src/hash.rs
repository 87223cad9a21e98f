//! bellpepper's `TestConstraintSystem::hash`, computed as a stream.
//!
//! It is BLAKE2s-256 over the three counts, then each side of each row as a count of terms and
//! the terms (`I` or `A`, index, coefficient). Numbers are big-endian, of 8 or 32 bytes.

use anyhow::{ensure, Result};
use bellpepper_core::{test_cs::TestConstraintSystem, Circuit};
use blstrs::Scalar as Fr;
use serde::Serialize;

use crate::kinds;
use crate::registry::{by_shape, CircuitId, Shape};
use crate::request::Request;
use crate::stream::{self, Counts, Row, Sink};

const BUFFER_BYTES: usize = 1 << 14;

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    counts: Counts,
    hash: String,
}

/// Hashes a circuit. The counts come first in the hash, so they take a pass of their own unless
/// they are `expected`; either way the hashing pass must arrive at the same ones.
pub fn streamed(id: CircuitId, expected: Option<Counts>) -> Result<Summary> {
    let counts = match expected {
        Some(counts) => counts,
        None => stream::run(id, &mut CountOnly)?,
    };
    let mut hasher = RowHasher::default();
    for count in [counts.inputs, counts.aux, counts.constraints] {
        hasher.buffer.extend((count as u64).to_be_bytes());
    }
    let found = stream::run(id, &mut hasher)?;
    ensure!(found == counts, "{id} has {found:?}, not {counts:?}");
    let hash = hasher.finish();
    Ok(Summary { counts, hash })
}

/// What bellpepper's own function says of a request's first partition. It needs a witness, and
/// keeps every row and name in memory.
pub fn reference(request: &Request) -> Result<Summary> {
    fn shaped<Tree: Shape>(request: &Request, cs: &mut TestConstraintSystem<Fr>) -> Result<()> {
        let circuit = kinds::open::<Tree>(request)?.partitions.swap_remove(0);
        Ok(circuit.synthesize(cs)?)
    }
    let mut cs = TestConstraintSystem::new();
    by_shape!(request.circuit()?, shaped(request, &mut cs))?;
    ensure!(cs.is_satisfied(), "the witness fails a constraint");
    let counts = Counts {
        inputs: cs.num_inputs(),
        aux: cs.scalar_aux().len(),
        constraints: cs.num_constraints(),
    };
    let hash = cs.hash();
    Ok(Summary { counts, hash })
}

struct CountOnly;

impl Sink for CountOnly {
    fn wants_row(&self, _: usize) -> bool {
        false
    }

    fn row(&mut self, _: Counts, _: &[String], _: &Row) {}
}

#[derive(Default)]
pub struct RowHasher {
    state: blake2s_simd::State,
    buffer: Vec<u8>,
}

impl RowHasher {
    pub fn finish(mut self) -> String {
        let digest = self.state.update(&self.buffer).finalize();
        digest.to_hex().to_string()
    }
}

impl Sink for RowHasher {
    fn wants_row(&self, _: usize) -> bool {
        true
    }

    fn row(&mut self, _: Counts, _: &[String], row: &Row) {
        for side in row {
            let count = stream::terms(side).count() as u64;
            self.buffer.extend_from_slice(&count.to_be_bytes());
            for (tag, index, coefficient) in stream::terms(side) {
                self.buffer.push(tag);
                self.buffer.extend_from_slice(&(index as u64).to_be_bytes());
                self.buffer.extend_from_slice(&coefficient.to_bytes_be());
            }
        }
        if self.buffer.len() >= BUFFER_BYTES {
            self.state.update(&self.buffer);
            self.buffer.clear();
        }
    }
}
