//! New guests come a class at a time, so those who wait for the writer share one commit.

use tokio::sync::oneshot;

use crate::{
    store::{PlayerKind, SecretHash, Store, StoreError, database_is_down},
    wire::{Player, Problem},
};

pub(in crate::store) struct NewGuest {
    player: Player,
    token: SecretHash,
    stored: oneshot::Sender<()>,
}

impl Store {
    pub(crate) async fn add_guest(&self, player: Player, token: SecretHash) -> Result<(), Problem> {
        let (stored, is_stored) = oneshot::channel();
        let is_first = {
            let mut waiting = self.0.new_guests.lock();
            waiting.push(NewGuest { player, token, stored });
            waiting.len() == 1
        };
        if is_first {
            // A task of its own, so that one caller who hangs up fails nobody else.
            let store = self.clone();
            tokio::spawn(async move { store.add_waiting_guests().await.map_err(Problem::from) });
        }
        is_stored.await.map_err(|_| database_is_down())
    }

    async fn add_waiting_guests(&self) -> Result<(), StoreError> {
        let tx = self.begin().await;
        let guests = std::mem::take(&mut *self.0.new_guests.lock());
        let (mut tx, now, kind) = (tx?, self.now(), PlayerKind::Guest.name());
        let players = guests
            .iter()
            .map(|NewGuest { player, .. }| [player.id.into(), player.name.as_str().into(), kind.into(), now.into()]);
        tx.execute_rows("INSERT INTO players (id, name, kind, created_at) {rows}", players.collect()).await?;
        let tokens = guests.iter().map(|guest| [guest.token[..].into(), guest.player.id.into(), now.into()]);
        tx.execute_rows("INSERT INTO tokens (hash, player, created_at) {rows}", tokens.collect()).await?;
        tx.commit().await?;
        guests.into_iter().for_each(|guest| guest.stored.send(()).unwrap_or_default());
        Ok(())
    }
}
