//! Seats for a list of planned games, such that nobody has one seat three times running.

/// Players are numbered from 0.
pub(super) struct SeatPlan {
    /// For each player, whether they have seat 0: in their latest games, and then in the planned ones.
    is_first: Vec<Vec<Option<bool>>>,
    games: Vec<PlannedGame>,
}

#[derive(Clone, Copy)]
struct PlannedGame {
    /// In the seats that are tried first.
    players: [usize; 2],
    /// Where the game stands in each player's list.
    positions: [usize; 2],
    may_swap: bool,
}

impl SeatPlan {
    /// From each player's `SeatHistory::streak`.
    pub fn after(streaks: &[i32]) -> SeatPlan {
        let latest = |&streak: &i32| vec![Some(streak > 0); streak.unsigned_abs().min(2) as usize];
        SeatPlan { is_first: streaks.iter().map(latest).collect(), games: Vec::new() }
    }

    /// Adds a game, and reseats the earlier ones if it must. False, with nothing changed, if it finds no way.
    pub fn push(&mut self, players: [usize; 2], may_swap: bool, steps_left: &mut u32) -> bool {
        let positions = players.map(|player| self.is_first[player].len());
        players.iter().for_each(|&player| self.is_first[player].push(None));
        self.games.push(PlannedGame { players, positions, may_swap });
        if self.seat_the_rest(steps_left) {
            return true;
        }
        let before = self.is_first.clone();
        self.games.clone().into_iter().for_each(|game| self.set(game, None));
        if self.seat_the_rest(steps_left) {
            return true;
        }
        self.is_first = before;
        self.pop();
        false
    }

    pub fn pop(&mut self) {
        for player in self.games.pop().into_iter().flat_map(|game| game.players) {
            self.is_first[player].pop();
        }
    }

    /// Each game's players by seat.
    pub fn seated(&self) -> impl Iterator<Item = [usize; 2]> {
        self.games.iter().map(|&game| {
            let [a, b] = game.players;
            if self.is_swapped(game) == Some(true) { [b, a] } else { [a, b] }
        })
    }

    /// Backtracking, which takes the game with the fewest choices first.
    fn seat_the_rest(&mut self, steps_left: &mut u32) -> bool {
        let choices = |game: PlannedGame| [false, true].map(|is_swapped| self.allows(game, is_swapped));
        let unseated = self.games.iter().filter(|&&game| self.is_swapped(game).is_none());
        let next = unseated.map(|&game| (game, choices(game))).min_by_key(|&(_, [a, b])| u8::from(a) + u8::from(b));
        let Some((game, allowed)) = next else { return true };
        for is_swapped in [false, true].into_iter().filter(|&is_swapped| allowed[usize::from(is_swapped)]) {
            let Some(left) = steps_left.checked_sub(1) else { break };
            *steps_left = left;
            self.set(game, Some(is_swapped));
            if self.seat_the_rest(steps_left) {
                return true;
            }
        }
        self.set(game, None);
        false
    }

    fn allows(&self, game: PlannedGame, is_swapped: bool) -> bool {
        let makes_three = |side: usize| {
            let (before, from) = self.is_first[game.players[side]].split_at(game.positions[side]);
            let is_same = |seat: &&Option<bool>| **seat == Some(is_swapped == (side == 1));
            before.iter().rev().take_while(is_same).count() + from[1..].iter().take_while(is_same).count() >= 2
        };
        (game.may_swap || !is_swapped) && !makes_three(0) && !makes_three(1)
    }

    fn is_swapped(&self, game: PlannedGame) -> Option<bool> {
        self.is_first[game.players[1]][game.positions[1]]
    }

    fn set(&mut self, game: PlannedGame, is_swapped: Option<bool>) {
        self.is_first[game.players[0]][game.positions[0]] = is_swapped.map(|is_swapped| !is_swapped);
        self.is_first[game.players[1]][game.positions[1]] = is_swapped;
    }
}
