//! All that the server keeps of one player, as one JSON object that is written a batch at a time.

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Identity, Players};
use crate::{
    rules::GameKind,
    services::history::History,
    store::{Store, StoreError, Visibility},
    wire::{MatchFilter, Problem},
};

const BATCH: u32 = 256;

type Chunk = Result<Vec<u8>, StoreError>;

impl Players {
    pub(crate) async fn export(&self, caller: &Identity) -> Result<impl Stream<Item = Chunk> + use<>, Problem> {
        let id = caller.player.id;
        let store = &self.store;
        let head = json!({
            "profile": self.profile(id).await?,
            "devices": self.devices(caller).await?,
            "bots": store.bots_of(id).await?,
            "blocks": store.blocks(id).await?,
            "challenges": store.challenges_of(id, 0, BATCH).await?,
        });
        let mut head = head.to_string().into_bytes();
        head.pop();
        let own = MatchFilter { player: Some(id), ..MatchFilter::default() };
        let matches = History::new(store.clone()).export_visible(&own, Visibility::All)?;
        Ok(stream::iter([Ok(head)])
            .chain(array("rating_changes", rating_changes(store.clone(), id)))
            .chain(array("chat", chat(store.clone(), id)))
            .chain(array("matches", matches))
            .chain(stream::iter([Ok(b"}\n".to_vec())])))
    }
}

/// Turns batches of lines into a further field of the object.
fn array(name: &str, batches: impl Stream<Item = Chunk>) -> impl Stream<Item = Chunk> {
    let mut separator = "\n";
    let items = batches.map_ok(move |batch| {
        let lines = batch.split(|byte| *byte == b'\n').filter(|line| !line.is_empty());
        lines.flat_map(|line| [std::mem::replace(&mut separator, ",\n").as_bytes(), line].concat()).collect()
    });
    stream::iter([Ok(format!(",\n\"{name}\":[").into_bytes())]).chain(items).chain(stream::iter([Ok(b"]".to_vec())]))
}

fn lines(values: impl Iterator<Item = Value>) -> Vec<u8> {
    values.flat_map(|value| format!("{value}\n").into_bytes()).collect()
}

fn rating_changes(store: Store, player: Uuid) -> impl Stream<Item = Chunk> {
    stream::iter(GameKind::ALL.to_vec()).flat_map(move |game| {
        stream::try_unfold((store.clone(), None), move |(store, before)| async move {
            let changes = store.rating_changes(player, game, before, BATCH).await?;
            let batch = lines(changes.iter().map(|change| json!(change)));
            Ok(changes.last().map(|last| (batch, (store, Some(last.number)))))
        })
    })
}

fn chat(store: Store, player: Uuid) -> impl Stream<Item = Chunk> {
    stream::try_unfold((store, (0, Uuid::nil())), move |(store, after)| async move {
        let said = store.chat_by(player, after, BATCH).await?;
        let batch = lines(said.iter().map(|said| json!({"room": said.room, "line": said.line})));
        Ok(said.last().map(|last| (batch, (store, (last.line.created_at.as_millisecond(), last.line.id)))))
    })
}
