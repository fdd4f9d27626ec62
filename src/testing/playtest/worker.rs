//! Plays jobs on one game, and keeps copies of it to come back to.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::job::{Finding, Job, Outcome, View, draft};
use super::step::{Control, Step};
use super::watch::Pulse;
use crate::canvas::{Canvas, Digest, Mark, Switches, TextSetting};
use crate::input::{Button, Buttons, Event, Key, MouseButton};
use crate::math::{Rect, Rng};
use crate::runtime::{Engine, Program, Sense, World, period};
use crate::tools::{Pretend, Recorder, Recording, panics};
use crate::ui::Ui;

/// The most copies of the state that a worker keeps, and the most that their pictures may take.
const COPIES: usize = 256;
const PICTURE_BYTES: f32 = 64e6;

/// The size of a state cannot be seen, but the time to copy it can. A worker keeps no more copies
/// than it could make in this time, which comes to 100 MB at 10 GB a second.
const COPYING_TIME: Duration = Duration::from_millis(10);

/// Frames between the copies that are made on the way to a job's new steps.
const COPY_EVERY: u64 = 200;

/// A game under test. Its type is hidden, so that the playtest is compiled once, in this crate.
pub(crate) trait Subject {
    fn engine(&mut self) -> &mut Engine<dyn Program + '_>;

    /// Gives `tell` each rule that is broken now (`false`) and each goal that is met (`true`).
    fn judge(&self, _tell: &mut dyn FnMut(&str, bool)) {}

    /// A hash of what the user counts as somewhere new, or 0.
    fn explored(&self) -> u64 {
        0
    }
}

impl<P: Program> Subject for Engine<P> {
    fn engine(&mut self) -> &mut Engine<dyn Program + '_> {
        self
    }
}

/// All but the state, which the program keeps in the slot of the same number.
struct Snapshot {
    /// A hash of the steps that led here.
    path: u64,
    /// The job that last used it.
    used: u64,
    world: World,
    ui: Ui,
    saves: Pretend,
    goals: Vec<Finding>,
    /// Only for a kept background that is really drawn.
    canvas: Option<Canvas>,
}

pub(super) struct Worker<'a> {
    subject: &'a mut dyn Subject,
    pulse: Arc<Pulse>,
    recording: Recording,
    /// The first is of the game after init, and stays.
    copies: Vec<Snapshot>,
    /// How long the last two took to make.
    copy_times: [Duration; 2],
    /// The buttons of the game's hooks, and those that init asked about.
    hooked: Buttons,
    jobs: u64,
    events: Vec<Event>,
}

impl<'a> Worker<'a> {
    pub fn new(subject: &'a mut dyn Subject, pulse: Arc<Pulse>) -> Self {
        panics::hush();
        let (recording, engine) = (Recording::default(), subject.engine());
        engine.ctx.store = Box::new(recording.journal.clone());
        engine.ctx.watched.hook = Some(pulse.hook.clone());
        // Every core has a worker already.
        engine.canvas.set_threads(Some(1));
        Self {
            subject,
            pulse,
            recording,
            copies: Vec::new(),
            copy_times: [Duration::ZERO; 2],
            hooked: Buttons::default(),
            jobs: 0,
            events: Vec::new(),
        }
    }

    pub fn play(&mut self, job: &Job) -> Outcome {
        let _text = TextSetting::UnderTest.set(true);
        self.jobs += 1;
        self.pulse.beat(u64::from(self.jobs > 1));
        self.pulse.patience.store(job.patience, Relaxed);
        let mut outcome = Outcome::default();
        let mut ending = catch_unwind(AssertUnwindSafe(|| self.run(job, &mut outcome)));
        self.describe(&mut outcome);

        let engine = self.subject.engine();
        outcome.needs_sight |= !job.sighted && engine.canvas.take_read();
        // The failure is known to repeat, so its not coming again is a fix in any build.
        self.recording.add_check(&engine.ctx.world.rng, || None);
        if job.fresh && matches!(ending, Ok(Ok(()))) {
            ending = engine.finish(ending);
        }
        let closed = self.recording.close();
        let ending = ending.map(|result| result.and(closed));
        outcome.findings.extend(self.pulse.failure(ending));
        outcome.spent = job.fresh || self.copies.is_empty();
        self.pulse.patience.store(0, Relaxed);
        outcome
    }

