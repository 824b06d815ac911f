//! A short stand-in for some values, which is the same in every run and on every machine.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    /// Short enough for a cursor to hold many, and for JSON to hold exactly.
    pub const BYTES: usize = 6;

    pub fn of<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Self {
        Self::from_bytes(&digest(parts)[..Self::BYTES])
    }

    /// The whole hash in hexadecimal, for values that someone might want to collide.
    pub fn in_full<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
        digest(parts).iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.iter().fold(0, |value, byte| value << 8 | u64::from(*byte)))
    }

    pub fn to_bytes(self) -> Vec<u8> {
        self.0.to_be_bytes()[8 - Self::BYTES..].to_vec()
    }
}

fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Vec<u8> {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hasher.finalize().to_vec()
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:012x}", self.0)
    }
}
