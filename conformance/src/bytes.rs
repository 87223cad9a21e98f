//! 32-byte values and the files that hold them.

use std::{fmt, fs, path::Path, str::FromStr};

use anyhow::{Context, Result};
use blstrs::Scalar as Fr;
use hex::FromHex;
use serde::{de::DeserializeOwned, Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A commitment, seed or little-endian field element, written as the hex of its bytes.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bytes32(#[serde(with = "hex")] pub [u8; 32]);

impl Bytes32 {
    /// SHA-256 of `label`, cut to 254 bits so that it is also a field element.
    pub fn derived(label: &str) -> Self {
        let mut bytes: [u8; 32] = Sha256::digest(label).into();
        bytes[31] &= 0x3f;
        Self(bytes)
    }
}

/// [`Bytes32::derived`] as a field element.
pub fn derived_scalar(label: &str) -> Fr {
    Fr::from_bytes_le(&Bytes32::derived(label).0).expect("254 bits are below the modulus")
}

impl From<Fr> for Bytes32 {
    fn from(value: Fr) -> Self {
        Self(value.to_bytes_le())
    }
}

impl FromStr for Bytes32 {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        <[u8; 32]>::from_hex(text).map(Self)
    }
}

impl fmt::Display for Bytes32 {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&read(path)?).with_context(|| format!("cannot parse {}", path.display()))
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, serde_json::to_string_pretty(value)? + "\n")
}
