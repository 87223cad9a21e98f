//! What Curio would send for real small sectors, one folder per request.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::Parser;

use super::sector::{post_entries, Sector, MINER_ID};
use crate::bytes::{self, Bytes32};
use crate::kinds;
use crate::request::{self, Request};

const SEAL_2K_V1_1: u32 = 5;
const SEAL_8M_V1_1: u32 = 6;
const WINNING_2K: u32 = 0;

/// Writes every request into its own folder under `root`.
pub fn write(root: &Path) -> Result<()> {
    let out = Writer { root };
    for (version, number) in [("v1", 0), ("v1_1", SEAL_2K_V1_1), ("synthetic", 10)] {
        out.porep(&format!("porep-2k-{version}"), &Sector::seal(number, 1)?)?;
    }

    let sectors = [1, 2, 5, 300, 70_000].map(|number| Sector::seal(SEAL_2K_V1_1, number));
    let sectors = sectors.into_iter().collect::<Result<Vec<_>>>()?;
    out.snap("snap-2k", &sectors[0])?;
    let winner = post_entries(WINNING_2K, randomness(), &sectors[3..4])?;
    out.post("winning-2k", "winning", WINNING_2K, 0, &winner)?;
    for (version, number) in [("v1", 5), ("v1_2", 10)] {
        let all = post_entries(number, randomness(), &sectors)?;
        let lists = [
            ("", 0, &all[..2]),
            ("-short", 0, &all[..1]),
            ("-second", 1, &all[2..4]),
            ("-multi", 0, &all[..]),
        ];
        for (suffix, partition, entries) in lists {
            let name = format!("wpost-2k-{version}{suffix}");
            out.post(&name, "wpost", number, partition, entries)?;
        }
    }

    // 8 MiB is the smallest size at which an update has several partitions.
    let larger = Sector::seal(SEAL_8M_V1_1, 1)?;
    out.porep("porep-8m-v1_1", &larger)?;
    out.snap("snap-8m", &larger)
}

fn randomness() -> Bytes32 {
    Bytes32::derived("randomness")
}

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    request: Request,
}

struct Writer<'a> {
    root: &'a Path,
}

impl Writer<'_> {
    fn porep(&self, name: &str, sector: &Sector) -> Result<()> {
        let output = sector.commit_phase1()?;
        let input = self.folder(name)?.join("c1.json");
        request::write_c1(&input, sector.number, &output)?;
        let flags = format!(
            "--type porep --registered-proof {} --miner-id {MINER_ID} --sector-num {}",
            output.registered_proof as u32, sector.number
        );
        describe(&flags, "--c1", &input)
    }

    fn snap(&self, name: &str, sector: &Sector) -> Result<()> {
        let (claim, entries) = sector.snap()?;
        let flags = format!(
            "--type snap --registered-proof {} --comm-r-old {} --comm-r-new {} --comm-d-new {}",
            claim.registered_proof, claim.comm_r_old, claim.comm_r_new, claim.comm_d_new
        );
        self.vanilla(name, &flags, &entries)
    }

    fn post(&self, name: &str, kind: &str, number: u32, k: u32, entries: &[Vec<u8>]) -> Result<()> {
        let flags = format!(
            "--type {kind} --registered-proof {number} --miner-id {MINER_ID} --partition {k} \
             --randomness {}",
            randomness()
        );
        self.vanilla(name, &flags, entries)
    }

    fn vanilla(&self, name: &str, flags: &str, entries: &[Vec<u8>]) -> Result<()> {
        let input = self.folder(name)?.join("vanilla.json");
        request::write_vanilla(&input, entries)?;
        describe(flags, "--vanilla", &input)
    }

    fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root.join(name);
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}

/// Reads the request back through its flags, and writes its public side beside `input`.
fn describe(flags: &str, input_flag: &str, input: &Path) -> Result<()> {
    let words = ["request"]
        .into_iter()
        .chain(flags.split(' '))
        .chain([input_flag]);
    let arguments = words.map(Path::new).chain([input]);
    let statement = kinds::statement(&Flags::try_parse_from(arguments)?.request)?;
    bytes::write(&input.with_file_name("flags"), format!("{flags}\n"))?;
    bytes::write_json(&input.with_file_name("statement.json"), &statement)?;
    let inputs = statement.public_inputs()?;
    bytes::write_json(&input.with_file_name("public-inputs.json"), &inputs)
}
