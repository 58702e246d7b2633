//! Decodes uploaded bytes into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub(crate) struct Decoded<'a> {
    /// Without its byte-order mark.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Whether some bytes were invalid in that encoding, and became U+FFFD.
    pub is_malformed: bool,
}

impl Decoded<'_> {
    /// Unicode shows in the bytes. Any other encoding is a guess, and may have garbled the text.
    pub(crate) fn guessed_encoding(&self) -> Option<&'static Encoding> {
        Some(self.encoding).filter(|encoding| ![UTF_8, UTF_16LE, UTF_16BE].contains(encoding))
    }
}

/// Decodes a file of unknown encoding. A byte-order mark decides; without one, chardetng chooses.
pub(crate) fn decode(bytes: &[u8]) -> Decoded<'_> {
    let unmarked = unmarked_utf16(bytes).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // A few names are too little to go by, so chardetng is given the country domains of the site's languages.
        // No one hint serves both: with "ph" it takes 李华 for Japanese, and with "cn" it takes Peña for Chinese.
        let guess = |domain: &[u8]| detector.guess(Some(domain), Utf8Detection::Allow);
        if guess(b"ph") == WINDOWS_1252 { WINDOWS_1252 } else { guess(b"cn") }
    });
    let (text, encoding, is_malformed) = unmarked.decode(bytes);
    Decoded { text, encoding, is_malformed }
}

/// For JSON, which is always UTF-8, and whose parser says where it is not.
pub(crate) fn without_utf8_mark(bytes: &[u8]) -> &[u8] {
    match Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == UTF_8 => &bytes[length..],
        _ => bytes,
    }
}

/// UTF-16 with no byte-order mark, which version 0.1 reads and chardetng never chooses.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    // In UTF-16 every space and line end has a zero byte. UTF-8 may have a stray one.
    let [even, odd] = [0, 1].map(|start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count());
    let zeros = even + odd;
    let is_utf16 = 8 * zeros > bytes.len() || (zeros > 0 && str::from_utf8(bytes).is_err());
    is_utf16.then_some(if odd >= even { UTF_16LE } else { UTF_16BE })
}

#[cfg(test)]
mod tests {
    use encoding_rs::GBK;

    use super::*;

    #[track_caller]
    fn assert_decodes(bytes: &[u8], text: &str, encoding: &'static Encoding) {
        let decoded = decode(bytes);
        assert_eq!((&*decoded.text, decoded.encoding, decoded.is_malformed), (text, encoding, false));
    }

    #[test]
    fn unicode_is_read_with_or_without_a_mark() {
        for text in ["Ana\n", "José Peña\r\n", "王小明\n李华\n张伟\n"] {
            for saved in [text.to_owned(), format!("\u{feff}{text}")] {
                let utf16 = |order: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(order).collect::<Vec<u8>>();
                assert_decodes(saved.as_bytes(), text, UTF_8);
                assert_decodes(&utf16(u16::to_le_bytes), text, UTF_16LE);
                assert_decodes(&utf16(u16::to_be_bytes), text, UTF_16BE);
            }
        }
    }

    #[test]
    fn a_single_western_name_is_read_as_windows_1252() {
        for name in ["Peña", "Niño", "José Muñoz", "IBAÑEZ", "Anaïs Lebœuf", "Jürgen Größl", "D’Souza", "Šárka Žáková"]
        {
            assert_decodes(&WINDOWS_1252.encode(name).0, name, WINDOWS_1252);
        }
    }

    #[test]
    fn a_single_chinese_name_is_read_as_gbk() {
        for name in ["李 华", "李华", "王小明", "刘娟嘉", "黎鑫玥"] {
            assert_decodes(&GBK.encode(name).0, name, GBK);
        }
    }
}
