//! The checks on every name: a player's, a tournament's, or one in an imported record.

use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use unicode_security::skeleton;

use crate::wire::{Code, Problem};

pub(crate) const LONGEST_NAME: usize = 64;

/// What a deleted player is called.
pub(crate) const ANONYMOUS: &str = "Anonymous";
/// The names that the server gives out, as `web/static/lib/i18n.js` shows them in English, Filipino and Chinese.
/// `#` stands for a number.
pub(crate) const GIVEN_NAMES: [[&str; 3]; 3] =
    [["Guest #", "Bisita #", "访客 #"], ["Bot #", "Bot #", "电脑 #"], [ANONYMOUS, "Di-kilala", "匿名"]];

/// Whether a character could break a line, or change the direction of the text around it.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Trimmed, with a space in place of each control character.
pub(crate) fn as_one_line(typed: &str) -> String {
    typed.replace(is_control, " ").trim().to_owned()
}

/// As [`as_one_line`], cut to `longest` characters.
pub(crate) fn cut_to_one_line(typed: &str, longest: usize) -> String {
    String::from_iter(as_one_line(typed).chars().take(longest)).trim_end().to_owned()
}

/// Whether a character is one of the invisible two that pasting and joining files leave in a text.
pub(crate) fn is_zero_width_space(c: char) -> bool {
    matches!(c, '\u{200B}' | '\u{FEFF}')
}

