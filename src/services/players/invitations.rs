//! The links by which people join: what an administrator does with them. `joining.rs` spends them.

use serde_json::json;
use uuid::Uuid;

use super::{Players, code_hash, secret::new_long_code};
use crate::{
    domain::{names::as_one_line, staff::Actor},
    store::InvitationRecord,
    support::{
        paging::{cut_page, page_size, read_cursor, write_cursor},
        time::{DAY, Millis, SECOND},
    },
    wire::{
        AuditAction, Code, Invitation, InvitationPage, InvitationStatus, InvitedPlayer, InvitedPlayerPage,
        MadeInvitation, NewInvitation, Problem,
    },
};

const LONGEST_NOTE: usize = 200;
const USUAL_LIFE: Millis = 7 * DAY;
const LONGEST_LIFE: Millis = 366 * DAY;
const MOST_USES: u32 = 1_000_000;

pub(super) fn status_of(invitation: &InvitationRecord, now: Millis) -> InvitationStatus {
    if invitation.is_revoked {
        InvitationStatus::Revoked
    } else if invitation.most_uses.is_some_and(|most| invitation.uses >= most) {
        InvitationStatus::UsedUp
    } else if invitation.expires_at <= now {
        InvitationStatus::Expired
    } else {
        InvitationStatus::Open
    }
}

fn no_invitation(id: Uuid) -> Problem {
    Code::NotFound.because(format!("there is no invitation {id}"))
}

fn checked(asked: &NewInvitation, now: Millis) -> Result<InvitationRecord, Problem> {
    let note = as_one_line(&asked.note);
    let length = note.chars().count();
    if length > LONGEST_NOTE {
        return Err(Code::BadRequest.because(format!("note has at most {LONGEST_NOTE} characters, not {length}")));
    }
    let life = asked.expires_in_s.map_or(USUAL_LIFE, |seconds| Millis::from(seconds) * SECOND);
    if !(SECOND..=LONGEST_LIFE).contains(&life) {
        return Err(Code::BadRequest.because(format!("expires_in_s must be from 1 s to {} days", LONGEST_LIFE / DAY)));
    }
    if asked.most_uses.is_some_and(|uses| !(1..=MOST_USES).contains(&uses)) {
        return Err(
            Code::BadRequest.because(format!("most_uses is from 1 to {MOST_USES}; leave it out for any number"))
        );
    }
    Ok(InvitationRecord {
        id: Uuid::new_v4(),
        note,
        created_at: now,
        expires_at: now + life,
        most_uses: asked.most_uses,
        uses: 0,
        is_revoked: false,
    })
}

impl Players {
    pub(crate) async fn make_invitation(&self, actor: Actor, asked: &NewInvitation) -> Result<MadeInvitation, Problem> {
        let now = self.store.now();
        let new = checked(asked, now)?;
        let secret = new_long_code();
        let mut tx = self.store.begin().await?;
        tx.add_invitation(&new, &code_hash(&secret)).await?;
        let invitation = self.invitation_view(new);
        let Invitation { id, note, expires_at, most_uses, .. } = &invitation;
        let details = json!({"name": note, "expires_at": expires_at, "most_uses": most_uses});
        tx.audit(actor, AuditAction::MakeInvitation, Some(*id), details, now).await?;
        tx.commit().await?;
        Ok(MadeInvitation { invitation, secret })
    }

    /// Those who have joined by it stay. Doing it again changes nothing.
    pub(crate) async fn revoke_invitation(&self, actor: Actor, id: Uuid) -> Result<(), Problem> {
        let mut tx = self.store.begin().await?;
        let invitation = tx.lock_invitation(id).await?.ok_or_else(|| no_invitation(id))?;
        if !invitation.is_revoked {
            let now = self.store.now();
            tx.revoke_invitation(id, now).await?;
            tx.audit(actor, AuditAction::RevokeInvitation, Some(id), json!({"name": invitation.note}), now).await?;
        }
        Ok(tx.commit().await?)
    }

    pub(crate) async fn invitations(
        &self,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<InvitationPage, Problem> {
        let size = page_size(limit)?;
        let mut found = self.store.invitations(cursor.map(read_cursor).transpose()?, size + 1).await?;
        let next = cut_page(&mut found, size, |last| write_cursor((last.created_at, last.id)));
        Ok(InvitationPage { invitations: found.into_iter().map(|each| self.invitation_view(each)).collect(), next })
    }

    pub(crate) async fn invited_players(
        &self,
        id: Uuid,
        limit: Option<u32>,
        cursor: Option<&str>,
    ) -> Result<InvitedPlayerPage, Problem> {
        let size = page_size(limit)?;
        if !self.store.has_invitation(id).await? {
            return Err(no_invitation(id));
        }
        let mut found = self.store.invited_players(id, cursor.map(read_cursor).transpose()?, size + 1).await?;
        let next = cut_page(&mut found, size, |(player, at)| write_cursor((*at, player.id)));
        let calendar = self.store.calendar();
        let players = found.into_iter().map(|(player, at)| InvitedPlayer { player, joined_at: calendar.timestamp(at) });
        Ok(InvitedPlayerPage { players: players.collect(), next })
    }

    fn invitation_view(&self, invitation: InvitationRecord) -> Invitation {
        let calendar = self.store.calendar();
        Invitation {
            id: invitation.id,
            status: status_of(&invitation, self.store.now()),
            note: invitation.note,
            created_at: calendar.timestamp(invitation.created_at),
            expires_at: calendar.timestamp(invitation.expires_at),
            uses: invitation.uses,
            most_uses: invitation.most_uses,
        }
    }
}
