//! Makers of the committed test vectors. Every one is deterministic.

pub mod poseidon;
pub mod requests;
mod sector;
pub mod statements;
pub mod tiny;