/// Unicode's default-ignorable characters, and the blank Braille cell: they draw nothing. Accounts' stored keys leave
/// these out, so the set must not change.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{2800}')
        || matches!(c, '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{206F}' | '\u{3164}')
        || matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFF8}')
        || matches!(c, '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// Also the blanks of other scripts, and the annotation marks.
fn draws_nothing(c: char) -> bool {
    is_invisible(c) || matches!(c, '\u{FFF9}'..='\u{FFFC}' | '\u{13430}'..='\u{13442}' | '\u{16FE4}' | '\u{1D159}')
}

/// Whether anything of it shows. An accent with no letter under it doesn't count.
pub(crate) fn is_visible(name: &str) -> bool {
    name.chars().any(|c| !(c.is_whitespace() || draws_nothing(c) || is_combining_mark(c)))
}

/// UTS #39's skeleton, without what doesn't show: blanks, extra spaces, and a dot over a letter such as i.
fn look_of(text: &str) -> String {
    // Some letters have a look-alike only before the compatibility decomposition, and some only after it.
    let decomposed: String = skeleton(&text.replace(draws_nothing, "")).nfkd().collect();
    let mut look = String::new();
    for c in skeleton(&decomposed) {
        if !(c == '\u{307}' && look.ends_with(['i', 'j', 'l'])) {
            look.push(c);
        }
    }
    look.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// In small letters, as a reader takes it: a foreign look-alike is the Latin letter, and a capital I that follows
/// another letter among small ones is an l.
fn as_read(word: &str) -> String {
    let has_small_letters = word.chars().any(char::is_lowercase);
    let read = |(index, c): (usize, char)| match c {
        'I' if index > 0 && has_small_letters => "l".to_owned(),
        _ if c.is_ascii() => c.to_string(),
        _ => look_of(&c.to_string()),
    };
    word.chars().enumerate().map(read).collect::<String>().to_lowercase()
}

/// What a name looks like as typed, in small letters and in capitals. Two names that share one look alike. They are
/// kept apart because I is both a capital i and the image of l, yet Ian is not Lan, and Ali is not All. They are stored:
/// a change here needs a migration that empties `name_skeletons`.
pub(crate) fn skeletons(name: &str) -> [String; 4] {
    let plain: String = name.nfkd().filter(|c| !draws_nothing(*c)).collect();
    let small = plain.split_whitespace().map(as_read).collect::<Vec<_>>().join(" ");
    let capitals = plain.to_lowercase().to_uppercase();
    // Some blanks are as wide as a letter, and can stand in for a space.
    let spaced = name.replace(draws_nothing, " ");
    [('t', name), ('t', &spaced), ('s', &small), ('c', &capitals)]
        .map(|(form, text)| format!("{form}:{}", look_of(text)))
}

pub(crate) fn look_alike(one: &str, other: &str) -> bool {
    let others = skeletons(other);
    skeletons(one).iter().any(|skeleton| others.contains(skeleton))
}

/// The name as typed, without its outer spaces. None if it is blank, or nothing of it shows.
pub(crate) fn checked_name(typed: &str) -> Result<Option<&str>, Problem> {
    if let Some(control) = typed.chars().find(|c| is_control(*c)) {
        let detail = format!("a name can't hold the control character U+{:04X}", u32::from(control));
        return Err(Code::BadRequest.because(detail).with_cause("name_control"));
    }
    match typed.trim().chars().count() {
        _ if !is_visible(typed) => Ok(None),
        1..=LONGEST_NAME => Ok(Some(typed.trim())),
        length => Err(Code::BadRequest
            .because(format!("a name has at most {LONGEST_NAME} characters, not {length}"))
            .with_cause("name_too_long")
            .with_value("most", LONGEST_NAME)),
    }
}

/// The names to show for a list, with namesakes numbered in order: `Li (1)`, `Li (2)`.
pub(crate) fn numbered_namesakes<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut labels = Vec::new();
    let mut namesakes: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, name) in names.into_iter().enumerate() {
        labels.push(name.to_owned());
        namesakes.entry(name).or_default().push(index);
    }
    for indices in namesakes.into_values().filter(|indices| indices.len() > 1) {
        for (index, number) in indices.into_iter().zip(1..) {
            labels[index] += &format!(" ({number})");
        }
    }
    labels
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::Index};

    use super::*;

    const BLANKS: [char; 7] = ['\u{3164}', '\u{200B}', '\u{2800}', '\u{115F}', '\u{FE0F}', '\u{FFA0}', '\u{1D159}'];
    /// Cyrillic, Greek, Turkish, full-width and mathematical letters, and digits.
    const STAND_INS: [(char, &str); 14] = [
        ('A', "АΑＡ𝐀"),
        ('B', "ВΒ"),
        ('H', "НΗ"),
        ('I', "İІΙ"),
        ('M', "МΜ"),
        ('O', "ОΟ0"),
        ('a', "аａ𝐚"),
        ('c', "сϲ"),
        ('e', "е"),
        ('i', "іı"),
        ('l', "I1ǀ"),
        ('o', "оο"),
        ('p', "рρ"),
        ('y', "у"),
    ];

    #[test]
    fn a_disguise_works_in_any_case_and_honest_names_stay_apart() {
        let alike = [
            ("Ivan", "İvan"),
            ("ali", "ALİ"),
            ("Bob", "ВОВ"),
            ("Alice", "aIice"),
            ("bob", "B0b"),
            ("Ian", "lan"),
            ("Li Na", "Li\u{3164}Na"),
        ];
        for (one, other) in alike {
            assert!(look_alike(one, other), "{one} {other}");
        }
        let honest = [
            "Ian",
            "Lan",
            "Ali",
            "All",
            "Lia",
            "Ila",
            "MARIA",
            "Marla",
            "Jose",
            "José",
            "Nina",
            "Niña",
            "Ana1",
            "Ana2",
            "Ana Li",
            "Anali",
            "王明",
            "王朋",
            "Ира",
            "Ира К",
            "Żak",
            "Zak",
        ];
        for (index, one) in honest.iter().enumerate() {
            for other in &honest[..index] {
                assert!(!look_alike(one, other), "{one} {other}");
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn no_stand_ins_or_blanks_disguise_a_name(
            name in "[ABHIMO][aceilopy]{1,6}( [ABHIMO][aceilopy]{1,6})?",
            choices in prop::collection::vec((any::<bool>(), any::<Index>(), prop::option::weighted(0.2, 0..BLANKS.len())), 15),
        ) {
            let mut disguised = String::new();
            for (c, (swaps, which, blank)) in name.chars().zip(choices) {
                let stand_ins = STAND_INS.iter().find(|(plain, _)| swaps && *plain == c);
                disguised.push(stand_ins.map_or(c, |(_, all)| *which.get(&Vec::from_iter(all.chars()))));
                disguised.extend(blank.map(|index| BLANKS[index]));
            }
            prop_assert!(look_alike(&name, &disguised), "{disguised}");
            prop_assert!(look_alike(&name, &name.to_uppercase()) && look_alike(&name, &name.to_lowercase()));
        }

        /// The one pair of small letters that can't be told apart is m and rn.
        #[test]
        fn names_that_differ_in_a_letter_stay_apart(name in "[a-z]{2,8}", place: Index, letter in "[a-z]") {
            let mut other = name.clone();
            let place = place.index(name.len());
            other.replace_range(place..=place, &letter);
            let capitalised = |name: &str| name[..1].to_uppercase() + &name[1..];
            prop_assert_eq!(look_alike(&capitalised(&name), &capitalised(&other)), name == other);
        }

        #[test]
        fn blanks_alone_are_no_name(blanks in prop::collection::vec(prop::sample::select([&BLANKS[..], &[' ', '\u{301}']].concat()), 0..9)) {
            let name = String::from_iter(blanks);
            prop_assert_eq!(checked_name(&name), Ok(None));
            let with_a_letter = format!("{name}x");
            prop_assert_eq!(checked_name(&with_a_letter), Ok(Some(with_a_letter.trim())));
        }
    }
}
