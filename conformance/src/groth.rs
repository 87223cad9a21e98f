//! Test parameters, proofs and verification, all by bellperson and the crates above it.

use std::{
    fs::{self, File},
    io::{self, BufWriter},
    path::Path,
};

use anyhow::{ensure, Context, Result};
use bellpepper_core::Circuit;
use bellperson::groth16::{create_proof, generate_parameters, Parameters};
use blstrs::{Bls12, G1Projective, G2Projective, Scalar as Fr};
use ff::Field;
use group::Group;
use serde::Serialize;
use storage_proofs_core::parameter_cache::{
    parameter_cache_verifying_key_path, parameter_id, verifying_key_id,
};

use crate::bytes::{self, derived_scalar};
use crate::kinds;
use crate::registry::{by_shape, CircuitId, Shape};
use crate::request::Request;
use crate::statement::Statement;

/// What identifies a parameter file that is too large to keep.
#[derive(Serialize)]
pub struct ParameterFile {
    file: String,
    seed: u64,
    bytes: u64,
    blake2b: String,
}

/// Parameters whose trapdoor anyone can derive from `seed`: for tests only.
pub fn seeded_parameters(circuit: impl Circuit<Fr>, seed: u64) -> Result<Parameters<Bls12>> {
    let [alpha, beta, gamma, delta, tau] = ["alpha", "beta", "gamma", "delta", "tau"]
        .map(|name| derived_scalar(&format!("sluice-test-parameters/{name}/{seed}")));
    let (g1, g2) = (G1Projective::generator(), G2Projective::generator());
    Ok(generate_parameters(
        circuit, g1, g2, alpha, beta, gamma, delta, tau,
    )?)
}

/// Writes the `.params` and `.vk` of a circuit into `dir` under their official names.
pub fn write_parameters(id: CircuitId, seed: u64, dir: &Path) -> Result<ParameterFile> {
    fn shaped<Tree: Shape>(id: CircuitId, seed: u64) -> Result<Parameters<Bls12>> {
        seeded_parameters(kinds::blank::<Tree>(id)?.circuit, seed)
    }
    fs::create_dir_all(dir)?;
    let parameters = by_shape!(id, shaped(id, seed))?;
    let cache_id = kinds::cache_id(id)?;
    parameters
        .vk
        .write(File::create(dir.join(verifying_key_id(&cache_id)))?)?;

    // The file gets its name once it is whole, so an interrupted run leaves nothing to trust.
    let file = parameter_id(&cache_id);
    let partial = dir.join(format!("{file}.partial"));
    let mut writer = BufWriter::new(File::create(&partial)?);
    parameters.write(&mut writer)?;
    writer.into_inner()?;
    let mut digest = blake2b_simd::State::new();
    let bytes = io::copy(&mut File::open(&partial)?, &mut digest)?;
    fs::rename(partial, dir.join(&file))?;
    Ok(ParameterFile {
        file,
        seed,
        bytes,
        blake2b: digest.finalize().to_hex().to_string(),
    })
}

/// The proofs of all partitions with r = s = 0, which any correct prover reproduces exactly.
pub fn prove_unblinded(request: &Request, dir: &Path) -> Result<Vec<u8>> {
    fn shaped<Tree: Shape>(request: &Request, path: &Path) -> Result<Vec<u8>> {
        let parameters = Parameters::<Bls12>::build_mapped_parameters(path.to_owned(), false)
            .with_context(|| format!("cannot read {}", path.display()))?;
        let mut proofs = Vec::new();
        for circuit in kinds::open::<Tree>(request)?.partitions {
            create_proof(circuit, &parameters, Fr::ZERO, Fr::ZERO)?.write(&mut proofs)?;
        }
        Ok(proofs)
    }
    let id = request.circuit()?;
    let path = dir.join(parameter_id(&kinds::cache_id(id)?));
    by_shape!(id, shaped(request, &path))
}

/// Fails unless the official verifier accepts. `key` is a `.vk`, or a folder that holds it under
/// its official name.
pub fn verify(statement: &Statement, proof: &[u8], key: &Path) -> Result<()> {
    let cache_id = kinds::cache_id(statement.circuit())?;
    let key = match key.is_dir() {
        true => bytes::read(&key.join(verifying_key_id(&cache_id)))?,
        false => bytes::read(key)?,
    };
    bytes::write(&parameter_cache_verifying_key_path(&cache_id), key)?;
    ensure!(
        statement.verify(proof)?,
        "the official verifier rejects the proof"
    );
    Ok(())
}
