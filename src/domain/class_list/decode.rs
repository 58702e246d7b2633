use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::wire::{Code, Problem};

/// The text of a file, and whether its encoding had to be guessed.
pub(super) fn decode(bytes: &[u8]) -> Result<(String, bool), Problem> {
    const DOCUMENTS: [&[u8]; 4] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0", b"%PDF-", b"{\\rtf"];
    if DOCUMENTS.iter().any(|signature| bytes.starts_with(signature)) {
        let advice = "this is a workbook or a document: save it as CSV, or copy the names and paste them";
        return Err(Code::BadRequest.because(advice));
    }
    let encoding = Encoding::for_bom(bytes).map_or_else(|| unmarked_encoding(bytes), |(encoding, _)| encoding);
    let (text, had_errors) = encoding.decode_with_bom_removal(bytes);
    if encoding != UTF_8 && text.contains('\0') {
        return Err(Code::BadRequest.because("this is not a text file: save the list as CSV, or paste the names"));
    }
    Ok((text.replace('\0', " "), had_errors || ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding)))
}

fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    // In UTF-16 every space and line end has a zero byte. Other text has at most a stray one.
    let zeros_from = |start: usize| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros_from(0), zeros_from(1)) {
        (even, odd) if 8 * (even + odd) <= bytes.len() && str::from_utf8(bytes).is_ok() => UTF_8,
        (0, 0) if looks_chinese(bytes) => GB18030,
        (0, 0) => WINDOWS_1252,
        (even, odd) if odd >= even => UTF_16LE,
        _ => UTF_16BE,
    }
}

/// Chinese Excel saves two high bytes for each character, while an accented letter mostly stands alone.
fn looks_chinese(bytes: &[u8]) -> bool {
    let runs = || bytes.split(u8::is_ascii).map(<[u8]>::len);
    let in_long_runs: usize = runs().filter(|&length| length >= 4).sum();
    2 * in_long_runs > runs().sum() && GB18030.decode_without_bom_handling_and_without_replacement(bytes).is_some()
}
