//! The encodings of uploaded files, and names.

use crate::{
    domain::{
        names::{LONGEST_NAME, as_one_line, checked_name, is_control, look_alike},
        sheet::as_text,
    },
    support::text::decode,
};

/// Bytes that can't be decoded leave a mark, and Unicode is never taken for another encoding.
pub fn encodings(bytes: &[u8]) {
    let decoded = decode(bytes);
    assert!(!decoded.is_malformed || decoded.text.contains(char::REPLACEMENT_CHARACTER));

    let Ok(text) = str::from_utf8(bytes) else { return };
    // Zero bytes may make it UTF-16.
    if !text.contains('\0') {
        assert_eq!(decoded.text, text.strip_prefix('\u{feff}').unwrap_or(text));
    }
    let marked = format!("\u{feff}{text}");
    let utf16 = |order: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(order));
    for saved in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.as_bytes().to_vec()] {
        let decoded = decode(&saved);
        assert_eq!((&*decoded.text, decoded.guessed_encoding(), decoded.is_malformed), (text, None, false));
    }
}

/// A name that is accepted is one short line, is not disguised by invisible characters, and starts no formula in a
/// spreadsheet.
pub fn names(bytes: &[u8]) {
    let typed = String::from_utf8_lossy(bytes);
    assert!(!as_one_line(&typed).contains(is_control));
    let Ok(Some(name)) = checked_name(&typed) else { return };
    assert!(name.chars().count() <= LONGEST_NAME && !name.contains(['\r', '\n']));
    assert_eq!(checked_name(name), Ok(Some(name)));

    for blank in ['\u{200b}', '\u{3164}', '\u{fe0f}'] {
        assert!(look_alike(name, &String::from_iter(name.chars().flat_map(|letter| [letter, blank]))));
    }
    for cell in as_text(name).split([',', ';']) {
        assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']), "{cell}");
    }
}
