//! Times the stock `supraseal-c2` prover on partitions with the sizes and densities of `porep-32g`.
//!
//! It is shown at its best: a, b and c are already computed and pinned, so synthesis is left out.
//! The values satisfy no circuit, so the proofs are not valid.

mod parameters;
mod partition;

use std::{env, os::fd::AsRawFd, path::PathBuf, time::Instant};

use anyhow::{anyhow, Result};
use blst::{blst_p1_affine, blst_p2_affine};
use supraseal_c2::{generate_groth16_proofs, SRS};

use partition::Partition;

const PARTITIONS: usize = 10;

#[repr(C)]
#[derive(Clone, Default)]
struct Proof(blst_p1_affine, blst_p2_affine, blst_p1_affine);

/// The one argument, if given, is a `porep-32g` parameter file to use in place of synthetic points.
fn main() -> Result<()> {
    let start = Instant::now();
    // First, so that a machine without a card fails before it has filled its memory.
    let partition = Partition::synthetic()?;
    let srs = match env::args_os().nth(1) {
        Some(file) => load(file.into())?,
        None => {
            let file = parameters::synthetic()?;
            load(format!("/proc/self/fd/{}", file.as_raw_fd()).into())?
        }
    };
    // The parameters are read in the background, and the first proof waits for them.
    prove(&partition, 1, &srs);
    let ready = start.elapsed().as_secs_f64();
    println!("loading and a first partition: {ready:.1} s");

    for batch in [1, 1, PARTITIONS] {
        let seconds = prove(&partition, batch, &srs) / batch as f64;
        println!("{batch} in one call: {seconds:.2} s a partition");
    }
    Ok(())
}

fn load(file: PathBuf) -> Result<SRS> {
    SRS::try_new(file, false).map_err(|error| anyhow!("cannot load: {}", String::from(error)))
}

/// The seconds that one call takes over so many partitions.
fn prove(partition: &Partition, batch: usize, srs: &SRS) -> f64 {
    let assignments: Vec<_> = (0..batch).map(|_| partition.assignment()).collect();
    let blinding: Vec<_> = (0..batch).map(|_| partition::full_scalar()).collect();
    let mut proofs = vec![Proof::default(); batch];
    let start = Instant::now();
    generate_groth16_proofs(&assignments, &blinding, &blinding, &mut proofs, srs);
    start.elapsed().as_secs_f64()
}
