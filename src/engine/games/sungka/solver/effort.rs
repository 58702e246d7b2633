//! Proof numbers: how much work a question seems to need. Only a zero states a fact.

use super::board::PARTS;

const ENDLESS: u64 = u64::MAX;
/// Sums stop here, so that only a settled question is endless.
const MOST: u64 = 1 << 60;

/// The effort that is left to prove that the mover reaches its goal, and to refute it.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) prove: u64,
    pub(super) refute: u64,
}

impl Effort {
    pub(super) const PROVED: Effort = Effort { prove: 0, refute: ENDLESS };
    pub(super) const REFUTED: Effort = Effort { prove: ENDLESS, refute: 0 };
    pub(super) const UNLIMITED: Effort = Effort { prove: ENDLESS, refute: ENDLESS };

    pub(super) fn settled(answer: bool) -> Effort {
        if answer { Effort::PROVED } else { Effort::REFUTED }
    }

    /// For a mover that needs `need` of the shells in play, and has `advantage` in [`PARTS`]. A seat's effort grows
    /// with the shells that it has yet to bank.
    #[inline]
    pub(super) fn guess(need: i32, in_play: i32, advantage: i32) -> Effort {
        let to_bank = |parts: i32| (parts.max(0) + PARTS) as u64;
        Effort { prove: to_bank(need * PARTS - advantage), refute: to_bank((in_play + 1 - need) * PARTS + advantage) }
    }

    #[inline]
    pub(super) fn answer(self) -> Option<bool> {
        (self.prove == 0 || self.refute == 0).then_some(self.prove == 0)
    }

    /// From the other seat's side, unless the mover is the same.
    #[inline]
    pub(super) fn seen_by(self, same_mover: bool) -> Effort {
        if same_mover { self } else { Effort { prove: self.refute, refute: self.prove } }
    }

    /// The effort of a position whose moves have these. Unless it is settled or has reached `limit`, also the move
    /// to search next, and that search's limit.
    #[inline]
    pub(super) fn of_moves(moves: &[Effort], limit: Effort) -> (Effort, Option<(usize, Effort)>) {
        let mut total = Effort::REFUTED;
        let mut best = 0;
        let mut second = ENDLESS;
        for (at, effort) in moves.iter().enumerate() {
            second = second.min(effort.prove.max(total.prove));
            if effort.prove < total.prove {
                total.prove = effort.prove;
                best = at;
            }
            total.refute = total.refute.saturating_add(effort.refute).min(MOST);
        }
        if let Some(answer) = total.answer() {
            return (Effort::settled(answer), None);
        } else if total.prove >= limit.prove || total.refute >= limit.refute {
            return (total, None);
        }
        // Staying with a move well past the next best saves going back and forth between them.
        let prove = limit.prove.min(second.saturating_add(second / 2 + 1));
        (total, Some((best, Effort { prove, refute: limit.refute - (total.refute - moves[best].refute) })))
    }
}