    fn run(&mut self, job: &Job, outcome: &mut Outcome) -> Result<()> {
        let time_limit = (job.time_limit > 0).then(|| Duration::from_millis(job.time_limit));
        let mut path = Digest::default();
        path.word(job.sighted.into());
        let mut paths = vec![path.finish()];
        for step in &job.steps[..job.from] {
            path.word(step.bits());
            paths.push(path.finish());
        }
        self.subject.engine().canvas.set_blind(!job.sighted);
        if self.jobs == 1 && !self.start(job, outcome)? {
            return Ok(());
        }
        let first = self.go_back(&paths, outcome);
        let (started, mut trace) = (Instant::now(), Digest::default());
        let mut copied = (outcome.frames, started);
        self.events.clear();

        for (index, &step) in job.steps.iter().enumerate().skip(first) {
            let due = index == job.from || outcome.frames >= copied.0 + COPY_EVERY;
            let may_copy =
                index > first && index <= job.from && self.events.is_empty() && !job.fresh;
            // A large state is quicker to play to than to copy.
            if due && may_copy && copied.1.elapsed() > self.copy_time() {
                self.keep_copy(paths[index], job.sighted, outcome);
                copied = (outcome.frames, Instant::now());
            }
            let (engine, is_new) = (self.subject.engine(), index >= job.from);
            if index == job.from {
                engine.ctx.watched.forget_questions();
                engine.ctx.asked = Default::default();
            }
            step.add_events(&engine.ctx.world.input.devices, &mut self.events);
            if job.draft != 0 {
                outcome.labels.push(label_at(&engine.ui, step));
            }
            for left in (0..step.wait).rev() {
                let viewed = is_new && job.wants_views && left == 0;
                let traced = is_new && job.wants_trace;
                let Some(digest) = self.frame(job, viewed, traced, outcome)? else {
                    return Ok(());
                };
                if traced {
                    trace.word(digest);
                }
                if viewed {
                    outcome.views.push(self.view(index + 1, job.sighted));
                }
                if time_limit.is_some_and(|limit| started.elapsed() > limit) {
                    outcome.timed_out = true;
                    return Ok(());
                }
            }
            if is_new && job.wants_trace {
                trace.word(self.subject.explored());
                trace.word(self.subject.engine().ctx.world.rng.clone().bits().into());
                outcome.trace.push(trace.finish());
            }
        }
        Ok(())
    }

    /// Runs init, and tells whether the game goes on.
    fn start(&mut self, job: &Job, outcome: &mut Outcome) -> Result<bool> {
        let engine = self.subject.engine();
        let seed = engine.settings.seed.unwrap_or(job.seed);
        engine.ctx.world.rng = Rng::new(seed);
        if job.draft != 0 {
            self.recording.recorder = Some(Recorder::new(seed, &engine.settings));
            self.recording.target = Some(draft(job.draft));
            self.recording.open_target()?;
        }
        engine.start()?;
        self.recording.note_saves();
        self.hooked = engine.ctx.asked.buttons();
        let goes_on = self.judge(outcome);
        if goes_on && !job.fresh {
            self.keep_copy(0, true, outcome);
        }
        Ok(goes_on)
    }

