//! WindowPoSt and WinningPoSt, which share one circuit.
//!
//! A WindowPoSt claim with more sectors than a partition holds covers consecutive partitions,
//! starting at `partition_index`.

use std::{collections::BTreeMap, fs::File, iter};

use anyhow::{ensure, Result};
use bellperson::groth16::{prepare_verifying_key, verify_proof, Proof, VerifyingKey};
use blstrs::{Bls12, Scalar as Fr};
use filecoin_hashers::Domain;
use filecoin_proofs::{
    parameters::{window_post_public_params, winning_post_public_params},
    single_partition_vanilla_proofs, DefaultTreeDomain, FallbackPoStSectorProof, PoStConfig,
    PoStType,
};
use filecoin_proofs_api::{post, ApiVersion, PublicReplicaInfo, RegisteredPoStProof, SectorId};
use serde::{Deserialize, Serialize};
use storage_proofs_core::compound_proof::CompoundProof;
use storage_proofs_post::fallback::{
    FallbackPoStCompound as Compound, PublicInputs, PublicParams, PublicSector,
};

use super::{Blank, Official, Opened};
use crate::bytes::Bytes32;
use crate::registry::{prover_id, registered, Kind, Shape};
use crate::request::Request;
use crate::statement;

#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub registered_proof: u32,
    pub miner_id: u64,
    pub randomness: Bytes32,
    pub partition_index: usize,
    pub sectors: Vec<Sector>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sector {
    pub number: u64,
    pub comm_r: Bytes32,
}

impl Claim {
    pub fn public_inputs<Tree: Shape>(&self) -> Result<Vec<Vec<Fr>>> {
        ensure!(!self.sectors.is_empty(), "there are no sectors");
        let config = self.proof_type()?.as_v1_config();
        let params = params::<Tree>(&config)?;
        // The official function takes the whole list, so the earlier partitions get filler.
        let mut sectors = vec![self.sectors[0]; self.partition_index * params.sector_count];
        match config.typ {
            PoStType::Window => sectors.extend(&self.sectors),
            PoStType::Winning => {
                sectors.extend(iter::repeat_n(self.sectors[0], params.sector_count))
            }
        }
        let inputs = self.vanilla_inputs(&sectors, None)?;
        (self.partition_index..sectors.len().div_ceil(params.sector_count))
            .map(|k| Compound::<Tree>::generate_public_inputs(&inputs, &params, Some(k)))
            .collect()
    }

    pub fn verify_winning(&self, proof: &[u8]) -> Result<bool> {
        let prover = prover_id(self.miner_id);
        post::verify_winning_post(&self.randomness.0, proof, &self.replicas()?, prover)
    }

    pub fn verify_window<Tree: Shape>(&self, proof: &[u8]) -> Result<bool> {
        let proof_type = self.proof_type()?;
        if self.partition_index > 0 && proof_type.version() < ApiVersion::V1_2_0 {
            return self.verify_later_partitions::<Tree>(proof);
        }
        let (proofs, prover) = ([(proof_type, proof)], prover_id(self.miner_id));
        post::verify_window_post(&self.randomness.0, &proofs, &self.replicas()?, prover)
    }

