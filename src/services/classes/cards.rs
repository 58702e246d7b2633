//! Who may print whose card. A code is as good as its pupil's password, so only the pupil's present teachers get one:
//! those of their class, or if they have no class, the organisers of the tournament that listed them.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::Classes;
use crate::{
    domain::class::{MOST_PUPILS, teacher_only},
    services::{
        players::{code_hash, new_code},
        storage_budget::ROW_BYTES,
    },
    store::{SecretHash, Tx},
    support::time::{DAY, Millis},
    wire::{Card, Cards, CheckedCodes, Code, EntrantKind, NewClassCards, Player, Problem},
};

/// A school year, and the holidays on both sides of it.
pub(super) const CLASS_CARD_LIFE: Millis = 500 * DAY;
const TOURNAMENT_CARD_LIFE: Millis = 30 * DAY;
/// Past this, printing is refused. Dropping the oldest code could end the very card that the pupil holds.
const MOST_CODES: u32 = 200;

fn new_cards(pupils: impl IntoIterator<Item = Player>) -> Vec<Card> {
    pupils.into_iter().map(|player| Card { player, code: new_code() }).collect()
}

fn hashes(cards: &[Card]) -> Vec<(Uuid, SecretHash)> {
    cards.iter().map(|card| (card.player.id, code_hash(&card.code))).collect()
}

impl Classes {
    /// In the order of the list.
    pub(crate) async fn issue_cards(&self, id: Uuid, caller: Uuid, asked: &NewClassCards) -> Result<Cards, Problem> {
        // Ending a lost card must always be possible, and frees as much as it stores.
        if !asked.revoke {
            self.limits.storage.admit(caller)?;
        }
        let (mut tx, class) = self.begin_change(id, caller).await?;
        let wanted: HashSet<Uuid> = match &asked.players {
            Some(players) => {
                players.iter().map(|&id| class.active_pupil(id).map(|pupil| pupil.id)).collect::<Result<_, _>>()?
            }
            None => class.listed().map(|pupil| pupil.id).collect(),
        };
        let pupils = class.active().filter(|pupil| wanted.contains(&pupil.id)).map(|pupil| pupil.player()).collect();
        if !asked.revoke {
            let cards = self.add_cards(&mut tx, caller, pupils).await?;
            tx.commit().await?;
            return Ok(cards);
        }
        let wanted = Vec::from_iter(wanted);
        tx.touch_tournaments_of(None, &wanted).await?;
        let revoked = tx.revoke_cards(&wanted, self.store.now()).await?;
        let cards = self.add_cards(&mut tx, caller, pupils).await?;
        self.commit_change(tx, &revoked).await?;
        Ok(cards)
    }

    /// Adds a code for each of these pupils of a class that the transaction has locked.
    pub(super) async fn add_cards(&self, tx: &mut Tx, teacher: Uuid, pupils: Vec<Player>) -> Result<Cards, Problem> {
        let now = self.store.now();
        let ids = Vec::from_iter(pupils.iter().map(|pupil| pupil.id));
        let full = tx.pupil_with_codes(&ids, MOST_CODES, now).await?;
        if let Some(Player { name, .. }) = pupils.iter().find(|pupil| Some(pupil.id) == full) {
            return Err(Code::Forbidden
                .because(format!("{name}'s card has been printed {MOST_CODES} times: revoke its codes with a new card"))
                .with_cause("too_many_codes")
                .with_value("name", name)
                .with_value("most", MOST_CODES));
        }
        let cards = new_cards(pupils);
        tx.add_class_cards(&hashes(&cards), now + CLASS_CARD_LIFE).await?;
        self.limits.storage.charge(teacher, ROW_BYTES * cards.len() as u64);
        Ok(Cards { cards, expires_at: self.store.calendar().timestamp(now + CLASS_CARD_LIFE) })
    }

    /// Replaces the cards of some of a tournament's pupils, and signs them out everywhere.
    pub(crate) async fn replace_cards_in_tournament(
        &self,
        id: Uuid,
        caller: Uuid,
        wanted: &HashSet<Uuid>,
    ) -> Result<Cards, Problem> {
        let tournament = self.tournaments.load(id).await?;
        tournament.require_organiser(caller)?;
        let pupils = tournament.entrants.into_iter().filter(|entrant| entrant.kind == EntrantKind::Pupil);
        let cards = new_cards(pupils.map(|entrant| entrant.player).filter(|player| wanted.contains(&player.id)));
        if cards.len() < wanted.len() {
            return Err(Code::BadRequest.because("cards are only for the pupils on this tournament's class list"));
        }
        let ids = Vec::from_iter(wanted.iter().copied());
        let now = self.store.now();
        let mut tx = self.store.begin().await?;
        tx.touch_tournaments_of(None, &ids).await?;
        let revoked: HashSet<Uuid> = tx.revoke_cards(&ids, now).await?.into_iter().collect();
        let in_classes: HashMap<Uuid, bool> = tx.pupils_in_classes(&ids, caller).await?.into_iter().collect();
        if in_classes.values().any(|is_taught| !is_taught) {
            return Err(teacher_only());
        }
        if let Some(name) = cards.iter().find(|card| !revoked.contains(&card.player.id)).map(|card| &card.player.name) {
            return Err(Code::BadRequest
                .because(format!("{name} has made an account or deleted their player, and needs no card"))
                .with_cause("needs_no_card")
                .with_value("name", name));
        }
        let (of_classes, own): (Vec<_>, Vec<_>) =
            hashes(&cards).into_iter().partition(|(pupil, _)| in_classes.contains_key(pupil));
        tx.add_class_cards(&of_classes, now + CLASS_CARD_LIFE).await?;
        tx.add_tournament_cards(id, &own, now + TOURNAMENT_CARD_LIFE).await?;
        self.commit_change(tx, &ids).await?;
        let shortest_life = if own.is_empty() { CLASS_CARD_LIFE } else { TOURNAMENT_CARD_LIFE };
        Ok(Cards { cards, expires_at: self.store.calendar().timestamp(now + shortest_life) })
    }

    /// Anyone else's good code reads as a bad one, so this is no faster way to guess.
    pub(crate) async fn check_codes(&self, caller: Uuid, codes: &[String]) -> Result<CheckedCodes, Problem> {
        if codes.len() > MOST_PUPILS {
            return Err(Code::BadRequest.because(format!("at most {MOST_PUPILS} codes can be checked at once")));
        }
        let hashes = Vec::from_iter(codes.iter().map(|code| code_hash(code)));
        let good = self.store.good_codes(caller, &hashes).await?;
        Ok(CheckedCodes { good: hashes.iter().map(|hash| good.contains(&hash[..])).collect() })
    }
}