    /// Runs a frame. It gives the digest, or 0 if none was wanted, or `None` if the run is over.
    fn frame(
        &mut self,
        job: &Job,
        viewed: bool,
        traced: bool,
        outcome: &mut Outcome,
    ) -> Result<Option<u64>> {
        outcome.frames += 1;
        self.pulse.beat(outcome.frames);
        let engine = self.subject.engine();
        let tick = period(engine.settings.tick_rate).into();
        engine.digest = (viewed || traced).then_some(0);
        engine.canvas.sketch(viewed);
        if job.draft != 0 {
            (self.recording).before_frame(&self.events, tick, engine, false)?;
        }
        engine.frame(&self.events, tick)?;
        self.events.clear();
        engine.ctx.cues.clear();
        let digest = engine.digest.unwrap_or(0);
        if job.draft != 0 {
            engine.picture().flush();
            self.recording.after_frame(engine);
        }
        outcome.needs_sight = !job.sighted && engine.canvas.take_read();
        Ok((!outcome.needs_sight && self.judge(outcome)).then_some(digest))
    }

    /// Notes goals and broken rules, and tells whether the run goes on.
    fn judge(&mut self, outcome: &mut Outcome) -> bool {
        let mut broken = false;
        self.subject.judge(&mut |name, is_goal| {
            broken |= !is_goal;
            let known = |found: &Finding| is_goal && found.key == name;
            if !outcome.findings.iter().any(known) {
                let message = format!("the rule {name:?} is broken");
                outcome.findings.push(Finding {
                    key: if is_goal { name } else { &message }.into(),
                    message,
                    frame: outcome.frames,
                    is_goal,
                    ..Finding::default()
                });
            }
        });
        !broken && self.subject.engine().ctx.running
    }

    fn view(&mut self, steps: usize, sighted: bool) -> View {
        let (explored, engine) = (self.subject.explored(), self.subject.engine());
        let mut marks = engine.canvas.take_sketch();
        marks.extend(Mark::of_text(|digest| engine.ui.add_to(digest)));
        let picture = if sighted {
            blocks(&mut engine.canvas)
        } else {
            0
        };
        View {
            steps,
            explored,
            picture,
            marks,
        }
    }

    /// Adds what the search needs to know of the game itself.
    fn describe(&mut self, outcome: &mut Outcome) {
        let engine = self.subject.engine();
        let (ctx, buttons) = (&engine.ctx, engine.ctx.asked.buttons() | self.hooked);
        let text = engine.ui.text_request();
        let typing = text.is_some() || ctx.world.takes_text.as_ref().is_some_and(|t| !t.unsure);
        let asked = |control: &Control| match (*control, control.button()) {
            (Control::Pointer, _) => ctx.watched.has_asked(Sense::Pointer),
            (Control::Delta, _) => ctx.watched.has_asked(Sense::Delta),
            (Control::Wheel, _) => ctx.watched.has_asked(Sense::Wheel),
            (Control::Text, _) => typing,
            (Control::Stick(stick), _) => ctx.watched.has_asked(Sense::Stick(stick)),
            (_, Some(Button::Key(Key::Left | Key::Right | Key::Up | Key::Down)))
                if ctx.watched.has_asked(Sense::Direction) =>
            {
                true
            }
            (_, Some(Button::Key(Key::Enter | Key::Backspace))) if text.is_some() => true,
            // For a button of any pad, the first pad will do.
            (_, Some(Button::OnPad(button, 1..))) if buttons.has(button.on(7)) => false,
            (_, button) => button.is_some_and(|button| buttons.has(button)),
        };
        outcome.steers = ctx.watched.has_asked(Sense::Direction);
        outcome.asked = Control::all().filter(asked).collect();
        let corners = |rect: Rect| [rect.pos.x, rect.pos.y, rect.max().x, rect.max().y];
        for (rect, _) in engine.ui.targets() {
            outcome.widgets.push(corners(rect).map(|side| side as i16));
        }
        if !outcome.widgets.is_empty() {
            outcome.asked.push(Control::of(MouseButton::Left));
        }
        outcome.size = [ctx.size().x as i16, ctx.size().y as i16];
        outcome.tick_rate = engine.settings.tick_rate.into();
        outcome.can_copy = engine.program.state().can_copy();
    }

