//! Workers as threads, for a test, which can make its game as often as it likes.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;

use anyhow::{Context, Result, bail};

use super::job::{Job, Outcome};
use super::pool::Link;
use super::watch::{GLANCE, Pulse, Watchdog};
use super::worker::{Subject, Worker};

pub(crate) type Make = Arc<dyn Fn() -> Result<Box<dyn Subject>> + Send + Sync>;

struct Thread {
    jobs: Sender<Job>,
    outcomes: Receiver<Result<Outcome>>,
    pulse: Arc<Pulse>,
}

pub(super) fn start(make: Make) -> Result<Box<dyn Link>> {
    let ((jobs, inbox), (outbox, outcomes)) = (channel::<Job>(), channel());
    let pulse = Arc::<Pulse>::default();
    let beating = pulse.clone();
    let serve = move || match make() {
        Ok(mut subject) => {
            let mut worker = Worker::new(&mut *subject, beating);
            // A failed send means that the other end is gone, which also ends this loop.
            inbox
                .iter()
                .for_each(|job| _ = outbox.send(Ok(worker.play(&job))));
        }
        Err(error) => _ = outbox.send(Err(error)),
    };
    // As much stack as `main` gets on Linux and macOS.
    let thread = thread::Builder::new().stack_size(8 << 20).spawn(serve);
    thread.context("cannot start a thread for the playtest")?;
    Ok(Box::new(Thread {
        jobs,
        outcomes,
        pulse,
    }))
}

impl Link for Thread {
    fn play(&mut self, job: &Job) -> Result<Outcome> {
        // If the thread has ended, its answer below says why.
        let _ = self.jobs.send(job.clone());
        let mut watchdog = Watchdog::new();
        loop {
            match self.outcomes.recv_timeout(GLANCE) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Disconnected) => bail!("making the app panicked"),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Some(hung) = watchdog.glance(&self.pulse) {
                return Ok(hung);
            }
        }
    }
}
