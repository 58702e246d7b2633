//! The offers that stand, and how often each seat has asked.

use crate::{rules::Seat, wire::OfferKind};

const KINDS: [OfferKind; 3] = [OfferKind::Draw, OfferKind::Takeback, OfferKind::Rematch];
/// Offers of one kind that a seat may make without one being accepted.
pub(super) const MOST_UNACCEPTED: u8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Offers([OfKind; KINDS.len()]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct OfKind {
    standing: Option<Seat>,
    unaccepted: [u8; 2],
    made_this_turn: [bool; 2],
}

impl Offers {
    /// Whose offer of this kind stands.
    pub(super) fn by(&self, kind: OfferKind) -> Option<Seat> {
        self.0[kind as usize].standing
    }

    pub(super) fn standing(&self) -> impl Iterator<Item = (OfferKind, Seat)> {
        KINDS.into_iter().filter_map(|kind| Some((kind, self.by(kind)?)))
    }

    pub(super) fn is_spent(&self, seat: Seat, kind: OfferKind) -> bool {
        self.0[kind as usize].unaccepted[seat] >= MOST_UNACCEPTED
    }

    pub(super) fn was_made_this_turn(&self, seat: Seat, kind: OfferKind) -> bool {
        self.0[kind as usize].made_this_turn[seat]
    }

    pub(super) fn make(&mut self, seat: Seat, kind: OfferKind) {
        let offers = &mut self.0[kind as usize];
        offers.standing = Some(seat);
        offers.unaccepted[seat] = offers.unaccepted[seat].saturating_add(1);
        offers.made_this_turn[seat] = true;
    }

    pub(super) fn dismiss(&mut self, kind: OfferKind) {
        self.0[kind as usize].standing = None;
    }

    pub(super) fn accept(&mut self, kind: OfferKind) {
        let offers = &mut self.0[kind as usize];
        if let Some(seat) = offers.standing.take() {
            offers.unaccepted[seat] = 0;
        }
    }

    /// The position has changed, so no offer stands any more.
    pub(super) fn lapse(&mut self) {
        self.0 = self.0.map(|offers| OfKind { unaccepted: offers.unaccepted, ..OfKind::default() });
    }
}
