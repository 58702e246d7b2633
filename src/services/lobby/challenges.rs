//! Making and answering challenges and seeks.

use uuid::Uuid;

use super::{Lobby, matchmaker::SEEK_LIFE};
use crate::{
    domain::{
        bots::bot_id,
        fair_start, ratings,
        room::{CallOff, RoomSettings},
    },
    rules::{Seat, Setup},
    services::{
        class_rules::check_may_meet_strangers, fair_starts, players::Identity, rooms::cannot_play,
        storage_budget::ROW_BYTES,
    },
    store::{Counted, IdempotencyClaim, PlayerKind, PlayerRecord, Seating},
    support::time::{DAY, MINUTE, Millis},
    wire::{Account, Challenge, ChallengeStatus, Clock, Code, NewChallenge, NewSeek, Player, Problem, Scope, Wish},
};

const LIVE_LIFE: Millis = 10 * MINUTE;
const SLOW_LIFE: Millis = 7 * DAY;
const MOST_OPEN: u32 = 100;
/// The most that a list, or a stream that resumes, tells of.
pub(super) const MOST_LISTED: u32 = 200;

fn check_target(maker: &Player, target: Option<&PlayerRecord>) -> Result<(), Problem> {
    match target {
        None if maker.account == Some(Account::Bot) => {
            Err(Code::Forbidden.because("quick pairing is for people; a bot may challenge"))
        }
        Some(target) if target.player.id == maker.id => {
            Err(Code::BadRequest.because("you can't challenge yourself").with_cause("own_player"))
        }
        Some(target) if target.kind == PlayerKind::Builtin => {
            Err(Code::BadRequest.because("a built-in bot needs no challenge: POST /rooms with `bot`"))
        }
        _ => Ok(()),
    }
}

/// The same for a ban, a block and a class's rule.
fn not_challengeable(target: &Player) -> Problem {
    Code::Forbidden
        .because(format!("{} can't be challenged by you", target.name))
        .with_cause("not_challengeable")
        .with_value("name", &target.name)
}

