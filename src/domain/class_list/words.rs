//! The keywords of class lists' headers and titles, in the site's languages and a few others.

use super::looks::{has_digit, is_caption, looks_like_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Given,
    Family,
    /// "Name": the whole of it, or whichever part has no column of its own.
    Name,
    /// "Student": the name, unless another column is that.
    Pupil,
}

const GIVEN: &str = "first firstname given givenname forename unangpangalan 名 vorname prénom prenom voornaam";
const FAMILY: &str =
    "last lastname surname family familyname apelyido 姓 姓氏 nachname familienname apellido achternaam";
const NAME: &str = "name fullname completename displayname pangalan buongpangalan 姓名 名字 nom nombre nome naam";
const PUPIL: &str = "student pupil learner player child children participant magaaral estudyante 学生 學生 选手 schüler \
                     élève alumno boys girls 男生 女生";
/// Words that are nobody's name, and words of titles, which may be.
const GROUP: &str = "total subtotal combined average kabuuan male female lalaki babae 男 女";
const TITLE: &str = "class classroom grade year section form period homeroom room group list roster register school teacher \
                     adviser tournament count exported generated printed report baitang seksyon klase listahan \
                     talaan klasse score highest lowest mean median deviation";
const CHINESE_TITLE: [&str; 14] =
    ["最高", "最低", "及格", "名单", "名單", "名册", "年级", "年級", "合计", "总计", "小计", "平均", "人数", "班主任"];

/// A plural counts too.
fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word || Some(known) == word.strip_suffix('s'))
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// What a column with this heading holds, if it is a name or a part of one.
pub(super) fn heading(cell: &str) -> Option<Heading> {
    // "Student 7" is a pupil, and a remark in brackets says nothing of the column.
    let words = words(cell.split(['(', '（']).next().filter(|cell| !has_digit(cell))?);
    // Such as "Student's last name" and "Name of pupil".
    let rest = words.iter().filter(|word| !is_among(PUPIL, word) && !is_among("s of ng", word));
    let rest = String::from_iter(rest.map(String::as_str)).replace("学生", "");
    let kinds = [(GIVEN, Heading::Given), (FAMILY, Heading::Family), (NAME, Heading::Name)];
    let kind = kinds.into_iter().find(|(known, _)| is_among(known, &rest)).map(|(_, kind)| kind);
    let is_heading = |word: &String| kinds.iter().any(|(known, _)| is_among(known, word));
    let is_compound = (cell.contains(',') || words.iter().any(|word| is_among(NAME, word))) && words.len() > 1;
    let is_compound = is_compound && words.iter().all(is_heading);
    kind.or(is_compound.then_some(Heading::Name)).or(is_among(PUPIL, &words.concat()).then_some(Heading::Pupil))
}

/// Whether text may be a title or a total. It may also be a name.
pub(super) fn has_keyword(text: &str) -> bool {
    text.ends_with('班') || words(text).iter().any(|word| is_among(TITLE, word) || is_among(GROUP, word))
}

/// Whether text is surely no pupil: a heading, a title, a group or a total.
pub(super) fn is_label(text: &str) -> bool {
    let is_marked = text.starts_with(['#', '`']) || is_caption(text);
    let is_group = !text.is_empty() && text.split(' ').all(|word| is_among(GROUP, &word.to_lowercase()));
    let begins_as_title = text.ends_with('班') || words(text).first().is_some_and(|word| has_keyword(word));
    let is_title = (begins_as_title && !looks_like_name(text)) || CHINESE_TITLE.iter().any(|word| text.contains(word));
    is_marked || is_group || is_title || heading(text).is_some()
}
