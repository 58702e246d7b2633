//! A thread of low priority for tasks that write to thousands of sockets, so that no move waits behind them.

use std::sync::OnceLock;

use tokio::{
    runtime::{Builder, Handle},
    sync::oneshot,
};

use super::worker_pool::lower_priority;

/// It starts when it is first needed, and ends when this is dropped. Its tasks must not use the database, whose
/// connections they would keep from the games.
pub(crate) struct CrowdThread {
    name: &'static str,
    running: OnceLock<Option<RunningThread>>,
}

struct RunningThread {
    runtime: Handle,
    _stop_on_drop: oneshot::Sender<()>,
}

impl CrowdThread {
    pub(crate) fn named(name: &'static str) -> CrowdThread {
        CrowdThread { name, running: OnceLock::new() }
    }

    /// The server's own runtime, if no thread can be started.
    pub(crate) fn runtime(&self) -> Handle {
        let thread = self.running.get_or_init(|| RunningThread::start(self.name).ok());
        thread.as_ref().map_or_else(Handle::current, |thread| thread.runtime.clone())
    }
}

impl RunningThread {
    fn start(name: &str) -> std::io::Result<RunningThread> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        let (stop, stopped) = oneshot::channel();
        std::thread::Builder::new().name(name.to_owned()).spawn(move || {
            lower_priority();
            runtime.block_on(stopped).ok();
        })?;
        Ok(RunningThread { runtime: handle, _stop_on_drop: stop })
    }
}
