//! The title and body of each push, in English, Filipino and Chinese.

use super::Language;
use crate::{
    domain::names::GIVEN_NAMES,
    rules::GameKind,
    support::time::{DAY, HOUR, MINUTE, Millis},
    wire::OfferKind,
};

/// A game that is not here goes by its title.
const CHINESE_GAMES: [(&str, &str); 3] = [("kalah", "卡拉棋"), ("sungka", "菲律宾播棋"), ("watermelon", "西瓜棋")];

#[derive(Clone, Copy, Debug)]
pub(crate) enum News {
    Turn,
    /// A turn that has come by the opponent's swap.
    Swapped,
    Reminder {
        left: Millis,
    },
    Start {
        is_my_turn: bool,
    },
    /// None for a game that was called off.
    End {
        half_points: Option<u8>,
    },
    Offer(OfferKind),
    Challenge,
    /// With no opponent yet, the name is the opener's.
    Fixture {
        has_opponent: bool,
    },
}

pub(crate) struct Wording<'a> {
    pub language: Language,
    pub news: News,
    pub game: GameKind,
    pub opponent: &'a str,
    /// Named only on a device that several players share.
    pub reader: Option<&'a str>,
}

impl Wording<'_> {
    pub(crate) fn title(&self) -> String {
        let headline = self.headline();
        let Some(reader) = self.reader else { return headline };
        format!("{}{}{headline}", self.name(reader), self.language.pick([": ", ": ", "："]))
    }

    fn headline(&self) -> String {
        let forms = match self.news {
            News::Reminder { left } => return self.time_left(left),
            News::Turn => ["Your turn", "Tira mo na", "轮到你了"],
            News::Swapped => [
                "{name} swapped sides, and it is your turn",
                "Nakipagpalit ng panig si {name}, at tira mo na",
                "{name} 选择了交换，轮到你了",
            ],
            News::Start { is_my_turn: true } => {
                ["Your game has begun, and it is your turn", "Simula na ang laro, at tira mo na", "对局开始，轮到你了"]
            }
            News::Start { is_my_turn: false } => ["Your game has begun", "Simula na ang laro mo", "对局开始了"],
            News::End { half_points: None } => ["The game was called off", "Hindi itinuloy ang laro", "对局取消"],
            News::End { half_points: Some(0) } => ["You lost", "Natalo ka", "你输了"],
            News::End { half_points: Some(1) } => ["The game is a draw", "Tabla ang laro", "和棋"],
            News::End { half_points: Some(_) } => ["You won!", "Panalo ka!", "你赢了！"],
            News::Offer(OfferKind::Draw) => ["{name} offers a draw", "Nag-aalok ng tabla si {name}", "{name} 提议和棋"],
            News::Offer(OfferKind::Takeback) => {
                ["{name} asks for a takeback", "Gustong bawiin ni {name} ang tira", "{name} 请求悔棋"]
            }
            News::Offer(OfferKind::Rematch) => {
                ["{name} wants a rematch", "Gusto pa ni {name} ng isa", "{name} 想再来一局"]
            }
            News::Challenge => ["{name} challenges you", "Hinahamon ka ni {name}", "{name} 向你发起挑战"],
            News::Fixture { .. } => {
                ["A game has been set for you", "May larong itinakda para sa iyo", "有人为你安排了一场对局"]
            }
        };
        self.language.pick(forms).replace("{name}", &self.name(self.opponent))
    }

    pub(crate) fn body(&self) -> String {
        let title = self.game.title();
        let chinese = CHINESE_GAMES.into_iter().find(|(name, _)| *name == self.game.name());
        let game = self.language.pick([title, title, chinese.map_or(title, |(_, chinese)| chinese)]);
        let form = self.language.pick(match self.news {
            News::Fixture { has_opponent: false } => {
                ["{game}, set by {name}", "{game}, itinakda ni {name}", "{name} 安排的{game}对局"]
            }
            _ => ["{game} against {name}", "{game} laban kay {name}", "与 {name} 的{game}对局"],
        });
        form.replace("{game}", game).replace("{name}", &self.name(self.opponent))
    }

    fn time_left(&self, left: Millis) -> String {
        let (unit, [en, fil, zh]) = match left {
            _ if left >= 2 * DAY => (DAY, ["day", "araw", "天"]),
            _ if left >= 2 * HOUR => (HOUR, ["hour", "oras", "小时"]),
            _ => (MINUTE, ["minute", "minuto", "分钟"]),
        };
        let count = ((left + unit / 2) / unit).max(1);
        let plural = if count == 1 { "" } else { "s" };
        self.language.pick([
            format!("About {count} {en}{plural} left to move"),
            format!("Mga {count} {fil} na lang para tumira"),
            format!("还剩约 {count} {zh}，请走棋"),
        ])
    }

    fn name(&self, stored: &str) -> String {
        let (stem, number) = stored.split_at(stored.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let form = if number.is_empty() { stem.to_owned() } else { format!("{stem}#") };
        match GIVEN_NAMES.into_iter().find(|[english, ..]| *english == form && !stored.contains('#')) {
            Some(forms) => self.language.pick(forms).replace('#', number),
            None => stored.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn given_names_are_translated_and_chosen_ones_are_not() {
        let body = |opponent| {
            Wording { language: Language::Zh, news: News::Turn, game: GameKind::Kalah, opponent, reader: None }.body()
        };
        let names = ["Guest 3159", "Bot 4", "Anonymous", "Guest #", "Bo 4", "{game}"];
        let shown = ["访客 3159", "电脑 4", "匿名", "Guest #", "Bo 4", "{game}"];
        assert_eq!(names.map(body), shown.map(|name| format!("与 {name} 的卡拉棋对局")));
    }
}
