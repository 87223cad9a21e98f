//! The oracle: what the official Filecoin crates say of a circuit, a request or a proof.

mod bytes;
mod groth;
mod hash;
mod kinds;
mod registry;
mod request;
mod rows;
mod statement;
mod stream;
mod vectors;

use std::{env, num::NonZeroUsize, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::Parser;
use serde::Serialize;
use serde_json::json;
use tempfile::TempDir;

use registry::CircuitId;
use request::Request;
use statement::Statement;

/// Judges circuits, requests and proofs with the official Filecoin crates
#[derive(Parser)]
#[command(name = "oracle")]
enum Command {
    /// Print a circuit's counts and the hash of its constraint system
    Hash {
        circuit: CircuitId,
        /// Skip the counting pass; the counts are checked after hashing
        #[arg(long, num_args = 3, value_names = ["INPUTS", "AUX", "CONSTRAINTS"])]
        counts: Option<Vec<usize>>,
    },
    /// Print the same from bellpepper's TestConstraintSystem, for a small request
    ReferenceHash(Request),
    /// Print a range of a circuit's rows
    Rows {
        circuit: CircuitId,
        #[arg(long, default_value_t = 0)]
        from: usize,
        #[arg(long, default_value_t = 20)]
        count: usize,
        /// Append the path of the gadget that made each row
        #[arg(long)]
        names: bool,
    },
    /// Print a hash for each block of a circuit's rows
    Blocks {
        circuit: CircuitId,
        #[arg(long, default_value = "10000")]
        size: NonZeroUsize,
    },
    /// Make test parameters, and print the file's name, length and digest
    Params {
        circuit: CircuitId,
        #[arg(long)]
        dir: PathBuf,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Verify a request's vanilla proofs, and print its statement and public inputs
    Check(Request),
    /// Print the public inputs of a statement
    Inputs {
        #[arg(long)]
        statement: PathBuf,
    },
    /// Write the unblinded proof (r = s = 0) of a request
    Prove {
        #[command(flatten)]
        request: Request,
        /// The folder of parameter files
        #[arg(long)]
        params: PathBuf,
        #[arg(long)]
        out: PathBuf,
    },
    /// Run the official verifier, and fail if it rejects
    Verify {
        #[arg(long)]
        statement: PathBuf,
        /// 192 bytes per partition
        #[arg(long)]
        proof: PathBuf,
        /// A .vk file, or a folder that holds it under its official name
        #[arg(long)]
        vk: PathBuf,
    },
    /// Write the vectors that need no Filecoin parameters: digests, statements, sealed requests
    Vectors {
        /// Must hold tiny/r1cs.json
        dir: PathBuf,
    },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Hash { circuit, counts } => {
                let expected = counts.map(|counts| stream::Counts {
                    inputs: counts[0],
                    aux: counts[1],
                    constraints: counts[2],
                });
                print(&hash::streamed(circuit, expected)?)
            }
            Self::ReferenceHash(request) => print(&hash::reference(&request)?),
            Self::Rows {
                circuit,
                from,
                count,
                names,
            } => rows::print_rows(circuit, from..from.saturating_add(count), names),
            Self::Blocks { circuit, size } => rows::print_blocks(circuit, size.get()),
            Self::Params { circuit, dir, seed } => {
                print(&groth::write_parameters(circuit, seed, &dir)?)
            }
            Self::Check(request) => {
                let statement = kinds::statement(&request)?;
                print(&json!({"statement": statement, "public_inputs": statement.public_inputs()?}))
            }
            Self::Inputs { statement } => print(&Statement::read(&statement)?.public_inputs()?),
            Self::Prove {
                request,
                params,
                out,
            } => bytes::write(&out, groth::prove_unblinded(&request, &params)?),
            Self::Verify {
                statement,
                proof,
                vk,
            } => {
                groth::verify(&Statement::read(&statement)?, &bytes::read(&proof)?, &vk)?;
                println!("accepted");
                Ok(())
            }
            Self::Vectors { dir } => {
                bytes::write_json(&dir.join("poseidon.json"), &vectors::poseidon::cases())?;
                bytes::write_json(&dir.join("statements.json"), &vectors::statements::cases()?)?;
                vectors::tiny::write(&dir.join("tiny"))?;
                vectors::requests::write(&dir.join("requests"))
            }
        }
    }
}

fn print(value: &impl Serialize) -> Result<()> {
    println!("{}", serde_json::to_string(value)?);
    Ok(())
}

/// Points the official crates' caches at a temporary folder, so that no test key can reach a
/// production cache. They read these variables once, on first use.
fn private_caches() -> Result<TempDir> {
    let dir = TempDir::new()?;
    env::set_var("FIL_PROOFS_PARAMETER_CACHE", dir.path());
    env::set_var("FIL_PROOFS_PARENT_CACHE", dir.path());
    Ok(dir)
}

fn main() -> ExitCode {
    let command = Command::parse();
    match private_caches().and_then(|_caches| command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("oracle: {error:#}");
            ExitCode::FAILURE
        }
    }
}
