//! Makes up input: what the controls are, and a few seconds of working some of them.

use super::job::Outcome;
use super::step::{Control, Held, Step, used};
use crate::input::{Button, Key, MouseButton, PadButton};
use crate::math::Rng;

/// The game is looked at after each step, so none waits for longer than this.
const LONGEST_STEP: u64 = 10;

/// The most widgets and lucky places that are remembered.
const MOST_TARGETS: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Controls {
    /// Those that the game has asked about, or was seen to answer.
    pub known: Vec<Control>,
    steers: bool,
    size: [i16; 2],
    widgets: Vec<[i16; 4]>,
    /// Where the mouse was when something new happened.
    lucky: Vec<[i16; 2]>,
}

impl Controls {
    pub fn learn(&mut self, outcome: &Outcome) {
        outcome.asked.iter().for_each(|&control| self.add(control));
        self.steers |= outcome.steers;
        for &widget in &outcome.widgets {
            remember(&mut self.widgets, widget);
        }
        if outcome.size != [0, 0] {
            self.size = outcome.size;
        }
    }

    pub fn add(&mut self, control: Control) {
        if !self.known.contains(&control) {
            self.known.push(control);
        }
    }

    pub fn add_lucky(&mut self, place: [i16; 2]) {
        remember(&mut self.lucky, place);
    }

    /// What a hook might answer to without ever asking.
    fn unknown(&self) -> Vec<Control> {
        let unknown = |control: &Control| control.pad() < Some(2) && !self.known.contains(control);
        Control::all().filter(unknown).collect()
    }

    /// Those of them that are not known to be another way to press an arrow.
    pub fn mysteries(&self) -> Vec<Control> {
        let is_arrow = |control: &Control| match (control, control.button()) {
            (Control::Stick(stick), _) => stick % 2 == 0,
            (_, Some(Button::Key(key))) => [Key::W, Key::A, Key::S, Key::D].contains(&key),
            (_, Some(Button::OnPad(button, _))) => {
                use PadButton::{Down, Left, Right, Up};
                [Up, Down, Left, Right].contains(&button)
            }
            _ => false,
        };
        let mut unknown = self.unknown();
        unknown.retain(|control| !(self.steers && is_arrow(control)));
        unknown
    }

    /// Only what `steps` use.
    pub fn of(&self, steps: &[Step]) -> Self {
        let mut only = Self {
            known: used(steps),
            lucky: Vec::new(),
            ..self.clone()
        };
        for step in steps.iter().filter(|step| step.control == Control::Pointer) {
            only.add_lucky(step.value());
        }
        only
    }
}

fn remember<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.drain(..list.len().saturating_sub(MOST_TARGETS - 1));
        list.push(item);
    }
}

/// Adds steps to a run.
pub(super) struct Player<'a> {
    controls: &'a Controls,
    rng: &'a mut Rng,
    held: Held,
    steps: &'a mut Vec<Step>,
    frames: u64,
}

impl<'a> Player<'a> {
    pub fn new(controls: &'a Controls, rng: &'a mut Rng, steps: &'a mut Vec<Step>) -> Self {
        Self {
            controls,
            rng,
            held: Held::after(steps),
            steps,
            frames: 0,
        }
    }

    /// Plays for `frames` frames, with at most `presses` presses. `style` decides the pace, and
    /// which controls are used, since all of them at once mostly undo each other.
    pub fn play(mut self, style: u64, frames: u64, mut presses: u64, wild: bool) {
        let mut style = Rng::new(style);
        let mut choose = |choices: &[u64]| choices[style.below(choices.len() as u64) as usize];
        let pace = choose(&[2, 4, 12, 12, 30, 30, 80]) * (1 + frames / 4_000);
        let (taps, one_at_a_time) = (choose(&[0, 1, 1, 3, 4, 4]), choose(&[0, 0, 1]) == 1);
        let (known, share) = (&self.controls.known, choose(&[2, 3, 4, 6]));
        let mut used: Vec<_> = known.clone();
        used.retain(|_| style.below(6) < share);
        if used.is_empty() && !known.is_empty() {
            used.push(self.pick(known));
        }
        let unknown = if wild {
            self.controls.unknown()
        } else {
            Vec::new()
        };
        for _ in 0..unknown.len().min(4) {
            used.push(self.pick(&unknown));
        }
        if self.one_in(2) {
            self.let_go(2);
        }
        let first_wait = self.rng.below(pace) * self.rng.below(2);
        self.wait(first_wait);

        // Games are full of things to do again: a stretch of the way here, or the last press.
        if presses == u64::MAX && self.one_in(6) {
            let (count, most) = (self.steps.len() as u64, self.pick(&[10, 40, 160]));
            let start = count - self.rng.below(count.min(4 * most) + 1);
            let end = count.min(start + 1 + self.rng.below(most));
            (start..end).for_each(|at| self.add(self.steps[at as usize]));
        }
        let mut last = 0..0;
        while self.frames < frames && presses > 0 && !used.is_empty() {
            let (start, control) = (self.steps.len(), self.pick(&used));
            if self.held.has(control) && !self.one_in(3) {
                self.add(control.at([0, 0]));
            } else if !last.is_empty() && self.one_in(4) {
                last.clone().for_each(|at| self.add(self.steps[at]));
                presses -= 1;
            } else {
                if one_at_a_time {
                    self.let_go(1);
                }
                let tap = self.rng.below(4) < taps;
                self.work(control, tap);
                (last, presses) = (start..self.steps.len(), presses - 1);
            }
            let wait = 1 + self.rng.below(pace);
            self.wait(wait);
        }
        while self.frames < frames {
            let wait = 1 + self.rng.below(pace);
            self.wait(wait);
            self.let_go(8);
        }
        self.wait(1);
    }

