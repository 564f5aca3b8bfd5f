//! One attempt at a job: hands it to a worker, serves the worker's requests, and watches its time.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::anyhow;
use greenflag_decisions::{Http, Network};
use greenflag_grader::{Cause, Stoppage};
use jiff::ZonedDateTime;
use serde_json::Value;

use super::console::Console;
use super::{Supervisor, Worker};
use crate::protocol::{Event, Job, Request};
use crate::terminal;

/// How long the supervisor waits for an event before it looks at its clock and at Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(100);

pub(super) enum Attempt {
    Done(Value, Vec<u8>),
    /// The worker has died or must be killed, but another might do better. With the time that the job had taken.
    Stopped(Stoppage, Duration),
    /// The time for the whole job is up, or the user wants no more.
    Over(Stoppage),
}

impl Supervisor<'_> {
    /// The verdicts that the worker reports are added to the job.
    pub(super) fn attempt(
        &self,
        worker: &mut Worker,
        job: &mut Job,
        bytes: &[u8],
        console: &mut Console,
    ) -> anyhow::Result<Attempt> {
        console.start_attempt();
        worker.send(job, bytes);
        let (mut task, mut task_time_limit, mut panic) = (None, Duration::MAX, String::new());
        let (mut taken, mut silence) = (Duration::ZERO, Duration::ZERO);
        while !self.time_left().is_zero() && !self.is_cancelled() {
            let (event, bytes) = match worker.receive(PATIENCE) {
                Ok(event) => event,
                // Counted and not measured, so that a sleep of the whole machine is one wait.
                Err(RecvTimeoutError::Timeout) if silence < self.limits.silence => {
                    silence += PATIENCE;
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => {
                    terminal::warning("a worker process has stopped answering, so it is replaced");
                    return Ok(Attempt::Stopped(Stoppage { task: None, cause: Cause::Crash }, taken));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let (cause, details) = worker.cause_of_death()?;
                    if cause == Cause::Crash && !self.is_cancelled() {
                        terminal::warning(format!("a worker process crashed: {details} {panic}").trim_end());
                    }
                    return Ok(Attempt::Stopped(Stoppage { task, cause }, taken));
                }
            };
            silence = Duration::ZERO;
            match event {
                Event::Tick { job, task: time } if time > task_time_limit => {
                    return Ok(Attempt::Stopped(Stoppage { task, cause: Cause::Time }, job));
                }
                Event::Tick { job: time, .. } if time > self.timing.job => break,
                Event::Tick { job, .. } => taken = job,
                // One task must leave time to do the job without it.
                Event::TaskStarted { task: started, time_limit } => {
                    (task, task_time_limit) = (Some(started), time_limit.min(self.time_left() / 2));
                }
                Event::TaskFinished => (task, task_time_limit) = (None, Duration::MAX),
                Event::Verdicts(verdicts) => job.verdicts.extend(verdicts),
                Event::Print { is_styled } => {
                    console.print(&bytes, is_styled);
                    console.error.take_if(|_| !self.writes_a_file).map_or(Ok(()), Err)?;
                }
                Event::Log => _ = io::stderr().write_all(&bytes),
                Event::Complaint { key, line } => terminal::complain(key, line),
                Event::Panic(message) => {
                    tracing::warn!("in a worker: {}", terminal::harmless(&message));
                    panic = message;
                }
                Event::Request(request) => self.reply(worker, request, console),
                Event::Done(result) => return Ok(Attempt::Done(result.map_err(|error| anyhow!(error))?, bytes)),
            }
        }
        // The task that happens to be under way has kept within its own limit, so it is not to blame.
        Ok(Attempt::Over(Stoppage { task: None, cause: Cause::Time }))
    }

    fn reply(&self, worker: &mut Worker, request: Request, console: &mut Console) {
        static NOW: LazyLock<String> = LazyLock::new(|| ZonedDateTime::now().datetime().to_string());
        match request {
            Request::Setup => worker.send(&self.setup.0, &self.setup.1),
            Request::Now => worker.send(&*NOW, &[]),
            Request::Answer(question) => worker.send(&self.may_prompt.then(|| console.ask(&question)).flatten(), &[]),
            Request::Http { url, body, time_limit, reply_bytes } => {
                let time_limit = time_limit.min(self.time_left());
                // The worker has checked this too, but it is not trusted.
                let reply = if self.allowed_servers.iter().any(|server| server.allows(&url)) {
                    Http.send(&greenflag_decisions::Request { url: &url, body, time_limit, reply_bytes })
                } else {
                    Err("the server has not been allowed".to_owned())
                };
                let body = reply.as_ref().map_or(&[][..], |reply| &reply.body);
                worker.send(&reply.as_ref().map(|reply| reply.status), body);
            }
        }
    }
}
