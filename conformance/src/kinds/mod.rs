//! The official circuits behind one type, blank or filled from a request.

pub mod porep;
pub mod post;
pub mod snap;

use anyhow::Result;
use bellpepper_core::{Circuit, ConstraintSystem, SynthesisError};
use blstrs::Scalar as Fr;
use filecoin_proofs::DefaultPieceHasher;
use storage_proofs_porep::stacked::StackedCircuit;
use storage_proofs_post::fallback::FallbackPoStCircuit;
use storage_proofs_update::EmptySectorUpdateCircuit;

use crate::registry::{by_shape, CircuitId, Kind, Shape};
use crate::request::Request;
use crate::statement::Statement;

pub enum Official<Tree: Shape> {
    Porep(StackedCircuit<Tree, DefaultPieceHasher>),
    Snap(Box<EmptySectorUpdateCircuit<Tree>>),
    Post(FallbackPoStCircuit<Tree>),
}

impl<Tree: Shape> Circuit<Fr> for Official<Tree> {
    fn synthesize<CS: ConstraintSystem<Fr>>(self, cs: &mut CS) -> Result<(), SynthesisError> {
        match self {
            Self::Porep(circuit) => circuit.synthesize(cs),
            Self::Snap(circuit) => circuit.synthesize(cs),
            Self::Post(circuit) => circuit.synthesize(cs),
        }
    }
}

/// A circuit without a witness, and the identifier that names its parameter files.
pub struct Blank<Tree: Shape> {
    pub circuit: Official<Tree>,
    pub cache_id: String,
}

/// A request whose vanilla proofs the official crates accept.
pub struct Opened<Tree: Shape> {
    pub statement: Statement,
    pub partitions: Vec<Official<Tree>>,
}

pub fn blank<Tree: Shape>(id: CircuitId) -> Result<Blank<Tree>> {
    let number = id.first_registered_proof();
    match id.kind {
        Kind::Porep => porep::blank(number),
        Kind::Snap => snap::blank(number),
        Kind::Wpost | Kind::Winning => post::blank(number),
    }
}

pub fn cache_id(id: CircuitId) -> Result<String> {
    fn shaped<Tree: Shape>(id: CircuitId) -> Result<String> {
        Ok(blank::<Tree>(id)?.cache_id)
    }
    by_shape!(id, shaped(id))
}

/// Parses a request and verifies its vanilla proofs.
pub fn open<Tree: Shape>(request: &Request) -> Result<Opened<Tree>> {
    match request.kind {
        Kind::Porep => porep::open(request),
        Kind::Snap => snap::open(request),
        Kind::Wpost | Kind::Winning => post::open(request),
    }
}

/// The statement of a request whose vanilla proofs hold.
pub fn statement(request: &Request) -> Result<Statement> {
    fn shaped<Tree: Shape>(request: &Request) -> Result<Statement> {
        Ok(open::<Tree>(request)?.statement)
    }
    by_shape!(request.circuit()?, shaped(request))
}
