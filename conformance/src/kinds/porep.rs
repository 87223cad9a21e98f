//! The stacked proof of replication.

use anyhow::{ensure, Result};
use blstrs::Scalar as Fr;
use filecoin_hashers::Domain;
use filecoin_proofs::{
    parameters::public_params, DefaultPieceDomain, DefaultPieceHasher, DefaultTreeDomain,
    DefaultTreeHasher, VanillaSealProof,
};
use filecoin_proofs_api::{seal, RegisteredSealProof};
use serde::{Deserialize, Serialize};
use storage_proofs_core::{compound_proof::CompoundProof, proof::ProofScheme};
use storage_proofs_porep::stacked::{
    generate_replica_id, PublicInputs, StackedCompound, StackedDrg, Tau,
};

use super::{Blank, Official, Opened};
use crate::bytes::Bytes32;
use crate::registry::{prover_id, registered, Shape};
use crate::request::Request;
use crate::statement;

type Compound<Tree> = StackedCompound<Tree, DefaultPieceHasher>;

#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub registered_proof: u32,
    pub miner_id: u64,
    pub sector_number: u64,
    pub comm_r: Bytes32,
    pub comm_d: Bytes32,
    pub ticket: Bytes32,
    pub seed: Bytes32,
}

impl Claim {
    pub fn public_inputs(&self) -> Result<Vec<Vec<Fr>>> {
        seal::get_seal_inputs(
            registered(self.registered_proof)?,
            self.comm_r.0,
            self.comm_d.0,
            prover_id(self.miner_id),
            self.sector_number.into(),
            self.ticket.0,
            self.seed.0,
        )
    }

    pub fn verify(&self, proof: &[u8]) -> Result<bool> {
        seal::verify_seal(
            registered(self.registered_proof)?,
            self.comm_r.0,
            self.comm_d.0,
            prover_id(self.miner_id),
            self.sector_number.into(),
            self.ticket.0,
            self.seed.0,
            proof,
        )
    }
}

pub fn blank<Tree: Shape>(number: u32) -> Result<Blank<Tree>> {
    let proof_type: RegisteredSealProof = registered(number)?;
    let params = public_params::<Tree>(&proof_type.as_v1_config())?;
    Ok(Blank {
        circuit: Official::Porep(Compound::<Tree>::blank_circuit(&params)),
        cache_id: proof_type.circuit_identifier()?,
    })
}

pub fn open<Tree: Shape>(request: &Request) -> Result<Opened<Tree>> {
    let output = request.phase1_output()?;
    let config = output.registered_proof.as_v1_config();
    let replica_id = generate_replica_id::<DefaultTreeHasher, _>(
        &prover_id(request.miner_id),
        request.sector_num,
        &output.ticket,
        output.comm_d,
        &config.porep_id,
    );
    ensure!(
        replica_id == output.replica_id,
        "replica_id does not belong to this miner and sector"
    );
    let inputs = PublicInputs {
        replica_id,
        seed: Some(output.seed),
        tau: Some(Tau {
            comm_d: DefaultPieceDomain::try_from_bytes(&output.comm_d)?,
            comm_r: DefaultTreeDomain::try_from_bytes(&output.comm_r)?,
        }),
        k: None,
    };
    let params = public_params::<Tree>(&config)?;
    let proofs: Vec<Vec<VanillaSealProof<Tree>>> = output.vanilla_proofs.try_into()?;
    ensure!(
        proofs.len() == usize::from(config.partitions),
        "wrong number of partitions"
    );
    ensure!(
        StackedDrg::<Tree, DefaultPieceHasher>::verify_all_partitions(&params, &inputs, &proofs)?,
        "the vanilla proofs are rejected"
    );
    let partitions = (proofs.iter().enumerate())
        .map(|(k, proof)| Compound::<Tree>::circuit(&inputs, (), proof, &params, Some(k)))
        .map(|circuit| circuit.map(Official::Porep))
        .collect::<Result<_>>()?;
    let claim = Claim {
        registered_proof: output.registered_proof as u32,
        miner_id: request.miner_id,
        sector_number: request.sector_num,
        comm_r: Bytes32(output.comm_r),
        comm_d: Bytes32(output.comm_d),
        ticket: Bytes32(output.ticket),
        seed: Bytes32(output.seed),
    };
    Ok(Opened {
        statement: statement::Claim::Porep(claim).into(),
        partitions,
    })
}
