use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

/// A browser's `PushSubscription`, as its `toJSON()` gives it. Other fields, such as `expirationTime`, are ignored.
#[derive(Deserialize, ToSchema)]
#[schema(examples(
    json!({"endpoint": "https://fcm.googleapis.com/fcm/send/ID", "keys": {"p256dh": "PUBLIC_KEY", "auth": "SECRET"}}),
))]
pub(crate) struct NewPushSubscription {
    /// At a browser's push service, or at one that the host has named.
    #[schema(max_length = 2048)]
    pub endpoint: String,
    pub keys: PushKeys,
    /// A language tag: `en`, `fil` or `zh`. Without one of those, `Accept-Language` decides.
    pub language: Option<String>,
}

/// What a push is encrypted for, in base64url.
#[derive(Deserialize, ToSchema)]
pub(crate) struct PushKeys {
    /// A P-256 public key.
    pub p256dh: String,
    /// 16 bytes.
    pub auth: String,
}

/// What a push tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PushKind {
    Turn,
    /// The time for a move is running out.
    Reminder,
    Start,
    End,
    DrawOffer,
    TakebackOffer,
    RematchOffer,
    Challenge,
}

/// The payload of a push, once it is decrypted.
#[derive(Serialize, ToSchema)]
pub(crate) struct PushMessage {
    pub kind: PushKind,
    /// Whom it is for. Several players may share a device.
    pub player: Uuid,
    /// Null for a challenge, unless that is to a fixture.
    #[schema(required)]
    pub room: Option<Uuid>,
    #[schema(required)]
    pub challenge: Option<Uuid>,
    /// The room's `seq` that it tells of. A push that had to be sent again has the same `kind` and `seq`.
    pub seq: u32,
    pub title: String,
    pub body: String,
    pub language: String,
    /// How many turns and challenges wait for the player.
    pub waiting: u32,
}
