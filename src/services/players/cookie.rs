//! The players that a browser holds. Its cookie is a second copy of their tokens, so a player who is brought back is
//! the same device as before, and revoking a token ends both copies.

use std::collections::HashSet;

use futures_util::future::try_join_all;

use super::{Players, token_hash};
use crate::{
    support::time::{DAY, Millis},
    wire::{BrowserSessions, BrowserTokens, Code, Problem, Session},
};

/// Their tokens must fit in a cookie of 4 KiB.
const MOST_PLAYERS: usize = 50;
/// Safari deletes a cookie that a script wrote after a week, and sometimes after a day.
const SHORTEST_SCRIPT_COOKIE_LIFE: Millis = DAY;
const MARK_LENGTH: usize = 8;

/// What the HttpOnly cookie holds.
#[derive(Default)]
pub(crate) struct TokenCookie {
    pub renewed_at: Millis,
    pub current: Option<String>,
    pub others: Vec<String>,
}

/// What the cookie that scripts can write holds: the ends of the tokens that were signed out with no connection.
pub(crate) struct SignOutMarks(pub Vec<String>);

impl SignOutMarks {
    fn covers(&self, token: &str) -> bool {
        self.0.iter().any(|mark| mark.len() == MARK_LENGTH && token.ends_with(mark))
    }
}

impl Players {
    /// Joins what a page holds with what its cookie holds, and revokes what has been signed out.
    pub(crate) async fn sync_browser(
        &self,
        page: BrowserTokens,
        cookie: TokenCookie,
        marks: Option<SignOutMarks>,
    ) -> Result<(BrowserSessions, TokenCookie), Problem> {
        if page.tokens.len().max(page.signed_out.len()) > MOST_PLAYERS {
            return Err(Code::BadRequest.because(format!("a browser holds at most {MOST_PLAYERS} players")));
        }
        let now = self.store.now();
        let in_cookie = Vec::from_iter(cookie.current.iter().chain(&cookie.others).take(MOST_PLAYERS));
        let marked = in_cookie.iter().copied().filter(|token| marks.as_ref().is_some_and(|marks| marks.covers(token)));
        let signed_out: HashSet<&String> = page.signed_out.iter().chain(marked).collect();
        for token in &signed_out {
            self.revoke(token).await?;
        }

        // Whoever has just signed out must not find themself playing as someone else.
        let restored =
            cookie.current.as_ref().filter(|token| page.signed_out.is_empty() && !signed_out.contains(token));
        let current = page.current.as_ref().or(restored);
        // The server sets that cookie for good, so one that is missing was overwritten by a sign-out, and has expired.
        let may_have_lost_marks = marks.is_none() && now - cookie.renewed_at > SHORTEST_SCRIPT_COOKIE_LIFE;
        let account_token = if may_have_lost_marks { page.current.as_ref() } else { current };

        let mut sessions = self.sessions_of(current.into_iter().chain(&page.tokens).chain(in_cookie)).await?;
        sessions.retain(|session| session.player.account.is_none() || Some(&session.token) == account_token);
        sessions.truncate(MOST_PLAYERS);

        let playing = sessions.iter().find(|session| Some(&session.token) == current);
        let others = sessions.iter().map(|session| &session.token).filter(|token| Some(*token) != current);
        let renewed = TokenCookie {
            renewed_at: now,
            current: playing.map(|session| session.token.clone()),
            others: others.cloned().collect(),
        };
        let role = match playing {
            Some(Session { player, .. }) if player.account.is_some() => self.store.role_in_force(player.id).await?,
            _ => None,
        };
        let answer = BrowserSessions {
            role,
            current: playing.map(|session| session.player.id),
            was_signed_out: current.is_some() && playing.is_none(),
            sessions,
        };
        Ok((answer, renewed))
    }

    /// The first good token of each player. A banned player's counts, since the ban may be lifted.
    async fn sessions_of(&self, tokens: impl Iterator<Item = &String>) -> Result<Vec<Session>, Problem> {
        let mut seen_tokens = HashSet::new();
        let tokens = Vec::from_iter(tokens.map(|token| token.trim()).filter(|token| seen_tokens.insert(*token)));
        let hashes = Vec::from_iter(tokens.iter().map(|token| token_hash(token)));
        let owners = try_join_all(Vec::from_iter(hashes.iter().map(|hash| self.store.token_owner(hash)))).await?;
        let mut seen_players = HashSet::new();
        let sessions = tokens.into_iter().zip(owners).filter_map(|(token, owner)| {
            Some(Session { token: token.to_owned(), player: owner?.player, device_key: None })
        });
        Ok(sessions.filter(|session| seen_players.insert(session.player.id)).collect())
    }

    async fn revoke(&self, token: &str) -> Result<(), Problem> {
        let hash = token_hash(token);
        let Some(owner) = self.store.token_owner(&hash).await? else { return Ok(()) };
        match self.revoke_by_hash(owner.player.id, &hash).await {
            // The player is being deleted, and their tokens with them.
            Err(problem) if problem.code == Code::NotFound => Ok(()),
            outcome => outcome,
        }
    }
}
