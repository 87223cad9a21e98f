//! Parameters and proofs for a constraint system small enough to be written out in JSON.

use std::{fs::File, path::Path};

use anyhow::{ensure, Result};
use bellpepper_core::{
    Circuit, ConstraintSystem, Index, LinearCombination, SynthesisError, Variable,
};
use bellperson::groth16::{create_proof, prepare_verifying_key, verify_proof};
use blstrs::Scalar as Fr;
use serde::Deserialize;

use crate::{bytes, groth};

#[derive(Deserialize)]
struct System {
    /// The first is the constant one.
    inputs: Vec<i64>,
    aux: Vec<i64>,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    a: Vec<Term>,
    b: Vec<Term>,
    c: Vec<Term>,
}

/// Coefficient, kind of variable, index.
#[derive(Deserialize)]
struct Term(i64, VariableKind, usize);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum VariableKind {
    Input,
    Aux,
}

/// Reads `r1cs.json` in `dir`, and writes its seed-1 parameters and two proofs beside it.
pub fn write(dir: &Path) -> Result<()> {
    let system: System = bytes::read_json(&dir.join("r1cs.json"))?;
    let parameters = groth::seeded_parameters(&system, 1)?;
    parameters.write(File::create(dir.join("tiny.params"))?)?;
    parameters.vk.write(File::create(dir.join("tiny.vk"))?)?;
    let key = prepare_verifying_key(&parameters.vk);
    let inputs: Vec<Fr> = system.inputs[1..].iter().copied().map(scalar).collect();
    for (name, r, s) in [("unblinded.proof", 0, 0), ("r11-s13.proof", 11, 13)] {
        let proof = create_proof(&system, &parameters, scalar(r), scalar(s))?;
        ensure!(
            verify_proof(&key, &proof, &inputs)?,
            "the witness fails a row"
        );
        proof.write(File::create(dir.join(name))?)?;
    }
    Ok(())
}

impl Circuit<Fr> for &System {
    fn synthesize<CS: ConstraintSystem<Fr>>(self, cs: &mut CS) -> Result<(), SynthesisError> {
        for value in &self.inputs[1..] {
            cs.alloc_input(|| "", || Ok(scalar(*value)))?;
        }
        for value in &self.aux {
            cs.alloc(|| "", || Ok(scalar(*value)))?;
        }
        for row in &self.rows {
            cs.enforce(|| "", |_| sum(&row.a), |_| sum(&row.b), |_| sum(&row.c));
        }
        Ok(())
    }
}

fn sum(terms: &[Term]) -> LinearCombination<Fr> {
    terms.iter().fold(LinearCombination::zero(), |sum, term| {
        let index = match term.1 {
            VariableKind::Input => Index::Input(term.2),
            VariableKind::Aux => Index::Aux(term.2),
        };
        sum + (scalar(term.0), Variable(index))
    })
}

fn scalar(value: i64) -> Fr {
    let magnitude = Fr::from(value.unsigned_abs());
    if value < 0 {
        -magnitude
    } else {
        magnitude
    }
}