    /// Before API 1.2.0 challenges depend on the partition, and `verify_window_post` always starts
    /// at the first. This applies the two official steps under it to the later ones.
    fn verify_later_partitions<Tree: Shape>(&self, proof: &[u8]) -> Result<bool> {
        let key_file = File::open(self.proof_type()?.cache_verifying_key_path()?)?;
        let key = prepare_verifying_key(&VerifyingKey::<Bls12>::read(key_file)?);
        let inputs = self.public_inputs::<Tree>()?;
        for (proof, inputs) in Proof::read_many(proof, inputs.len())?.iter().zip(&inputs) {
            if !verify_proof(&key, proof, inputs)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn proof_type(&self) -> Result<RegisteredPoStProof> {
        registered(self.registered_proof)
    }

    fn replicas(&self) -> Result<BTreeMap<SectorId, PublicReplicaInfo>> {
        let proof_type = self.proof_type()?;
        Ok((self.sectors.iter())
            .map(|s| {
                (
                    s.number.into(),
                    PublicReplicaInfo::new(proof_type, s.comm_r.0),
                )
            })
            .collect())
    }

    fn vanilla_inputs(
        &self,
        sectors: &[Sector],
        k: Option<usize>,
    ) -> Result<PublicInputs<DefaultTreeDomain>> {
        let public_sector = |sector: &Sector| {
            Ok(PublicSector {
                id: sector.number.into(),
                comm_r: Domain::try_from_bytes(&sector.comm_r.0)?,
            })
        };
        Ok(PublicInputs {
            randomness: Domain::try_from_bytes(&self.randomness.0)?,
            prover_id: Domain::try_from_bytes(&prover_id(self.miner_id))?,
            sectors: sectors.iter().map(public_sector).collect::<Result<_>>()?,
            k,
        })
    }
}

fn params<Tree: Shape>(config: &PoStConfig) -> Result<PublicParams> {
    match config.typ {
        PoStType::Window => window_post_public_params::<Tree>(config),
        PoStType::Winning => winning_post_public_params::<Tree>(config),
    }
}

pub fn blank<Tree: Shape>(number: u32) -> Result<Blank<Tree>> {
    let proof_type: RegisteredPoStProof = registered(number)?;
    let params = params::<Tree>(&proof_type.as_v1_config())?;
    Ok(Blank {
        circuit: Official::Post(Compound::<Tree>::blank_circuit(&params)),
        cache_id: proof_type.circuit_identifier()?,
    })
}

pub fn open<Tree: Shape>(request: &Request) -> Result<Opened<Tree>> {
    let entries: Vec<FallbackPoStSectorProof<Tree>> = request.vanilla_entries()?;
    let sector = |entry: &FallbackPoStSectorProof<Tree>| Sector {
        number: entry.sector_id.into(),
        comm_r: Fr::from(entry.comm_r).into(),
    };
    let claim = Claim {
        registered_proof: request.registered_proof,
        miner_id: request.miner_id,
        randomness: request.randomness,
        partition_index: request.partition,
        sectors: entries.iter().map(sector).collect(),
    };
    let partitions = circuits(&claim, &entries)?;
    let claim = match (request.kind, claim.proof_type()?.typ()) {
        (Kind::Wpost, PoStType::Window) => statement::Claim::Wpost(claim),
        (Kind::Winning, PoStType::Winning) => statement::Claim::Winning(claim),
        _ => anyhow::bail!("--registered-proof does not name a {} proof", request.kind),
    };
    Ok(Opened {
        statement: claim.into(),
        partitions,
    })
}

fn circuits<Tree: Shape>(
    claim: &Claim,
    entries: &[FallbackPoStSectorProof<Tree>],
) -> Result<Vec<Official<Tree>>> {
    let config = claim.proof_type()?.as_v1_config();
    let params = params::<Tree>(&config)?;
    (claim.partition_index..)
        .zip(claim.sectors.chunks(params.sector_count))
        .map(|(k, sectors)| {
            // The official prover lists a winning sector once and so checks one opening of its
            // 66. Listing it as the verifier does has them all checked.
            let inputs = match config.typ {
                PoStType::Window => claim.vanilla_inputs(sectors, Some(k))?,
                PoStType::Winning => {
                    claim.vanilla_inputs(&vec![sectors[0]; params.sector_count], Some(k))?
                }
            };
            let proof = single_partition_vanilla_proofs(&config, &params, &inputs, entries)?;
            Compound::<Tree>::circuit(&inputs, Default::default(), &proof, &params, Some(0))
                .map(Official::Post)
        })
        .collect()
}
