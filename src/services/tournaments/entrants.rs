//! Who plays: entries, withdrawals, classes, and the tournament's own pupils.

use std::collections::HashSet;

use uuid::Uuid;

use super::{Tournaments, entry_cost::bytes_of_entries};
use crate::{
    domain::{
        bots::{bot_copy_id, checked_bot_level},
        class::{PupilListing, pupil_names, taught_by},
        tournament::{MOST_ENTRANTS, TournamentState},
    },
    services::{class_rules::check_may_meet_strangers, idempotency::replay_or, players::Identity},
    store::{IdempotencyClaim, PlayerKind},
    wire::{Code, Entered, EntrantKind, NewEntrant, Player, Problem, Pupils},
};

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
        match (asked.class, asked.bot, asked.player) {
            (Some(class), None, None) => {
                return self.add_class(id, caller.player.id, class, asked.absent.as_deref(), claim).await;
            }
            (Some(_), ..) => return Err(Code::BadRequest.because("give class without bot or player")),
            _ if asked.absent.is_some() => return Err(Code::BadRequest.because("absent is for entering a class")),
            _ => {}
        }
        let agent = match asked.player {
            Some(player) => self.store.agent(player).await?,
            None => None,
        };
        if agent.is_some() {
            self.check_may_enter_agents(caller).await?;
        }
        let listing = self.store.pupil_class(asked.player.unwrap_or(caller.player.id)).await?;
        let may_meet_strangers = match caller.kind {
            PlayerKind::Pupil => check_may_meet_strangers(&self.store, caller.player.id).await,
            _ => Ok(()),
        };
        let has_banned_organiser = self.store.has_banned_organiser(id).await?;
        self.change(id, claim, |tournament| {
            let is_organiser = tournament.require_organiser(caller.player.id);
            let (player, kind) = match (asked.bot, asked.player) {
                (None, None) => match own_entry(tournament, caller, listing.as_ref())? {
                    with_class @ (_, EntrantKind::Pupil) => with_class,
                    _ if has_banned_organiser && is_organiser.is_err() => return Err(organiser_is_banned()),
                    alone => may_meet_strangers.clone().map(|()| alone)?,
                },
                (Some(level), None) => is_organiser.and_then(|()| another_bot(tournament, level))?,
                (None, Some(player)) => {
                    is_organiser.and_then(|()| named_entrant(tournament, player, agent.as_ref()))?
                }
                (Some(_), Some(_)) => return Err(Code::BadRequest.because("give either bot or player, not both")),
            };
            if let Some(listing) = &listing {
                tournament.require_still_in_class(player.id, listing)?;
            }
            let first = tournament.entrants.len();
            tournament.enter(player.clone(), kind, rand::random())?;
            self.pay_for_entries(caller.player.id, tournament, first)?;
            Ok(Entered::One { player })
        })
        .await
    }

    async fn add_class(
        &self,
        id: Uuid,
        caller: Uuid,
        class: Uuid,
        absent: Option<&[Uuid]>,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Entered, Problem> {
        let class = taught_by(self.store.class(class).await?, caller)?;
        self.change(id, claim, |tournament| {
            tournament.require_organiser(caller)?;
            let first = tournament.entrants.len();
            tournament.enter_class(&class, absent, rand::random)?;
            self.pay_for_entries(caller, tournament, first)?;
            Ok(Entered::Class { added: tournament.entrants[first..].iter().map(|new| new.player.id).collect() })
        })
        .await
    }

    /// For the entrants from the place `first` on. One who comes back is not among them, and is never refused.
    pub(super) fn pay_for_entries(
        &self,
        payer: Uuid,
        tournament: &TournamentState,
        first: usize,
    ) -> Result<(), Problem> {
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

    pub(crate) async fn own_pupils(&self, id: Uuid, caller: Uuid) -> Result<Pupils, Problem> {
        self.load(id).await?.require_organiser(caller)?;
        Ok(Pupils { players: self.store.classless_pupils(id).await? })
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
            for name in pupil_names(names)? {
                let player = Player::guest(Uuid::new_v4(), name.to_owned());
                tournament.enter(player.clone(), EntrantKind::Pupil, rand::random())?;
                players.push(player);
            }
            self.pay_for_entries(caller, tournament, first)?;
            Ok(Pupils { players })
        })
        .await
    }
}

fn organiser_is_banned() -> Problem {
    Code::Forbidden.because("its organiser is banned, so it takes no entries").with_cause("organiser_only")
}

fn own_entry(
    tournament: &TournamentState,
    caller: &Identity,
    listing: Option<&PupilListing>,
) -> Result<(Player, EntrantKind), Problem> {
    let is_of_its_classes = caller.kind == PlayerKind::Pupil && listing.is_some_and(|own| tournament.is_for(own));
    tournament.require_open_to(caller.player.id, is_of_its_classes)?;
    let kind = match caller.kind {
        PlayerKind::Bot => EntrantKind::Bot,
        _ if is_of_its_classes => EntrantKind::Pupil,
        _ => EntrantKind::Person,
    };
    Ok((caller.player.clone(), kind))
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
