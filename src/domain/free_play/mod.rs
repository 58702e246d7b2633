//! Who plays whom in the agents' free play, and when.
//!
//! Games begin in waves, which paces them and makes agents of unequal speed free at the same moment. Only a pair that
//! the ladder knows little of may begin between two waves.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use crate::support::time::{DAY, Millis, SECOND};

const WAVE_EVERY: Millis = 8 * SECOND;
/// Two who finish a game together must not be due in different waves with nobody else to take.
const LEAST_BEFORE_WAVE: Millis = SECOND / 2;
/// How long a new connection waits for another agent before it gets a built-in bot.
const FIRST_WAIT: Millis = 2 * SECOND;
/// The least wait for a game that begins between two waves.
const REST: Millis = SECOND;
/// After this many games the ladder knows a pair well enough.
const ENOUGH_GAMES: u32 = 8;
/// How long a slow agent keeps itself for those that it has never met. Otherwise quick ones would always take it first.
const HOLD_OUT_FOR: Millis = 30 * SECOND;
/// A pair that hasn't met for this long counts as new.
pub(crate) const MEETINGS_KEPT: Millis = DAY;

/// A connection that waits for a game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AgentSeek {
    pub id: Uuid,
    pub player: Uuid,
    pub posted_at: Millis,
    /// When it gets a game at the latest.
    pub due_at: Millis,
    pub last: LastGame,
    /// The built-in bot to fall back on. None while it plays one already, in a game that gives way to an agent.
    pub bot_level: Option<u8>,
}

/// What pairing remembers of a connection's last game. The default stands for none, and for one against a bot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LastGame {
    pub opponent: Option<Uuid>,
    /// It made the agent miss a wave.
    pub was_slow: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meeting {
    pub games: u32,
    pub met_at: Millis,
}

/// By [`pair_of`].
pub(crate) type Meetings = HashMap<[Uuid; 2], Meeting>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum FreeGame {
    /// By seat.
    Agents([AgentSeek; 2]),
    Bot(AgentSeek, u8),
}

pub(crate) fn pair_of(a: Uuid, b: Uuid) -> [Uuid; 2] {
    [a.min(b), a.max(b)]
}

/// When a seek that is posted `now` gets a game at the latest.
pub(crate) fn due_at(now: Millis, has_played: bool) -> Millis {
    match has_played {
        true => ((now + LEAST_BEFORE_WAVE) / WAVE_EVERY + 1) * WAVE_EVERY,
        false => now + FIRST_WAIT,
    }
}

impl LastGame {
    pub(crate) fn against(opponent: Uuid, length: Millis) -> LastGame {
        LastGame { opponent: Some(opponent), was_slow: length > WAVE_EVERY }
    }
}

/// A seek, as it stands towards the others in free play.
struct Candidate {
    seek: AgentSeek,
    is_due: bool,
    is_rested: bool,
    /// It takes only an agent that it has never met.
    holds_out: bool,
    /// The fewest games that it has had with any of them.
    fewest: u32,
}

/// The games to begin now. `playing` are the agents that have a free game. Every node finds the same answer.
pub(crate) fn games_to_begin(seeks: &[AgentSeek], playing: &[Uuid], meetings: &Meetings, now: Millis) -> Vec<FreeGame> {
    let meeting = |a: Uuid, b: Uuid| meetings.get(&pair_of(a, b)).copied().unwrap_or_default();
    let field: HashSet<Uuid> = seeks.iter().map(|seek| seek.player).chain(playing.iter().copied()).collect();
    let candidates = Vec::from_iter(seeks.iter().map(|&seek| {
        let others = field.iter().filter(|&&other| other != seek.player);
        let fewest = others.map(|&other| meeting(seek.player, other).games).min().unwrap_or(0);
        let is_idle = seek.bot_level.is_some();
        Candidate {
            seek,
            is_due: is_idle && seek.due_at <= now,
            is_rested: is_idle && seek.posted_at + REST <= now,
            holds_out: seek.last.was_slow && fewest == 0 && now < seek.posted_at + HOLD_OUT_FOR,
            fewest,
        }
    }));

    let mut pairs = Vec::new();
    for (index, a) in candidates.iter().enumerate() {
        for b in candidates[..index].iter().filter(|b| b.seek.player != a.seek.player) {
            let met = meeting(a.seek.player, b.seek.player);
            if may_begin([a, b], met.games, field.len()) {
                pairs.push((met, seated([a.seek, b.seek], met.games)));
            }
        }
    }
    pairs.sort_by_key(|(met, seeks)| (met.games.min(ENOUGH_GAMES), met.met_at, seeks.map(|seek| seek.id)));

    let mut taken = HashSet::new();
    let mut games = Vec::new();
    for (_, pair) in pairs {
        if pair.iter().all(|seek| !taken.contains(&seek.id)) {
            taken.extend(pair.map(|seek| seek.id));
            games.push(FreeGame::Agents(pair));
        }
    }
    let left_over = candidates.iter().filter(|one| one.is_due && !taken.contains(&one.seek.id));
    games.extend(left_over.filter_map(|one| Some(FreeGame::Bot(one.seek, one.seek.bot_level?))));
    games
}

fn may_begin([a, b]: [&Candidate; 2], games: u32, field_size: usize) -> bool {
    let is_rematch = a.seek.last.opponent == Some(b.seek.player) || b.seek.last.opponent == Some(a.seek.player);
    if a.is_due || b.is_due {
        let is_held_out = games > 0 && (a.holds_out || b.holds_out);
        return !is_held_out && (!is_rematch || field_size == 2);
    }
    !is_rematch && games < ENOUGH_GAMES && [a, b].iter().all(|one| one.is_rested && one.fewest == games)
}

/// A pair takes turns to begin, since on a small board the first move is worth much. Their ids draw the first lot.
fn seated(mut pair: [AgentSeek; 2], games: u32) -> [AgentSeek; 2] {
    pair.sort_by_key(|seek| seek.player);
    let lot = pair[0].player.as_u128() ^ pair[1].player.as_u128() ^ u128::from(games);
    pair.rotate_left((lot % 2) as usize);
    pair
}
