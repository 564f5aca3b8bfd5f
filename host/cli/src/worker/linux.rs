//! What Linux lets a worker give up: its life when its parent dies, and every way to reach beyond its pipes.

use std::collections::BTreeMap;
use std::env::consts::ARCH;

use rustix::process::{Signal, set_parent_process_death_signal};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Memory, threads, signals, clocks, and reading and writing what is already open.
const ALLOWED: &[libc::c_long] = &[
    libc::SYS_brk,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_close,
    libc::SYS_exit,
    libc::SYS_exit_group,
    libc::SYS_futex,
    libc::SYS_getpid,
    libc::SYS_getrandom,
    libc::SYS_gettid,
    libc::SYS_madvise,
    libc::SYS_membarrier,
    libc::SYS_mmap,
    libc::SYS_mprotect,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_nanosleep,
    libc::SYS_read,
    libc::SYS_restart_syscall,
    libc::SYS_rseq,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sched_getaffinity,
    libc::SYS_sched_yield,
    libc::SYS_set_robust_list,
    libc::SYS_sigaltstack,
    libc::SYS_write,
    libc::SYS_writev,
];

/// A worker also ends when it finds its pipes closed, but one that has been stopped would never look.
pub(super) fn die_with_parent() {
    if let Err(error) = set_parent_process_death_signal(Some(Signal::KILL)) {
        tracing::warn!("the worker is not tied to its parent: {error}");
    }
}

pub(super) fn confine() {
    if let Err(error) = filter().map_err(Into::into).and_then(|filter| seccompiler::apply_filter_all_threads(&filter)) {
        tracing::warn!("the worker is not confined: {error}");
    }
}

/// Any other call fails as if the kernel lacked it, which makes libraries fall back, as from `clone3` to `clone`.
fn filter() -> Result<BpfProgram, BackendError> {
    let only_if_first_argument = |comparison, value| {
        let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, comparison, value)?;
        SeccompRule::new(vec![condition]).map(|rule| vec![rule])
    };
    let mut rules: BTreeMap<_, _> = ALLOWED.iter().map(|call| (*call as _, Vec::new())).collect();
    let thread = libc::CLONE_THREAD as u64;
    rules.insert(libc::SYS_clone as _, only_if_first_argument(SeccompCmpOp::MaskedEq(thread), thread)?);
    rules.insert(libc::SYS_tgkill as _, only_if_first_argument(SeccompCmpOp::Eq, std::process::id().into())?);
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    SeccompFilter::new(rules, refusal, SeccompAction::Allow, ARCH.try_into()?)?.try_into()
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream, UdpSocket};
    use std::os::unix::net::{UnixListener, UnixStream};
    use std::{fs, thread};

    #[test]
    fn the_filter_leaves_threads_but_no_file_socket_or_process() {
        let folder = tempfile::tempdir().unwrap();
        let [file, socket] = ["file", "socket"].map(|name| folder.path().join(name));
        fs::write(&file, "secret").unwrap();
        let (server, _local_server) = (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(&socket).unwrap());
        let address = server.local_addr().unwrap();
        let reaches = || {
            [
                fs::read(&file).is_ok(),
                fs::metadata(&file).is_ok(),
                fs::write(folder.path().join("new"), "").is_ok(),
                fs::remove_file(folder.path().join("new")).is_ok(),
                fs::read_dir(folder.path()).is_ok(),
                TcpStream::connect(address).is_ok(),
                UdpSocket::bind("127.0.0.1:0").is_ok(),
                UnixStream::connect(&socket).is_ok(),
                std::process::Command::new("/bin/sh").args(["-c", ""]).status().is_ok(),
            ]
        };
        assert_eq!(reaches(), [true; 9]);
        let confined = || {
            seccompiler::apply_filter(&super::filter().unwrap()).unwrap();
            thread::scope(|scope| scope.spawn(reaches).join().unwrap())
        };
        assert_eq!(thread::scope(|scope| scope.spawn(confined).join().unwrap()), [false; 9]);
    }
}