    /// Works each of `controls` within one frame, to see whether the game answers.
    pub fn try_each(mut self, controls: &[Control]) {
        let first = self.steps.len();
        for &control in controls {
            // A click may matter in only a few places.
            for _ in 0..if control.is_mouse_button() { 12 } else { 1 } {
                self.work(control, true);
            }
        }
        self.steps[first..]
            .iter_mut()
            .for_each(|step| step.wait = 0);
        self.wait(20);
    }

    fn work(&mut self, control: Control, tap: bool) {
        if self.held.has(control) {
            self.add(control.at([0, 0]));
            self.wait(1);
        }
        let step = control.at(self.value(control));
        let clicks = control.is_mouse_button();
        if clicks && !self.one_in(6) {
            self.point();
        }
        self.add(step);
        if control.lasts() && control != Control::Pointer && (tap || (clicks && !self.one_in(4))) {
            let wait = 1 + self.rng.below(3);
            self.wait(wait);
            if clicks && self.one_in(2) {
                self.point();
            }
            self.add(control.at([0, 0]));
        }
    }

    /// Something for a step of `control` to do.
    pub fn value(&mut self, control: Control) -> [i16; 2] {
        match control {
            Control::Nothing => [0, 0],
            Control::Pointer => self.place(),
            Control::Delta => [(); 2].map(|()| self.between(-80, 80)),
            Control::Wheel => self.pick(&[[0, 1], [0, -1], [0, 5], [0, -5], [1, 0]]),
            Control::Text => Step::typing(self.character()).value(),
            Control::Stick(_) => {
                let tilts = [-100, -100, 0, 100, 100, self.between(-100, 100)];
                [self.pick(&tilts), self.pick(&tilts) * self.between(0, 1)]
            }
            Control::Button(_) => [1, 0],
        }
    }

    fn point(&mut self) {
        let place = self.place();
        self.add(Control::Pointer.at(place));
    }

    fn place(&mut self) -> [i16; 2] {
        let Controls {
            size: [width, height],
            widgets,
            lucky,
            ..
        } = self.controls;
        let held = self.held.has(Control::of(MouseButton::Left));
        if !widgets.is_empty() && self.one_in(if held { 4 } else { 2 }) {
            let [left, top, right, bottom] = self.pick(widgets);
            let anywhere = self.between(left, right - 1);
            [
                self.pick(&[left, right - 1, anywhere, anywhere]),
                top.midpoint(bottom),
            ]
        } else if !lucky.is_empty() && self.one_in(2) {
            self.pick(lucky)
        } else if self.one_in(if held { 4 } else { 8 }) {
            // A drag can leave the window, and in one with bars so can any move.
            let beyond = if held || self.one_in(4) { 20 } else { 0 };
            [*width, *height].map(|side| {
                let anywhere = self.between(0, side - 1);
                self.pick(&[-beyond, side - 1 + beyond, anywhere])
            })
        } else {
            [self.between(0, width - 1), self.between(0, height - 1)]
        }
    }

    fn character(&mut self) -> char {
        match self.rng.below(8) {
            0 => self.pick(&['é', 'ß', '中', '😀', ' ']),
            1 => self.between(b'0'.into(), b'9'.into()) as u8 as char,
            2 | 3 => self.between(b' '.into(), b'~'.into()) as u8 as char,
            _ => self.between(b'a'.into(), b'z'.into()) as u8 as char,
        }
    }

    /// Lets go of each held control, with a chance of one in `odds`.
    fn let_go(&mut self, odds: u64) {
        for control in (0..Control::COUNT).map(Control::numbered) {
            if self.held.has(control) && self.one_in(odds) {
                self.add(control.at([0, 0]));
            }
        }
    }

    fn add(&mut self, step: Step) {
        self.frames += u64::from(step.wait);
        if self.held.take(step) {
            self.steps.push(step);
        } else if step.wait > 0 {
            self.steps.push(Step::pause(step.wait));
        }
    }

    fn wait(&mut self, mut frames: u64) {
        while frames > 0 {
            let wait = frames.min(LONGEST_STEP);
            self.add(Step::pause(wait as u16));
            frames -= wait;
        }
    }

    fn one_in(&mut self, odds: u64) -> bool {
        self.rng.below(odds) == 0
    }

    fn between(&mut self, least: i16, most: i16) -> i16 {
        least + self.rng.below((most - least).max(0) as u64 + 1) as i16
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.below(items.len() as u64) as usize]
    }
}
