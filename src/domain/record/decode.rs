//! From the bytes that an editor saved to text whose lines end in `\n`.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::error::RecordError;

pub(super) fn decode(bytes: &[u8]) -> Result<String, RecordError> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let line = 1 + text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0);
        return Err(RecordError::at(line, format!("this is not {} text: save the record as UTF-8", encoding.name())));
    }
    Ok(text)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Western text has its accents in ones and twos. Longer runs are some other script, which would be garbled.
    let is_western = || !bytes.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_err() && is_western() => WINDOWS_1252,
        _ => UTF_8,
    }
}
