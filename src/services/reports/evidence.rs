//! What a report records of its subject: only what the reporter can see.

use uuid::Uuid;

use super::Reports;
use crate::{
    domain::bots::bot_level,
    store::{ChatRow, ReportedThing},
    support::time::Millis,
    wire::{ChatLine, Code, Imported, NewReport, Player, Problem, ReportKind},
};

/// On each side of a reported line.
const LINES_AROUND: u32 = 10;
/// The latest of a reported game.
const LINES_OF_GAME: u32 = 30;

pub(super) struct Evidence {
    pub thing: ReportedThing,
    /// Whom it is about.
    pub players: Vec<Player>,
    /// Oldest first.
    pub lines: Vec<(Millis, ChatLine)>,
}

fn text_of(imported: &Imported) -> String {
    Vec::from_iter(imported.names.iter().chain([&imported.date]).flatten().map(String::as_str)).join(" · ")
}

impl Reports {
    pub(super) async fn evidence(&self, reporter: Uuid, new: &NewReport) -> Result<Evidence, Problem> {
        let NewReport { kind, subject, room, .. } = *new;
        let (name, mut players, heard): (String, Vec<Player>, Vec<ChatRow>) = match (kind, room) {
            (ReportKind::Line, Some(room)) => {
                let room = self.rooms.room(room).await?;
                let heard = self.chat.heard_around(&room, reporter, Some(subject), LINES_AROUND).await?;
                let reported = heard.iter().find(|row| row.line.id == subject);
                let unheard = || Code::NotFound.because(format!("you have heard no line {subject} in this room"));
                let author = reported.ok_or_else(|| unheard().with_cause("line_gone"))?.line.from.clone();
                (String::new(), vec![author], heard)
            }
            (ReportKind::Name, None) => {
                let player = self.players.record_for(subject, Some(reporter)).await?.player;
                (player.name.clone(), vec![player], Vec::new())
            }
            (ReportKind::Game, None) => {
                let room = self.rooms.room(subject).await?;
                let owners = self.store.players(self.takedowns.owners_of(&room).await?).await?;
                let name = room.settings.imported.as_ref().map(text_of).unwrap_or_default();
                let heard = self.chat.heard_around(&room, reporter, None, LINES_OF_GAME).await?;
                (name, owners.into_values().collect(), heard)
            }
            (ReportKind::Tournament, None) => {
                let tournament = self.tournaments.summary(subject).await?;
                (tournament.name, vec![tournament.organiser], Vec::new())
            }
            _ => return Err(Code::BadRequest.because("send room with a line, and with nothing else")),
        };
        players.retain(|player| player.id != reporter && bot_level(player.id).is_none());
        if players.is_empty() {
            return Err(Code::BadRequest
                .because("a report must be about someone else, and not a built-in bot")
                .with_cause("nobody_to_report"));
        }
        let lines = heard.into_iter().map(|row| (row.at, row.line)).collect();
        Ok(Evidence { thing: ReportedThing { kind, subject, room, name }, players, lines })
    }
}
