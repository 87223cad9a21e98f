//! SnapDeals: the update of an empty sector.

use anyhow::{ensure, Result};
use blstrs::Scalar as Fr;
use filecoin_hashers::Domain;
use filecoin_proofs::SectorUpdateConfig;
use filecoin_proofs_api::{update, RegisteredUpdateProof};
use serde::{Deserialize, Serialize};
use storage_proofs_core::{
    compound_proof::CompoundProof, parameter_cache::CacheableParameters, proof::ProofScheme,
};
use storage_proofs_update::{
    EmptySectorUpdate, EmptySectorUpdateCompound as Compound, PartitionProof, PublicInputs,
    PublicParams,
};

use super::{Blank, Official, Opened};
use crate::bytes::Bytes32;
use crate::registry::{registered, Shape};
use crate::request::Request;
use crate::statement;

#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub registered_proof: u32,
    pub comm_r_old: Bytes32,
    pub comm_r_new: Bytes32,
    pub comm_d_new: Bytes32,
}

impl Claim {
    pub fn public_inputs<Tree: Shape>(&self) -> Result<Vec<Vec<Fr>>> {
        let (params, inputs) = (params(self.registered_proof)?, self.vanilla_inputs()?);
        (0..params.partition_count)
            .map(|k| Compound::<Tree>::generate_public_inputs(&inputs, &params, Some(k)))
            .collect()
    }

    pub fn verify(&self, proof: &[u8]) -> Result<bool> {
        update::verify_empty_sector_update_proof(
            registered(self.registered_proof)?,
            proof,
            self.comm_r_old.0,
            self.comm_r_new.0,
            self.comm_d_new.0,
        )
    }

    fn vanilla_inputs(&self) -> Result<PublicInputs> {
        Ok(PublicInputs {
            k: 0,
            comm_r_old: Domain::try_from_bytes(&self.comm_r_old.0)?,
            comm_d_new: Domain::try_from_bytes(&self.comm_d_new.0)?,
            comm_r_new: Domain::try_from_bytes(&self.comm_r_new.0)?,
            h: config(self.registered_proof)?.h,
        })
    }
}

fn config(number: u32) -> Result<SectorUpdateConfig> {
    let porep_config = registered::<RegisteredUpdateProof>(number)?.as_v1_config();
    Ok(SectorUpdateConfig::from_porep_config(&porep_config))
}

fn params(number: u32) -> Result<PublicParams> {
    let sector_size = config(number)?.sector_size;
    Ok(PublicParams::from_sector_size(sector_size.into()))
}

pub fn blank<Tree: Shape>(number: u32) -> Result<Blank<Tree>> {
    let params = params(number)?;
    Ok(Blank {
        circuit: Official::Snap(Box::new(Compound::<Tree>::blank_circuit(&params))),
        // RegisteredUpdateProof::circuit_identifier names the PoRep circuit of the same size.
        cache_id: Compound::<Tree>::cache_identifier(&params),
    })
}

pub fn open<Tree: Shape>(request: &Request) -> Result<Opened<Tree>> {
    let claim = Claim {
        registered_proof: request.registered_proof,
        comm_r_old: request.comm_r_old,
        comm_r_new: request.comm_r_new,
        comm_d_new: request.comm_d_new,
    };
    let (params, inputs) = (params(claim.registered_proof)?, claim.vanilla_inputs()?);
    let proofs: Vec<PartitionProof<Tree>> = request.vanilla_entries()?;
    ensure!(
        EmptySectorUpdate::<Tree>::verify_all_partitions(&params, &inputs, &proofs)?,
        "the vanilla proofs are rejected"
    );
    let partitions = (proofs.iter().enumerate())
        .map(|(k, proof)| Compound::<Tree>::circuit(&inputs, (), proof, &params, Some(k)))
        .map(|circuit| circuit.map(|circuit| Official::Snap(Box::new(circuit))))
        .collect::<Result<_>>()?;
    Ok(Opened {
        statement: statement::Claim::Snap(claim).into(),
        partitions,
    })
}
