//! The WebSocket of one tournament's follower. This task reads its commands, and the service writes its view.

use std::{future::pending, pin::pin, sync::Arc};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use tokio::time::{Instant, sleep};
use utoipa_axum::{router::OpenApiRouter, routes};
use uuid::Uuid;

use crate::{
    api::{
        App,
        transport::{
            extract::{Address, Id},
            socket::{Channel, CloseReason, FIRST_FRAME_WAIT, Incoming, parse_frame, upgrade},
        },
    },
    services::{
        players::{Access, Identity, ShownToken},
        tournaments::{FollowRequest, FollowerSocket},
    },
    support::limiter::{FrameRate, Slot},
    wire::{Code, FollowerCommand, FollowerFrame, Problem, Scope},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(follow_tournament))
}

/// Get a part of a tournament, and then only how that part changes. The frames are described in `asyncapi.json`.
#[utoipa::path(get, path = "/tournaments/{id}/ws", tag = "tournaments", params(("id" = Uuid, Path)), responses((status = 101, description = "A WebSocket")))]
async fn follow_tournament(
    State(app): State<App>,
    address: Address,
    Id(tournament): Id,
    Extension(upgrade_token): Extension<ShownToken>,
    request: Request,
) -> Result<Response, Problem> {
    upgrade(app, request, move |app, socket| serve_follower(app, socket, tournament, address, upgrade_token))
}

/// Not an `async fn`, which would keep the socket both as an argument and as a variable.
pub(super) fn serve_follower<C: Channel>(
    app: App,
    mut socket: C,
    tournament: Uuid,
    address: Address,
    upgrade_token: ShownToken,
) -> impl Future<Output = ()> + Send {
    let rate = app.limits.frames();
    async move {
        let follower = FollowerSocket::new(address, socket.sink());
        let session = Session {
            app: &app,
            socket: &mut socket,
            tournament,
            follower,
            caller: None,
            upgrade_token,
            access: Access::default(),
        };
        let Err(close_reason) = Box::pin(session.serve(rate)).await;
        let restarting = matches!(close_reason, CloseReason::Restarting).then_some(FollowerFrame::Restarting);
        let last_frame = close_reason.problem().map(FollowerFrame::Error).or(restarting);
        Box::pin(socket.close(&app, &close_reason, last_frame.map(|frame| frame.encode().into()))).await;
    }
}

struct Session<'a, C> {
    app: &'a App,
    socket: &'a mut C,
    tournament: Uuid,
    follower: FollowerSocket,
    caller: Option<(Arc<Identity>, Slot<Uuid>)>,
    upgrade_token: ShownToken,
    access: Access,
}

async fn identity_changed(caller: &Option<(Arc<Identity>, Slot<Uuid>)>) {
    let Some((identity, _)) = caller else { return pending().await };
    identity.changed().await;
}

impl<C: Channel> Session<'_, C> {
    async fn serve(mut self, rate: FrameRate) -> Result<std::convert::Infallible, CloseReason> {
        let mut stopping = pin!(self.app.stopping.clone().cancelled_owned());
        let mut timer = pin!(sleep(FIRST_FRAME_WAIT.min(self.app.heartbeat)));
        loop {
            tokio::select! {
                () = &mut stopping => return Err(CloseReason::Restarting),
                () = identity_changed(&self.caller) => self.confirm().await?,
                refusal = self.access.ended() => return Err(CloseReason::Refused(refusal)),
                () = &mut timer => {
                    if !self.follower.has_begun() {
                        return Err(CloseReason::Refused(Code::BadRequest.because("no follow came in time")));
                    }
                    timer.as_mut().reset(Instant::now() + self.app.heartbeat);
                    self.socket.heartbeat().await?;
                }
                incoming = self.socket.receive() => match incoming? {
                    Incoming::Pong(_) => {}
                    Incoming::Text(text) => Box::pin(self.answer(Some(&text), &rate)).await?,
                    Incoming::Binary => Box::pin(self.answer(None, &rate)).await?,
                },
            }
        }
    }

    /// A token that has been revoked hears nothing more.
    async fn confirm(&mut self) -> Result<(), CloseReason> {
        let Some((identity, _)) = &mut self.caller else { return Ok(()) };
        self.app.players.confirm(identity).await.map_err(CloseReason::Refused)
    }

    async fn answer(&mut self, text: Option<&str>, rate: &FrameRate) -> Result<(), CloseReason> {
        rate.admit().map_err(CloseReason::Refused)?;
        let frame = self.execute(text).await.unwrap_or_else(|problem| Some(FollowerFrame::Error(problem)));
        self.socket.send(frame.map(|frame| frame.encode().into())).await
    }

    async fn execute(&mut self, text: Option<&str>) -> Result<Option<FollowerFrame>, Problem> {
        let FollowerCommand::Follow { id, token, show } = parse_frame(text)? else {
            return Ok(Some(FollowerFrame::Pong));
        };
        let access = self.app.players.admit_visitor(ShownToken::of(token.as_deref()).or(self.upgrade_token)).await?;
        let caller = match token {
            Some(token) => Some(self.admit(&token).await?),
            None => None,
        };
        let player = caller.as_ref().map(|(identity, _)| identity.player.id);
        let can_play = caller.as_ref().is_some_and(|(identity, _)| identity.can_play());
        let request = FollowRequest { id, showing: show, player, can_play };
        self.app.tournaments.follow(self.tournament, &mut self.follower, request).await?;
        self.caller = caller;
        self.access = access;
        Ok(None)
    }

    async fn admit(&mut self, token: &str) -> Result<(Arc<Identity>, Slot<Uuid>), Problem> {
        let identity = self.app.players.identify_for(token, Scope::Read).await?;
        self.app.limits.player_requests.admit(&identity.rate_key())?;
        let slot = self.app.limits.player_sockets.admit(identity.player.id)?;
        Ok((identity, slot))
    }
}
