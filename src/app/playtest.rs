//! The two ways into the playtest: from a test, and by its variable.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, mem};

use anyhow::{Result, ensure};

use super::App;
use crate::runtime::{Ctx, Engine, Program, Settings, WithHooks};
use crate::testing::playtest::{self, Make, Plan, Subject, Summary};
use crate::tools::Journal;

type Reading<S, T> = Box<dyn Fn(&S) -> T + Send + Sync>;

/// Plays a game by itself inside a test, to find its failures and to prove that it can be won.
///
/// With no code at all, `ONFRAME_PLAYTEST=10 cargo run` looks for failures for ten seconds.
///
/// ```
/// # use onframe::prelude::*;
/// fn app() -> App<'static, f32> {
///     AppBuilder::new(0.0_f32)
///         .on_update_with(|x, ctx| *x = (*x + ctx.direction().x).max(0.0))
///         .build()
/// }
///
/// let report = Playtest::new(app)
///     .explore(|x| *x as i32 / 16)
///     .always("on the map", |x| *x >= 0.0)
///     .reach("the far end", |x| *x >= 500.0)
///     .frames(50_000)
///     .run()?;
/// assert_eq!(*app().replay(report.replay("the far end"))?.state(), 500.0);
/// # anyhow::Ok(())
/// ```
#[must_use = "call `.run()` to start the playtest"]
pub struct Playtest<S: 'static> {
    app: Box<dyn Fn() -> Result<App<'static, S>> + Send + Sync>,
    explore: Vec<Reading<S, u64>>,
    /// Each rule and goal: its name, whether it is a goal, and its test.
    tests: Vec<(String, bool, Reading<S, bool>)>,
    pub(crate) plan: Plan,
}

/// An [`App`], or a `Result` of one: what the function given to [`Playtest::new`] returns.
#[diagnostic::on_unimplemented(
    message = "a playtest needs an `App`, or a `Result` of one, and not `{Self}`",
    note = "a builder becomes an `App` with `.build()`"
)]
pub trait IntoApp<S> {
    #[doc(hidden)]
    fn into_app(self) -> Result<App<'static, S>>;
}

impl<S> IntoApp<S> for App<'static, S> {
    fn into_app(self) -> Result<Self> {
        Ok(self)
    }
}

impl<S> IntoApp<S> for Result<App<'static, S>> {
    fn into_app(self) -> Self {
        self
    }
}

impl<S: Clone> Playtest<S> {
    /// Starts a playtest of the game that `app` makes. Each core calls it for a game of its own.
    pub fn new<A: IntoApp<S>>(app: impl Fn() -> A + Send + Sync + 'static) -> Self {
        Self {
            app: Box::new(move || app().into_app()),
            explore: Vec::new(),
            tests: Vec::new(),
            plan: Plan::new(0, 1_000_000),
        }
    }

    /// Says what counts as somewhere new, such as the level and the hero's tile. The search goes
    /// back to the values that it has seen least. Without this it goes by what is drawn alone.
    pub fn explore<H: Hash>(mut self, place: impl Fn(&S) -> H + Send + Sync + 'static) -> Self {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        (self.explore).push(Box::new(move |state| hasher.hash_one(place(state))));
        self
    }

    /// Adds a rule, which must hold after init and after every frame.
    pub fn always(
        mut self,
        name: impl fmt::Display,
        holds: impl Fn(&S) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.tests.push((name.to_string(), false, Box::new(holds)));
        self.plan.has_rules = true;
        self
    }

    /// Adds a goal, which some run must reach. With goals and no rules, the search ends as soon as
    /// each has been reached.
    pub fn reach(
        mut self,
        name: impl fmt::Display,
        reached: impl Fn(&S) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.tests.push((name.to_string(), true, Box::new(reached)));
        self.plan.goals.push(name.to_string());
        self
    }

    /// How many frames the search may play. The default is a million.
    pub fn frames(mut self, budget: u64) -> Self {
        self.plan.frames = budget;
        self
    }

    /// Seeds the search, and the game unless it has a seed of its own. The default is 0. The same
    /// seed and budget give the same result on any number of cores.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Plays, on every core.
    ///
    /// # Errors
    /// A panic, a hook's error, a hang, a broken rule, a goal not reached, or a game that is not
    /// repeatable. The message gives the input of each in words, and a replay.
    pub fn run(mut self) -> Result<PlaytestReport> {
        let plan = mem::replace(&mut self.plan, Plan::new(0, 0));
        let playtest = Arc::new(self);
        let make: Make = Arc::new(move || {
            let (settings, mut program) = (playtest.app)()?.into_parts()?;
            program.state.clone = Some(Box::new(S::clone));
            Ok(Box::new(Tested(
                engine(settings, program),
                playtest.clone(),
            )))
        });
        PlaytestReport::of(&plan, &make)
    }
}

/// Obeys `ONFRAME_PLAYTEST`, and `ONFRAME_SEED` with it.
pub(super) fn run_as_program(
    mut settings: Settings,
    program: impl Program,
    time: Duration,
    seed: Option<u64>,
) -> Result<()> {
    settings.seed = seed.or(settings.seed);
    playtest::run_as_program(&mut engine(settings, program), time, seed.unwrap_or(0))
}

/// The worker that gets it sets its seed.
fn engine<P>(settings: Settings, program: P) -> Engine<P> {
    let ctx = Ctx::new(&settings, 0, Box::new(Journal::default()));
    Engine::new(settings, ctx, program)
}

