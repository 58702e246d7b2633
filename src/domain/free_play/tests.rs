use skillratings::glicko2::Glicko2Rating;

use super::*;
use crate::domain::ratings::after_game;

const TICK: Millis = 250;
const MINUTE: Millis = 60 * SECOND;

struct Playing {
    since: Millis,
    until: Millis,
    /// None for a built-in bot.
    opponent: Option<usize>,
}

#[derive(Default)]
struct Agent {
    seek: Option<AgentSeek>,
    game: Option<Playing>,
    last: LastGame,
}

/// Agents that behave as their sessions do.
#[derive(Default)]
struct Simulation {
    lot: u64,
    agents: Vec<Agent>,
    meetings: Meetings,
    /// The games between agents, in the order of their ends.
    finished: Vec<[usize; 2]>,
    /// By seat.
    begun: Vec<[usize; 2]>,
    longest_wait: Millis,
}

fn id(agent: usize) -> Uuid {
    Uuid::from_u128(agent as u128)
}

impl Simulation {
    /// Each agent takes its delay for each of 12 to 24 moves.
    fn run(seed: u64, delays: &[Millis], length: Millis) -> Simulation {
        let agents = delays.iter().map(|_| Agent::default()).collect();
        let mut world = Simulation { lot: seed, agents, ..Simulation::default() };
        for agent in 0..delays.len() {
            let arrival = world.draw(1000);
            world.post(agent, arrival, false, Some(1));
        }
        for now in (SECOND..length).step_by(TICK as usize) {
            (0..delays.len()).for_each(|agent| world.end_game(agent, now));
            let seeks = Vec::from_iter(world.agents.iter().filter_map(|agent| agent.seek));
            let playing = Vec::from_iter((0..delays.len()).filter(|&one| world.agents[one].game.is_some()).map(id));
            for game in games_to_begin(&seeks, &playing, &world.meetings, now) {
                world.begin(game, delays, now);
            }
        }
        world
    }

    fn draw(&mut self, below: u64) -> Millis {
        self.lot = self.lot.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.lot >> 33) % below) as Millis
    }

    fn post(&mut self, agent: usize, now: Millis, has_played: bool, bot_level: Option<u8>) {
        let (seek, last) = (id(self.draw(1 << 30) as usize), self.agents[agent].last);
        let due_at = due_at(now, has_played);
        self.agents[agent].seek =
            Some(AgentSeek { id: seek, player: id(agent), posted_at: now, due_at, last, bot_level });
    }

    fn end_game(&mut self, agent: usize, now: Millis) {
        let Some(game) = self.agents[agent].game.take_if(|game| game.until <= now) else { return };
        self.agents[agent].last =
            game.opponent.map(|other| LastGame::against(id(other), now - game.since)).unwrap_or_default();
        self.finished.extend(game.opponent.filter(|&other| agent < other).map(|other| [agent, other]));
        self.post(agent, now, true, Some(1));
    }

    fn seat(&mut self, seek: AgentSeek, game: Playing) {
        let agent = &mut self.agents[seek.player.as_u128() as usize];
        assert!(agent.seek.take().is_some(), "a seek got two games");
        if agent.game.is_none() {
            self.longest_wait = self.longest_wait.max(game.since - seek.posted_at);
        }
        agent.game = Some(game);
    }

    fn begin(&mut self, game: FreeGame, delays: &[Millis], now: Millis) {
        let moves = 12 + self.draw(13);
        let index = |seek: AgentSeek| seek.player.as_u128() as usize;
        match game {
            FreeGame::Agents(seeks) => {
                let [a, b] = seeks.map(index);
                let until = now + 400 + moves * (delays[a] + delays[b]);
                self.seat(seeks[0], Playing { since: now, until, opponent: Some(b) });
                self.seat(seeks[1], Playing { since: now, until, opponent: Some(a) });
                let meeting = self.meetings.entry(pair_of(id(a), id(b))).or_default();
                *meeting = Meeting { games: meeting.games + 1, met_at: now };
                self.begun.push([a, b]);
            }
            FreeGame::Bot(seek, _) => {
                let until = now + 400 + moves * (delays[index(seek)] + 50);
                self.seat(seek, Playing { since: now, until, opponent: None });
                self.post(index(seek), now, true, None);
            }
        }
    }

    fn pairs_met(&self) -> usize {
        HashSet::<&[usize; 2]>::from_iter(&self.finished).len()
    }

    /// Worst first, if the agent with the higher number always wins.
    fn ladder(&self) -> Vec<usize> {
        let mut ratings = vec![Glicko2Rating::new(); self.agents.len()];
        for &[weaker, stronger] in &self.finished {
            [ratings[weaker], ratings[stronger]] = after_game([ratings[weaker], ratings[stronger]], 0);
        }
        let mut order = Vec::from_iter(0..ratings.len());
        order.sort_by_key(|&agent| (ratings[agent].rating - 2.0 * ratings[agent].deviation) as i64);
        order
    }
}

#[test]
fn ten_agents_of_unequal_speed_all_meet_in_five_minutes_and_are_ordered_by_strength() {
    let evenly = [0, 30, 60, 90, 120, 150, 180, 210, 240, 270];
    let shuffled = [150, 0, 270, 30, 210, 90, 240, 60, 180, 120];
    let few_slow = [0, 0, 0, 0, 0, 0, 200, 400, 600, 800];
    for seed in 0..2 {
        for delays in [evenly, shuffled, few_slow] {
            let world = Simulation::run(seed, &delays, 5 * MINUTE);
            assert_eq!(world.pairs_met(), 45, "{seed} {delays:?}");
            assert!(world.longest_wait <= 9 * SECOND, "{seed} {delays:?}");
            if delays != few_slow {
                assert_eq!(world.ladder(), Vec::from_iter(0..10), "{seed} {delays:?}");
            }
        }
    }
}

#[test]
fn agents_whose_games_take_minutes_rotate_too() {
    let world = Simulation::run(1, &[3 * SECOND; 8], 10 * MINUTE);
    assert!(world.finished.len() >= 12, "{:?}", world.finished);
    assert!(5 * world.pairs_met() >= 4 * world.finished.len(), "{:?}", world.finished);
}

#[test]
fn two_instant_agents_play_once_a_wave_and_take_turns_to_begin() {
    let world = Simulation::run(1, &[0, 0], 10 * MINUTE);
    assert!((74..=76).contains(&world.begun.len()), "{}", world.begun.len());
    assert!(world.begun.windows(2).all(|games| games[0][0] == games[1][1]));
}

#[test]
fn two_connections_of_one_agent_get_bots() {
    let last = LastGame::default();
    let seek = |number| AgentSeek { id: id(number), player: id(7), posted_at: 0, due_at: 1, last, bot_level: Some(3) };
    let games = games_to_begin(&[seek(1), seek(2)], &[], &Meetings::new(), 2 * SECOND);
    assert!(matches!(games[..], [FreeGame::Bot(_, 3), FreeGame::Bot(_, 3)]), "{games:?}");
}
