//! The keywords of class lists' headers and titles, in the site's languages and a few others.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Given,
    Family,
    /// "Name": the whole of it, or whichever part has no column of its own.
    Name,
    /// "Student": the name, unless another column is that.
    Pupil,
}

const GIVEN: &str = "first firstname firstnames given givenname givennames forename forenames unangpangalan 名 \
                     vorname prénom prenom voornaam";
const FAMILY: &str =
    "last lastname surname family familyname apelyido 姓 姓氏 nachname familienname apellido apellidos achternaam";
const NAME: &str = "name names fullname completename displayname pangalan buongpangalan 姓名 名字 nom nombre nome naam";
const PUPIL: &str = "student students pupil pupils learner learners player players child children participant \
                     participants magaaral estudyante 学生 學生 选手 schüler élève alumno";

/// Words that begin a title, or a line of totals.
const TITLE: &str = "class classroom grade year section form period homeroom room group list roster register school \
                     teacher adviser tournament total totals count exported generated printed report baitang \
                     seksyon klase listahan talaan kabuuan guro klasse";
const GROUP: &str = "boys girls male female males females lalaki babae 男生 女生";
const CHINESE_TITLE: [&str; 7] = ["名单", "名單", "名册", "年级", "年級", "合计", "总计"];

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// What a column with this heading holds, if it is a name or a part of one.
pub(super) fn heading(cell: &str) -> Option<Heading> {
    // "Student 7" is a pupil, and a remark in brackets says nothing of the column.
    let cell = cell.split(['(', '（']).next().filter(|cell| !cell.contains(|letter: char| letter.is_numeric()))?;
    let exactly = |word: &str| {
        let kinds =
            [(GIVEN, Heading::Given), (FAMILY, Heading::Family), (NAME, Heading::Name), (PUPIL, Heading::Pupil)];
        kinds.into_iter().find(|(words, _)| is_among(words, word)).map(|(_, kind)| kind)
    };
    let whole = words(cell).concat();
    // Such as "Student's last name" and "Name of pupil".
    let of_a_pupil = |pupil: &str| match whole.strip_prefix(pupil) {
        Some(rest) => exactly(rest).or_else(|| exactly(rest.strip_prefix('s')?)),
        None => {
            whole.strip_suffix(pupil).and_then(|rest| exactly(rest.strip_suffix("of").or(rest.strip_suffix("ng"))?))
        }
    };
    exactly(&whole).or_else(|| PUPIL.split(' ').find_map(of_a_pupil))
}

/// Whether text reads as a title wherever it stands.
pub(super) fn is_title(text: &str) -> bool {
    let words = words(text);
    let is_group = matches!(words.as_slice(), [word] if is_among(GROUP, word));
    let is_marked = text.starts_with(['#', '`']) || text.ends_with([':', '：']);
    let begins_as_one = words.first().is_some_and(|word| is_among(TITLE, word));
    is_group || is_marked || begins_as_one || CHINESE_TITLE.iter().any(|word| text.contains(word))
}

/// Whether text reads as a title when it stands above the names.
pub(super) fn may_be_title(text: &str) -> bool {
    is_title(text) || text.ends_with('班') || words(text).iter().any(|word| is_among(TITLE, word))
}

pub(super) fn is_chinese(text: &str) -> bool {
    text.chars().all(|letter| matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}'))
}
