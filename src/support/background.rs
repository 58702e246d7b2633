//! The tasks that must run for as long as the server does. If one ends, the server can no longer keep its promises.

use std::collections::HashMap;

use futures_util::{FutureExt, future::BoxFuture};
use tokio::task::{Id, JoinSet};

/// Dropping it aborts them all.
#[derive(Default)]
pub(crate) struct BackgroundTasks {
    tasks: JoinSet<Option<String>>,
    names: HashMap<Id, &'static str>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum TaskFailure {
    #[error("the background task \"{name}\" has died ({cause})")]
    Died { name: &'static str, cause: String },
    /// What a check has found.
    #[error("{0}")]
    Found(String),
}

impl BackgroundTasks {
    /// `task` must never return.
    pub(crate) fn spawn(&mut self, name: &'static str, task: impl Future<Output = ()> + Send + 'static) {
        #[cfg(all(debug_assertions, unix))]
        let task = with_test_panic(name, task);
        self.spawn_boxed(name, task.map(|()| None).boxed());
    }

    /// `check` returns only to say why the server must stop.
    pub(crate) fn spawn_check(&mut self, name: &'static str, check: impl Future<Output = String> + Send + 'static) {
        self.spawn_boxed(name, check.map(Some).boxed());
    }

    /// The runtime's code for a task is compiled again for each type of future.
    fn spawn_boxed(&mut self, name: &'static str, task: BoxFuture<'static, Option<String>>) {
        let handle = self.tasks.spawn(task);
        self.names.insert(handle.id(), name);
    }

    /// Waits until a task panics or returns. Safe to cancel.
    pub(crate) async fn first_failure(&mut self) -> TaskFailure {
        match self.tasks.join_next_with_id().await {
            Some(Ok((_, Some(finding)))) => TaskFailure::Found(finding),
            Some(Ok((id, None))) => TaskFailure::Died { name: self.names[&id], cause: "it ended".to_owned() },
            Some(Err(error)) => TaskFailure::Died { name: self.names[&error.id()], cause: error.to_string() },
            None => std::future::pending().await,
        }
    }

    /// Aborts them all, and waits until they are gone.
    pub(crate) async fn shutdown(mut self) {
        self.tasks.shutdown().await;
    }
}

/// For tests: in a debug build, SIGUSR1 makes the task that `MELONPIT_TEST_PANIC_IN` names panic.
#[cfg(all(debug_assertions, unix))]
fn with_test_panic(name: &'static str, task: impl Future<Output = ()>) -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let is_named = std::env::var_os("MELONPIT_TEST_PANIC_IN").is_some_and(|named| named == name);
    let signals = is_named.then(|| signal(SignalKind::user_defined1()).expect("signals can be handled"));
    async move {
        let Some(mut signals) = signals else { return task.await };
        tokio::select! {
            () = task => {}
            _ = signals.recv() => panic!("a test asked for this"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;

    use super::*;

    #[tokio::test]
    async fn a_task_that_returns_is_a_failure_too() {
        let mut tasks = BackgroundTasks::default();
        tasks.spawn("healthy", pending());
        tasks.spawn("quitter", async {});
        assert_eq!(tasks.first_failure().await.to_string(), "the background task \"quitter\" has died (it ended)");
    }
}
