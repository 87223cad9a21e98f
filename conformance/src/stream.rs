//! A constraint system that hands each row on and keeps none, so that any size fits in memory.

use anyhow::Result;
use bellpepper_core::{
    Circuit, ConstraintSystem, Index, LinearCombination, SynthesisError, Variable,
};
use blstrs::Scalar as Fr;
use serde::{Deserialize, Serialize};

use crate::kinds;
use crate::registry::{by_shape, CircuitId, Shape};

/// The A, B and C sides of a constraint.
pub type Row = [LinearCombination<Fr>; 3];

/// `inputs` includes the constant one; `constraints` excludes the rows that a prover appends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub inputs: usize,
    pub aux: usize,
    pub constraints: usize,
}

/// Takes the rows of a circuit in order. Building a row or a name is the costly part of
/// synthesis, so a sink says which it wants.
pub trait Sink: Send {
    fn wants_row(&self, index: usize) -> bool;

    fn wants_names(&self) -> bool {
        false
    }

    /// `seen` counts what came before this row. `path` is empty unless names are wanted.
    fn row(&mut self, seen: Counts, path: &[String], row: &Row);
}

/// Synthesizes the blank official circuit into `sink`.
pub fn run(id: CircuitId, sink: &mut dyn Sink) -> Result<Counts> {
    fn shaped<Tree: Shape>(id: CircuitId, stream: &mut Stream) -> Result<()> {
        Ok(kinds::blank::<Tree>(id)?.circuit.synthesize(stream)?)
    }
    let mut stream = Stream {
        counts: Counts {
            inputs: 1,
            ..Counts::default()
        },
        path: sink.wants_names().then(Vec::new),
        sink,
    };
    by_shape!(id, shaped(id, &mut stream))?;
    Ok(stream.counts)
}

struct Stream<'a> {
    counts: Counts,
    path: Option<Vec<String>>,
    sink: &'a mut dyn Sink,
}

impl ConstraintSystem<Fr> for Stream<'_> {
    type Root = Self;

    fn alloc<F, A, AR>(&mut self, _: A, _: F) -> Result<Variable, SynthesisError> {
        self.counts.aux += 1;
        Ok(Variable(Index::Aux(self.counts.aux - 1)))
    }

    fn alloc_input<F, A, AR>(&mut self, _: A, _: F) -> Result<Variable, SynthesisError> {
        self.counts.inputs += 1;
        Ok(Variable(Index::Input(self.counts.inputs - 1)))
    }

    fn enforce<A, AR, LA, LB, LC>(&mut self, name: A, a: LA, b: LB, c: LC)
    where
        A: FnOnce() -> AR,
        AR: Into<String>,
        LA: FnOnce(LinearCombination<Fr>) -> LinearCombination<Fr>,
        LB: FnOnce(LinearCombination<Fr>) -> LinearCombination<Fr>,
        LC: FnOnce(LinearCombination<Fr>) -> LinearCombination<Fr>,
    {
        if self.sink.wants_row(self.counts.constraints) {
            let zero = LinearCombination::zero;
            let row = [a(zero()), b(zero()), c(zero())];
            self.push_namespace(name);
            let path = self.path.as_deref().unwrap_or_default();
            self.sink.row(self.counts, path, &row);
            self.pop_namespace();
        }
        self.counts.constraints += 1;
    }

    fn push_namespace<NR: Into<String>, N: FnOnce() -> NR>(&mut self, name: N) {
        if let Some(path) = &mut self.path {
            path.push(name().into());
        }
    }

    fn pop_namespace(&mut self) {
        if let Some(path) = &mut self.path {
            path.pop();
        }
    }

    fn get_root(&mut self) -> &mut Self {
        self
    }
}

/// The non-zero terms of a side as (`I` or `A`, index, coefficient), inputs first, by rising index.
///
/// A `LinearCombination` keeps its terms merged and sorted, so no sorting is needed here.
pub fn terms(side: &LinearCombination<Fr>) -> impl Iterator<Item = (u8, usize, &Fr)> {
    let inputs = side.iter_inputs().map(|(i, value)| (b'I', *i, value));
    let aux = side.iter_aux().map(|(i, value)| (b'A', *i, value));
    let zero = <Fr as ff::Field>::ZERO;
    inputs.chain(aux).filter(move |term| *term.2 != zero)
}
