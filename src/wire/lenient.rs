//! Reading what a newer server sends. One thing that this program doesn't know must not cost it the whole answer.

use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::{Value, from_value};

pub(super) fn known_ones<'de, D: Deserializer<'de>, T: DeserializeOwned>(list: D) -> Result<Vec<T>, D::Error> {
    Ok(Vec::<Value>::deserialize(list)?.into_iter().filter_map(|item| from_value(item).ok()).collect())
}

pub(super) fn if_known<'de, D: Deserializer<'de>, T: DeserializeOwned>(value: D) -> Result<Option<T>, D::Error> {
    Ok(from_value(Value::deserialize(value)?).ok())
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
