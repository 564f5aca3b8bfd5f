//! A worker's pipes, and what it gets done through them.

use std::io::{self, BufWriter, Write};
use std::process;
use std::sync::LazyLock;

use greenflag_decisions::{Network, Reply};
use jiff::civil::DateTime;
use serde::de::DeserializeOwned;

use crate::protocol::{self, Event, Request};

/// A worker whose pipes fail has lost its supervisor, so it has nobody to tell.
fn or_exit<T>(result: io::Result<T>) -> T {
    result.unwrap_or_else(|_| process::exit(0))
}

pub(crate) fn send(event: &Event, bytes: &[u8]) {
    or_exit(protocol::write(&mut BufWriter::new(io::stdout().lock()), event, bytes));
}

pub(super) fn receive<T: DeserializeOwned>() -> (T, Vec<u8>) {
    or_exit(protocol::read(&mut io::stdin().lock()))
}

pub(crate) fn ask<T: DeserializeOwned>(request: Request) -> (T, Vec<u8>) {
    // Locked first, so that no other thread takes the reply.
    let mut replies = io::stdin().lock();
    send(&Event::Request(request), &[]);
    or_exit(protocol::read(&mut replies))
}

/// The same for every worker of a command.
pub(crate) fn now() -> DateTime {
    static NOW: LazyLock<DateTime> =
        LazyLock::new(|| ask::<String>(Request::Now).0.parse().expect("the supervisor prints what jiff reads"));
    *NOW
}

/// Sends each write to the supervisor.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    /// Stdout, which drops styles unless it is a terminal that wants them.
    Styled,
    /// Stdout, byte for byte.
    Plain,
    Log,
}

impl Output {
    pub(crate) fn buffered(self) -> BufWriter<Self> {
        BufWriter::new(self)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let event = match self {
            Self::Styled => Event::Print { is_styled: true },
            Self::Plain => Event::Print { is_styled: false },
            Self::Log => Event::Log,
        };
        send(&event, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The supervisor makes the requests, since a worker has no sockets.
pub(crate) struct SupervisorsNetwork;

impl Network for SupervisorsNetwork {
    fn send(&self, request: &greenflag_decisions::Request<'_>) -> Result<Reply, String> {
        let greenflag_decisions::Request { url, body, time_limit, reply_bytes } = request.clone();
        let (status, body) =
            ask::<Result<u16, String>>(Request::Http { url: url.to_owned(), body, time_limit, reply_bytes });
        Ok(Reply { status: status?, body })
    }
}
