//! The languages that a push can be in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Language {
    #[default]
    En,
    Fil,
    Zh,
}

impl Language {
    pub(crate) fn tag(self) -> &'static str {
        self.pick(["en", "fil", "zh"])
    }

    /// Chooses among the English, the Filipino and the Chinese.
    pub(super) fn pick<T>(self, [en, fil, zh]: [T; 3]) -> T {
        match self {
            Language::En => en,
            Language::Fil => fil,
            Language::Zh => zh,
        }
    }

    /// The most wanted one in an `Accept-Language` header, or in a single tag.
    pub(crate) fn best_of(accepted: &str) -> Option<Language> {
        let weighted = accepted.split(',').filter_map(|item| {
            let (tag, weight) = item.split_once(';').unwrap_or((item, "q=1"));
            let weight: f32 = weight.trim().strip_prefix("q=")?.parse().ok()?;
            Some((Language::of_tag(tag)?, weight)).filter(|_| weight > 0.0)
        });
        weighted.min_by(|(_, one), (_, other)| other.total_cmp(one)).map(|(language, _)| language)
    }

    fn of_tag(tag: &str) -> Option<Language> {
        match tag.trim().split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Language::En),
            "fil" | "tl" => Some(Language::Fil),
            "zh" => Some(Language::Zh),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_wanted_known_language_wins() {
        let headers = ["zh-CN,zh;q=0.9,en;q=0.8", "de, en;q=0.5, TL-ph;q=0.7", "en,fil", "zh;q=0, *", ""];
        let best = [Some(Language::Zh), Some(Language::Fil), Some(Language::En), None, None];
        assert_eq!(headers.map(Language::best_of), best);
    }
}
