//! Tokens, sign-in codes and recovery codes. All are random, so a plain hash is enough to store them by.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

use crate::store::SecretHash;

/// Crockford's alphabet, which has no two characters that look alike.
const CODE_ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const SCOPED_PREFIX: &str = "mps_";

pub(crate) fn new_token() -> String {
    format!("mp_{}", URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>()))
}

pub(super) fn new_scoped_token() -> String {
    format!("{SCOPED_PREFIX}{}", URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>()))
}

/// True of every scoped token, and of no other that is good. It spares the others a read where they don't matter.
pub(crate) fn looks_scoped(token: &str) -> bool {
    token.trim().starts_with(SCOPED_PREFIX)
}

/// 128 bits for a link. A terminal would leave a final `-` out of the link, so it has only letters and digits.
pub(super) fn new_setup_secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

pub(crate) fn token_hash(token: &str) -> SecretHash {
    Sha256::digest(token.trim()).into()
}

/// For a KGP agent's `auth:token`, which its author chooses, so that every character counts.
pub(crate) fn agent_token_hash(token: &str) -> SecretHash {
    Sha256::digest(token).into()
}

/// 50 bits, such as `7KQM-X2RD-94`.
pub(crate) fn new_code() -> String {
    code_of(&rand::random::<[u8; 10]>())
}

/// 100 bits that are easy to copy by hand, in five groups of four.
pub(super) fn new_long_code() -> String {
    code_of(&rand::random::<[u8; 20]>())
}

fn code_of(random: &[u8]) -> String {
    let letters = Vec::from_iter(random.iter().map(|byte| char::from(CODE_ALPHABET[usize::from(byte % 32)])));
    letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-")
}

/// The same however the code was typed.
pub(crate) fn code_hash(typed: &str) -> SecretHash {
    let meant = |c: char| match c.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    };
    Sha256::digest(typed.chars().filter(|c| c.is_alphanumeric()).map(meant).collect::<String>()).into()
}