struct Tested<S: 'static>(Engine<WithHooks<'static, S>>, Arc<Playtest<S>>);

impl<S> Subject for Tested<S> {
    fn engine(&mut self) -> &mut Engine<dyn Program + '_> {
        &mut self.0
    }

    fn judge(&self, tell: &mut dyn FnMut(&str, bool)) {
        for (name, is_goal, test) in &self.1.tests {
            if test(&self.0.program.state.value) == *is_goal {
                tell(name, *is_goal);
            }
        }
    }

    fn explored(&self) -> u64 {
        let places = self.1.explore.iter();
        places.fold(0, |all, place| {
            all.rotate_left(7) ^ place(&self.0.program.state.value)
        })
    }
}

/// What a [`Playtest`] that passed has found. Printed, it tells how each goal was reached.
#[derive(Debug)]
pub struct PlaytestReport(Summary);

impl PlaytestReport {
    fn of(plan: &Plan, make: &Make) -> Result<Self> {
        for (index, goal) in plan.goals.iter().enumerate() {
            ensure!(
                !plan.goals[..index].contains(goal),
                "two goals are named {goal:?}; give each a name of its own"
            );
        }
        playtest::run_in_test(plan, make).map(Self)
    }

    /// A replay of the shortest run that was found to the goal named `goal`.
    ///
    /// # Panics
    /// If the playtest had no such goal.
    #[track_caller]
    pub fn replay(&self, goal: &str) -> PathBuf {
        match self.0.goals.iter().find(|reached| reached.what == goal) {
            Some(reached) => reached.replay.clone(),
            None => {
                let goals: Vec<_> = self.0.goals.iter().map(|goal| &goal.what).collect();
                panic!("the playtest has no goal {goal:?}; it has {goals:?}")
            }
        }
    }

    /// How many frames the search played.
    pub fn frames(&self) -> u64 {
        self.0.frames
    }
}

impl fmt::Display for PlaytestReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the playtest {}", self.0.played())?;
        self.0.goals.iter().try_for_each(|goal| {
            let told = goal.write_up(&format!("reached {:?}", goal.what), false);
            write!(f, "\n\n{}", told.map_err(|_| fmt::Error)?)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;
    use crate::prelude::*;

    /// What is told depends on all of the search: on its rounds by the counts, on its archive by the
    /// furthest run, and on the shrinking by the failure. Each replay is named after what it holds.
    #[test]
    fn the_result_is_the_same_on_any_number_of_cores() {
        let app = || {
            AppBuilder::new(Vec2::ZERO)
                .on_update_with(|pos, ctx| {
                    *pos =
                        (*pos + ctx.direction() * ctx.random(0..2)).clamp(Vec2::ZERO, ctx.size());
                })
                .on_render(|pos, canvas| canvas.fill_circle(*pos, 5, Color::RED))
                .build()
        };
        let told = |cores: usize, seed: u64| {
            let mut playtest = Playtest::new(app)
                .always("dry", |pos| pos.distance(vec2(300.0, 200.0)) > 20.0)
                .reach("outside", |pos| pos.x < 0.0)
                .seed(seed);
            playtest.plan.cores = cores;
            playtest.frames(200_000).run().unwrap_err().to_string()
        };
        let on_one = told(1, 0);
        let is_whole = on_one.contains("\"dry\" is broken") && on_one.contains("furthest run");
        assert!(is_whole, "{on_one}");
        assert_eq!([told(2, 0), told(5, 0)], [on_one.as_str(); 2]);
        assert_ne!(told(1, 1), on_one);
    }

    #[test]
    fn a_hang_in_a_test_is_shrunk_at_the_price_of_a_few_threads() {
        static HUNG: AtomicUsize = AtomicUsize::new(0);
        let update = |pos: &mut Vec2, ctx: &mut Ctx| {
            *pos += ctx.direction();
            if ctx.pressed(Key::H) && ctx.ticks() > 600 {
                HUNG.fetch_add(1, Relaxed);
                loop {
                    std::thread::park();
                }
            }
        };
        let app = move || AppBuilder::new(Vec2::ZERO).on_update_with(update).build();
        let mut playtest = Playtest::new(app).explore(|pos| pos.as_ivec2() / 16);
        (playtest.plan.patience, playtest.plan.cores) = (Duration::from_secs(1), 1);
        let error = playtest.run().unwrap_err().to_string();
        let told = ["hang: ", "input (1 press", "tap H at"];
        assert!(told.iter().all(|part| error.contains(part)), "{error}");
        assert!(HUNG.load(Relaxed) <= 5);
    }

    #[test]
    fn few_copies_are_kept_of_a_state_that_is_slow_to_copy() -> Result<()> {
        struct Large(Arc<()>);
        impl Clone for Large {
            fn clone(&self) -> Self {
                std::thread::sleep(Duration::from_millis(2));
                Self(self.0.clone())
            }
        }
        let app = || {
            AppBuilder::new(Large(Arc::default()))
                .on_render_with(|_, canvas, ctx| {
                    // Slow frames make a copy worth its time.
                    std::thread::sleep(Duration::from_micros(50));
                    canvas.text(ctx.ticks(), (0, 0), Color::RED);
                })
                .build()
        };
        // Five copies take 10 ms, and the game has one more.
        let mut playtest = Playtest::new(app).always("few", |s| Arc::strong_count(&s.0) <= 6);
        playtest.plan.cores = 1;
        playtest.frames(10_000).run().map(drop)
    }
}
