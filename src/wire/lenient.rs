//! Reading what a newer server sends. One thing that this program doesn't know must not cost it the whole answer.

use serde::{Deserialize, Deserializer, de::IgnoredAny};

use crate::rules::Step;

#[derive(Deserialize)]
#[serde(untagged)]
enum Item<T> {
    Known(T),
    Unknown(IgnoredAny),
}

impl<T> Item<T> {
    fn known(self) -> Option<T> {
        match self {
            Item::Known(item) => Some(item),
            Item::Unknown(IgnoredAny) => None,
        }
    }
}

fn keep_known<T>(items: Vec<Item<T>>) -> Vec<T> {
    items.into_iter().filter_map(Item::known).collect()
}

pub(super) fn known_ones<'de, D: Deserializer<'de>, T: Deserialize<'de>>(list: D) -> Result<Vec<T>, D::Error> {
    Vec::<Item<T>>::deserialize(list).map(keep_known)
}

pub(super) fn known_by_seat<'de, D: Deserializer<'de>, T: Deserialize<'de>>(lists: D) -> Result<[Vec<T>; 2], D::Error> {
    Ok(<[Vec<Item<T>>; 2]>::deserialize(lists)?.map(keep_known))
}

pub(crate) fn if_known<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    Item::<T>::deserialize(value).map(Item::known)
}

/// Another game may give a known step fields of its own.
pub(super) fn steps<'de, D: Deserializer<'de>>(list: D) -> Result<Vec<Step>, D::Error> {
    Ok(Vec::<Item<Step>>::deserialize(list)?.into_iter().map(|step| step.known().unwrap_or(Step::Other)).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::wire::{Account, OfferKind, RoomPage, State};

    #[test]
    fn new_games_offers_and_accounts_spoil_nothing_else() {
        let player = |account| json!({"id": uuid::Uuid::nil(), "name": "Ana", "account": account});
        let players = [player("bot"), player("club")];
        let state = json!({
            "seq": 1, "turn": 0, "status": "playing", "position": {"board": "", "to_place": [0, 0]}, "to_move": [],
            "legal": [[], []], "result": null, "clocks_ms": null, "players": players, "ply": 0, "last": [], "steps": [],
            "may": [[], []], "offers": [{"kind": "pause", "seat": 0}, {"kind": "draw", "seat": 1}],
        });
        let state: State = serde_json::from_value(state).unwrap();
        assert_eq!(Vec::from_iter(state.offers.iter().map(|offer| offer.kind)), [OfferKind::Draw]);
        assert_eq!(state.players.map(|player| player.unwrap().account), [Some(Account::Bot), None]);

        let rooms = ["no_such_game", "kalah"].map(|game| {
            json!({
                "id": uuid::Uuid::nil(), "game": game, "rules": {}, "clock": null, "public": true, "rated": false,
                "players": players, "status": "playing", "to_move": [], "created_at": "2026-01-01T00:00:00Z",
            })
        });
        let page: RoomPage = serde_json::from_value(json!({"rooms": rooms, "next": null})).unwrap();
        assert_eq!(Vec::from_iter(page.rooms.iter().map(|room| room.game.name())), ["kalah"]);
    }
}