impl Lobby {
    pub(crate) async fn add_seek(
        &self,
        maker: &Player,
        new: NewSeek,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Challenge, Problem> {
        let setup = Setup::new(new.game).resolved()?;
        let wish =
            Wish { setup, clock: new.clock, rated: new.rated, fair_start: new.fair_start, public: false, seat: None };
        self.propose(maker, None, wish, claim).await
    }

    pub(crate) async fn add_challenge(
        &self,
        maker: &Player,
        new: NewChallenge,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Challenge, Problem> {
        let setup = Setup::of(new.game, new.rules, new.start).resolved()?;
        let NewChallenge { clock, rated, fair_start, public, seat, .. } = new;
        let wish = Wish { setup, clock, rated, fair_start, public, seat };
        self.propose(maker, Some(new.to), wish, claim).await
    }

    /// Challenges a player, or with none, seeks a game. It replaces the maker's earlier one to the same.
    async fn propose(
        &self,
        maker: &Player,
        to: Option<Uuid>,
        wish: Wish,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<Challenge, Problem> {
        // Only the id is stored under the claim, so that a repeat sees the challenge as it stands now.
        if let Some(earlier) = self.store.earlier_answer(claim).await? {
            return self.challenge(maker.id, earlier).await;
        }
        self.rooms.admit_new_room(maker.id)?;
        self.rooms.check_room_count(None, maker.id).await?;
        let mut target = None;
        if let Some(to) = to {
            self.limits.challenges.admit(&(maker.id, to))?;
            target = Some(self.players.record_for(to, Some(maker.id)).await?);
        }
        if to.is_none() || wish.public {
            check_may_meet_strangers(&self.store, maker.id).await?;
        }
        check_target(maker, target.as_ref())?;
        let from = maker.clone();
        let to = target.map(|target| target.player);
        if wish.fair_start {
            fair_start::check(&wish.setup)?;
        }
        if wish.rated {
            ratings::check_settings(&wish.setup, wish.fair_start, to.iter().chain([maker]))?;
        }
        let rating = self.store.ratings([maker.id]).await?.remove(&(maker.id, wish.setup.game)).unwrap_or_default();
        let life = match (&to, wish.clock) {
            (None, _) => SEEK_LIFE,
            (_, Some(Clock::Live { .. })) => LIVE_LIFE,
            _ => SLOW_LIFE,
        };

        let parties = [Some(maker.id), to.as_ref().map(|to| to.id)];
        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &[maker.id]).await?;
        if tx.is_barred(Seating::of(parties).in_public(wish.public)).await? {
            return Err(to.as_ref().map_or_else(cannot_play, not_challengeable));
        }
        let id = Uuid::new_v4();
        let now = self.store.now();
        let new = Challenge {
            id,
            from,
            to,
            wish,
            status: ChallengeStatus::Open,
            bot: None,
            fixture: None,
            room: None,
            created_at: self.store.calendar().timestamp(now),
        };
        if let Some(earlier) = tx.save_answer(claim, &id, now).await? {
            drop(tx);
            return self.challenge(maker.id, earlier).await;
        }
        tx.cancel_challenge_to(maker.id, new.to.as_ref().map(|to| to.id), now).await?;
        if tx.count(Counted::OpenChallenges, maker.id).await? >= MOST_OPEN {
            return Err(Code::Forbidden
                .because(format!("you have {MOST_OPEN} open challenges: cancel one first"))
                .with_cause("too_many_challenges")
                .with_value("most", MOST_OPEN));
        }
        tx.add_challenge(&new, rating.shown(), now, life).await?;
        tx.commit().await?;
        self.limits.storage.charge(maker.id, 2 * ROW_BYTES);
        self.registry.notify_challenge_changed();
        if new.to.is_none() {
            self.has_new_seek.notify_one();
        }
        Ok(new)
    }

    /// The open ones from or to this player.
    pub(crate) async fn challenges(&self, player: Uuid) -> Result<Vec<Challenge>, Problem> {
        Ok(self.store.challenges_of(player, Millis::MAX, MOST_LISTED).await?)
    }

    /// Only its two players can see a challenge.
    pub(crate) async fn challenge(&self, player: Uuid, id: Uuid) -> Result<Challenge, Problem> {
        let is_own = |found: &Challenge| found.to.iter().chain([&found.from]).any(|party| party.id == player);
        let found = self.store.challenge(id).await?.filter(is_own);
        found.ok_or_else(|| Code::NotFound.because(format!("you have no challenge {id}")))
    }

    /// The challenged player accepts the game, or a seeker the bot on offer. Doing so again changes nothing.
    pub(crate) async fn accept(&self, player: Uuid, id: Uuid) -> Result<Challenge, Problem> {
        let Challenge { from, to, wish, status, bot, fixture, .. } = self.challenge(player, id).await?;
        let (players, wish) = match (&to, bot) {
            (Some(to), _) if to.id == player => ([from.id, to.id], wish),
            (Some(_), _) => return Err(Code::Forbidden.because("only the player who is challenged can accept")),
            (None, Some(level)) => ([player, bot_id(level)], Wish { rated: false, ..wish }),
            (None, None) => return Err(Code::Forbidden.because("no bot is on offer yet")),
        };
        match fixture.zip(to) {
            _ if status != ChallengeStatus::Open => {}
            Some((fixture, to)) => drop(self.rooms.join(fixture.room, &to).await?),
            None => {
                self.rooms.admit_new_room(player)?;
                self.start_game(&[id], players, &wish).await?;
            }
        }
        let challenge = self.challenge(player, id).await?;
        let refusal = match challenge.status {
            ChallengeStatus::Accepted => return Ok(challenge),
            ChallengeStatus::Declined => "the challenge was declined",
            ChallengeStatus::Cancelled => "the challenge was cancelled",
            ChallengeStatus::Open | ChallengeStatus::Expired | ChallengeStatus::Other => "the challenge has expired",
        };
        Err(Code::NotPlaying.because(refusal).with_cause("challenge_closed"))
    }

    /// Cancelling a fixture is an organiser's act, even by way of its challenge.
    pub(crate) async fn dismiss_as(&self, caller: &Identity, id: Uuid) -> Result<Challenge, Problem> {
        let player = caller.player.id;
        let Challenge { to, fixture, .. } = self.challenge(player, id).await?;
        if fixture.is_some() && to.is_none_or(|to| to.id != player) {
            caller.require(Scope::Organise)?;
        }
        self.dismiss(player, id).await
    }

    /// Its maker cancels it, or its target declines it. One that is closed already is given as it stands.
    pub(super) async fn dismiss(&self, player: Uuid, id: Uuid) -> Result<Challenge, Problem> {
        let Challenge { from, to, status, fixture, .. } = self.challenge(player, id).await?;
        match fixture {
            _ if status != ChallengeStatus::Open => {}
            // The room's event closes its challenges.
            Some(fixture) => {
                let is_target = to.is_some_and(|to| to.id == player);
                let why = if is_target { CallOff::Declined(fixture.seat) } else { CallOff::Cancelled };
                self.rooms.call_off_if_waiting(fixture.room, why, Some(player)).await?;
            }
            None => {
                let status = if from.id == player { ChallengeStatus::Cancelled } else { ChallengeStatus::Declined };
                let mut tx = self.store.begin().await?;
                tx.close_challenge(id, status, None, self.store.now()).await?;
                tx.commit().await?;
            }
        }
        self.registry.notify_challenge_changed();
        self.challenge(player, id).await
    }

    /// Opens a room in the commit that closes these challenges, or does nothing if any is closed already or the
    /// players are barred. The first player is the one whose wish it is.
    pub(super) async fn start_game(&self, challenges: &[Uuid], players: [Uuid; 2], wish: &Wish) -> Result<(), Problem> {
        let [maker, other] = players.map(Some);
        let maker_is_first = wish.seat.map_or_else(rand::random, |seat| seat == Seat::First);
        let settings =
            RoomSettings::new(wish.setup.clone(), if maker_is_first { [maker, other] } else { [other, maker] });
        let Wish { clock, public, rated, fair_start, .. } = *wish;
        let settings = RoomSettings { clock, public, rated, fair_start, ..settings };
        let room = self.rooms.draft(fair_starts::with_random_board(settings))?;

        let (_locked, mut tx) = self.limits.player_locks.begin(&self.store, &players).await?;
        let now = self.store.now();
        for id in challenges {
            if !tx.close_challenge(*id, ChallengeStatus::Accepted, Some(room.id), now).await? {
                return Ok(());
            }
        }
        for player in players {
            self.rooms.check_room_count(Some(&mut tx), player).await?;
        }
        // Someone who sits down to a game is no longer looking for one.
        if !matches!(wish.clock, Some(Clock::Correspondence { .. })) {
            for player in players {
                tx.cancel_challenge_to(player, None, now).await?;
            }
        }
        self.rooms.commit_with_rooms(tx, &[room]).await?;
        self.registry.notify_challenge_changed();
        Ok(())
    }
}
