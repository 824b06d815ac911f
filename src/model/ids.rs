//! Identifiers. Those that are printed are checked when made, so they are safe in any output.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A pull request's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Number(pub u32);

impl FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // GraphQL's integers are signed 32-bit.
        let number = text.parse::<i32>().ok().filter(|n| *n > 0 && !text.starts_with('+'));
        number.map(|n| Self(n.unsigned_abs())).ok_or_else(|| format!("{text:?} is not a pull request number"))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// GitHub's opaque id of an object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub String);

/// A commit id, whole or abbreviated to at least seven digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Oid(String);

impl Oid {
    const SHORT: usize = 7;

    pub fn short(&self) -> &str {
        &self.0[..Self::SHORT]
    }

    /// Whether this id is `other` or an abbreviation of it.
    pub fn names(&self, other: &Oid) -> bool {
        other.0.starts_with(&self.0)
    }
}

impl FromStr for Oid {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if (Self::SHORT..=64).contains(&text.len()) && text.chars().all(|c| c.is_ascii_hexdigit()) {
            Ok(Self(text.to_ascii_lowercase()))
        } else {
            Err("a commit id has 7 to 64 hexadecimal digits".into())
        }
    }
}

impl TryFrom<String> for Oid {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A web address with nothing in it that could end a Markdown link or a terminal escape.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Link(String);

impl Link {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Link {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/?#&=%+".contains(c));
        let web = text.starts_with("https://") || text.starts_with("http://");
        if plain && web { Ok(Self(text)) } else { Err("not a plain web address") }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
