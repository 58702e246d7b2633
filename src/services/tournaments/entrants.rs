//! Who plays: entries, withdrawals, a class and its cards.

use std::collections::HashSet;

use uuid::Uuid;

use super::{Tournaments, entry_cost::bytes_of_entries};
use crate::{
    domain::{
        bots::{bot_copy_id, checked_bot_level},
        names::checked_name,
        tournament::{MOST_ENTRANTS, TournamentState},
    },
    services::{
        idempotency::replay_or,
        players::{Identity, code_hash, new_code},
    },
    store::{IdempotencyClaim, PlayerKind},
    support::time::{DAY, Millis},
    wire::{Card, Cards, Code, Entered, EntrantKind, NewEntrant, Player, Problem, Pupils},
};

const CARD_LIFE: Millis = 30 * DAY;

impl Tournaments {
    pub(crate) async fn enter(
        &self,
        id: Uuid,
        caller: &Identity,
        asked: &NewEntrant,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Entered, Problem> {
        replay_or(&self.store, claim, self.add_entrant(id, caller, asked, claim)).await
    }

    async fn add_entrant(
        &self,
        id: Uuid,
        caller: &Identity,
        asked: &NewEntrant,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Entered, Problem> {
        self.limits.entrants.admit(&caller.player.id)?;
        let agent = match asked.player {
            Some(player) => self.store.agent(player).await?,
            None => None,
        };
        self.change(id, claim, |tournament| {
            let is_organiser = tournament.require_organiser(caller.player.id);
            let (player, kind) = match (asked.bot, asked.player) {
                (None, None)
                    if tournament.settings.closed
                        && is_organiser.is_err()
                        && !tournament.is_paused(caller.player.id) =>
                {
                    return Err(Code::Forbidden
                        .because("only the organiser enters players in this tournament")
                        .with_cause("organiser_only"));
                }
                (None, None) if caller.kind == PlayerKind::Bot => (caller.player.clone(), EntrantKind::Bot),
                (None, None) => (caller.player.clone(), EntrantKind::Person),
                (Some(level), None) => is_organiser.and_then(|()| another_bot(tournament, level))?,
                (None, Some(player)) => {
                    is_organiser.and_then(|()| named_entrant(tournament, player, agent.as_ref()))?
                }
                (Some(_), Some(_)) => return Err(Code::BadRequest.because("give either bot or player, not both")),
            };
            let first = tournament.entrants.len();
            tournament.enter(player.clone(), kind, rand::random())?;
            self.pay_for_entries(caller.player.id, tournament, first)?;
            Ok(Entered { player })
        })
        .await
    }

    /// For the entrants from the place `first` on. One who comes back is not among them, and is never refused.
    fn pay_for_entries(&self, payer: Uuid, tournament: &TournamentState, first: usize) -> Result<(), Problem> {
        match bytes_of_entries(tournament, first) {
            0 => Ok(()),
            bytes => self.limits.storage.spend(payer, bytes),
        }
    }

    pub(crate) async fn withdraw(&self, id: Uuid, caller: Uuid, player: Uuid) -> Result<(), Problem> {
        self.change(id, None, |tournament| {
            if caller != player {
                tournament.require_organiser(caller)?;
            }
            tournament.withdraw(player)
        })
        .await
    }

    /// Enters all of them or none.
    pub(crate) async fn enter_pupils(
        &self,
        id: Uuid,
        caller: Uuid,
        names: &[String],
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Pupils, Problem> {
        replay_or(&self.store, claim, self.add_pupils(id, caller, names, claim)).await
    }

    async fn add_pupils(
        &self,
        id: Uuid,
        caller: Uuid,
        names: &[String],
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Pupils, Problem> {
        for _ in names.iter().take(MOST_ENTRANTS) {
            self.limits.entrants.admit(&caller)?;
        }
        self.change(id, claim, |tournament| {
            tournament.require_organiser(caller)?;
            let first = tournament.entrants.len();
            let mut players = Vec::new();
            for (typed, number) in names.iter().zip(1..) {
                let name =
                    checked_name(typed).and_then(|name| name.ok_or_else(|| Code::BadRequest.because("it is blank")));
                let name = name.map_err(|cause| Code::BadRequest.because(format!("name {number}: {cause}")))?;
                let player = Player::guest(Uuid::new_v4(), name.to_owned());
                tournament.enter(player.clone(), EntrantKind::Pupil, rand::random())?;
                players.push(player);
            }
            self.pay_for_entries(caller, tournament, first)?;
            Ok(Pupils { players })
        })
        .await
    }

    pub(crate) async fn issue_cards(&self, id: Uuid, caller: Uuid, wanted: &HashSet<Uuid>) -> Result<Cards, Problem> {
        let store = &self.store;
        let tournament = self.load(id).await?;
        tournament.require_organiser(caller)?;
        let pupils = tournament.entrants.into_iter().filter(|entrant| entrant.kind == EntrantKind::Pupil);
        let pupils = pupils.map(|entrant| entrant.player).filter(|player| wanted.contains(&player.id));
        let cards: Vec<Card> = pupils.map(|player| Card { player, code: new_code() }).collect();
        if cards.len() < wanted.len() {
            return Err(Code::BadRequest.because("cards are only for the pupils on this tournament's class list"));
        }
        let hashes: Vec<_> = cards.iter().map(|card| (card.player.id, code_hash(&card.code))).collect();
        let mut tx = store.begin().await?;
        if let Some(player) = tx.replace_cards(id, &hashes, store.now() + CARD_LIFE, store.now()).await? {
            let name = cards.iter().find(|card| card.player.id == player).map_or("", |card| &card.player.name);
            return Err(Code::BadRequest
                .because(format!("{name} has made an account or deleted their player, and needs no card"))
                .with_cause("needs_no_card")
                .with_value("name", name));
        }
        tx.commit().await?;
        self.players.forget(|player| wanted.contains(&player));
        Ok(Cards { cards })
    }
}

/// The first copy of this level that has not been entered.
fn another_bot(tournament: &TournamentState, level: i64) -> Result<(Player, EntrantKind), Problem> {
    let level = checked_bot_level(level)?;
    let entered: HashSet<Uuid> = tournament.entrants.iter().map(|entrant| entrant.player.id).collect();
    let copy = (0..=u16::MAX).find(|&copy| !entered.contains(&bot_copy_id(level, copy))).expect("fewer may enter");
    let name = if copy == 0 { format!("Bot {level}") } else { format!("Bot {level} ({})", copy + 1) };
    Ok((Player::guest(bot_copy_id(level, copy), name), EntrantKind::Bot))
}

/// An organiser can't enter just anyone: only an entrant who withdrew, or an agent, which has no way to enter itself.
fn named_entrant(
    tournament: &TournamentState,
    player: Uuid,
    agent: Option<&Player>,
) -> Result<(Player, EntrantKind), Problem> {
    if let Some(entrant) = tournament.entrant(player).map(|index| &tournament.entrants[index]) {
        return Ok((entrant.player.clone(), entrant.kind));
    }
    let agent = agent.ok_or_else(|| Code::NotFound.because(format!("{player} is no agent, and has not entered")))?;
    tournament.settings.check_for_agents()?;
    Ok((agent.clone(), EntrantKind::Agent))
}
