//! What differs between Unix and Windows.

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(unix)]
mod unix {
    use rustix::process::{Pid, Signal, geteuid, kill_process};

    pub fn prepare(_: &mut tokio::process::Command) {}

    pub fn ask_to_stop(pid: u32) {
        signal(pid, Signal::TERM);
    }

    pub fn signal(pid: u32, signal: Signal) {
        kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
    }

    pub fn is_root() -> bool {
        geteuid().is_root()
    }
}

#[cfg(windows)]
mod windows {
    /// Sockets need `SystemRoot`, and temporary files `TEMP`.
    pub fn prepare(command: &mut tokio::process::Command) {
        command.envs(["SystemRoot", "TEMP"].map(|name| (name, std::env::var_os(name).unwrap())));
    }

    /// Kills it: Ctrl-C would reach every program on the console.
    pub fn ask_to_stop(pid: u32) {
        let killed = std::process::Command::new("taskkill").args(["/f", "/pid", &pid.to_string()]).output().unwrap();
        assert!(killed.status.success(), "{killed:?}");
    }

    pub fn is_root() -> bool {
        false
    }
}