    /// The lesser of the last two, since a thread may be held up.
    fn copy_time(&self) -> Duration {
        self.copy_times[0].min(self.copy_times[1])
    }

    fn keep_copy(&mut self, path: u64, sighted: bool, outcome: &Outcome) {
        let states = COPYING_TIME.div_duration_f32(self.copy_time());
        let engine = self.subject.engine();
        let with_canvas = sighted && engine.settings.background.is_none();
        let pictures = PICTURE_BYTES / (4.0 * engine.canvas.size().element_product());
        let room = states.min(if with_canvas { pictures } else { states });
        let most = (room as usize).clamp(2, COPIES);
        let copy = Snapshot {
            path,
            used: self.jobs,
            world: engine.ctx.world.clone(),
            ui: engine.ui.clone(),
            saves: self.recording.journal.pretend(),
            goals: outcome.findings.clone(),
            canvas: with_canvas.then(|| engine.canvas.clone()),
        };
        // That copy of the canvas was no read of the game's.
        engine.canvas.take_read();
        self.copies.truncate(most);
        let slot = if self.copies.len() < most {
            self.copies.push(copy);
            self.copies.len() - 1
        } else {
            let stalest = (1..most).min_by_key(|&slot| self.copies[slot].used);
            let slot = stalest.expect("there are at least two slots");
            self.copies[slot] = copy;
            slot
        };
        let started = Instant::now();
        engine.program.state().copy_to(slot);
        self.copy_times = [self.copy_times[1], started.elapsed()];
    }

    /// Returns to the copy that is furthest along `paths`, and gives the number of its steps.
    fn go_back(&mut self, paths: &[u64], outcome: &mut Outcome) -> usize {
        if self.jobs == 1 {
            return 0;
        }
        let slot_of = |step: usize| self.copies.iter().position(|copy| copy.path == paths[step]);
        let found = (1..paths.len())
            .rev()
            .find_map(|step| Some((step, slot_of(step)?)));
        let (step, slot) = found.unwrap_or((0, 0));
        let (copy, engine) = (&mut self.copies[slot], self.subject.engine());
        copy.used = self.jobs;
        engine.program.state().copy_from(slot);
        engine.ctx.world.clone_from(&copy.world);
        engine.ctx.running = true;
        engine.ui.clone_from(&copy.ui);
        if let Some(canvas) = &mut copy.canvas {
            engine.canvas.copy_from(canvas);
            engine.canvas.take_read();
        }
        self.recording.journal.go_back(&copy.saves);
        // Each frame here is one tick.
        (outcome.frames, outcome.findings) = (copy.world.clock.ticks, copy.goals.clone());
        step
    }
}

fn label_at(ui: &Ui, step: Step) -> String {
    let mut targets = ui.targets().filter(|_| step.control == Control::Pointer);
    let under = targets.find(|(rect, _)| rect.contains((step.x, step.y)));
    under.map_or(String::new(), |(_, label)| label.into())
}

/// A hash of the picture as 8 by 6 blocks in 4 greys, for games that set their own pixels.
fn blocks(canvas: &mut Canvas) -> u64 {
    let [width, height] = canvas.size().to_array().map(|side| side as usize);
    let (pixels, mut greys, mut digest) = (canvas.pixels(), [0; 8 * 6], Digest::default());
    for y in 0..24 {
        for x in 0..32 {
            let pixel = pixels[(2 * y + 1) * height / 48 * width + (2 * x + 1) * width / 64];
            let [_, red, green, blue] = pixel.to_be_bytes().map(u64::from);
            greys[y / 4 * 8 + x / 4] += red + 2 * green + blue;
        }
    }
    greys.into_iter().for_each(|grey| digest.word(grey >> 12));
    digest.finish()
}
