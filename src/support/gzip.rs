//! A body that is compressed once, although its first few bytes differ each time it is sent.

use std::io::Write;

use flate2::{Compression, Crc, write::DeflateEncoder};
use tokio_util::bytes::Bytes;

/// RFC 1952: deflate, with no name, time or system.
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
/// RFC 1951: a block that is stored as it is, and is not the last.
const STORED_BLOCK: u8 = 0;

/// All of a body but its head.
pub(crate) struct SharedTail {
    plain: Bytes,
    deflated: Bytes,
    checksum: Crc,
}

impl SharedTail {
    pub(crate) fn new(plain: Bytes) -> SharedTail {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        let deflated = encoder.write_all(&plain).and_then(|()| encoder.finish()).expect("a Vec takes any bytes");
        let mut checksum = Crc::new();
        checksum.update(&plain);
        SharedTail { plain, deflated: deflated.into(), checksum }
    }

    /// The pieces of the body that begins with `head`.
    pub(crate) fn plain_after(&self, head: String) -> Vec<Bytes> {
        vec![head.into(), self.plain.clone()]
    }

    /// The same as one gzip member, since not every client reads a second. `head` must be under 64 KiB.
    pub(crate) fn gzip_after(&self, head: &str) -> Vec<Bytes> {
        let length = u16::try_from(head.len()).expect("a head is short");
        let opening: [&[u8]; 5] =
            [&GZIP_HEADER, &[STORED_BLOCK], &length.to_le_bytes(), &(!length).to_le_bytes(), head.as_bytes()];
        let mut checksum = Crc::new();
        checksum.update(head.as_bytes());
        checksum.combine(&self.checksum);
        let trailer = [checksum.sum().to_le_bytes(), checksum.amount().to_le_bytes()];
        vec![opening.concat().into(), self.deflated.clone(), trailer.concat().into()]
    }
}
