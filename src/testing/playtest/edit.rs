//! Small changes to a run, each of which may leave it shorter.

use std::ops::Range;

use super::player::{Controls, Player};
use super::step::{Control, Step, is_press, tidy};
use crate::math::Rng;

/// The numbers count presses, so an edit still fits a run that has been changed further on.
#[derive(Clone)]
pub(super) enum Edit {
    /// Leaves out all that one control does.
    Drop(Control),
    /// Works the second button in place of the first.
    Swap(Control, Control),
    /// Leaves out these presses, and keeps their time.
    Mute(Range<usize>),
    /// Leaves out these presses and their time, but for how they leave the controls.
    Cut(Range<usize>),
    /// Divides the waits from each of these presses to the next.
    Hurry(Range<usize>, u16),
    /// Holds on until the next press of the same control would have ended.
    Hold(usize),
    /// Makes a drag a click.
    Click(usize),
    /// Leaves out two presses, of which one may undo the other.
    Pair(usize, usize),
    /// Leaves out the second drag, and stretches the first to cover both.
    Merge(usize, usize),
    /// Leaves out the first press, and gives the second this value: for a drag, at its end 0 or 1.
    Vary(usize, usize, usize, [i16; 2]),
}

impl Edit {
    /// `count` ways, at random, for one press to do the work of two. A key has no value to vary.
    pub fn variations(
        steps: &[Step],
        controls: &Controls,
        rng: &mut Rng,
        count: usize,
    ) -> Vec<Self> {
        let run = Run::new(steps);
        let vary = |_| {
            let presses = run.presses.len() as u64;
            let [muted, press, end] = [presses, presses, 2].map(|count| rng.below(count) as usize);
            let control = run.steps[run.varied(press, end)?].control;
            let value = Player::new(controls, rng, &mut Vec::new()).value(control);
            (muted != press).then_some(Self::Vary(muted, press, end, value))
        };
        (0..count).filter_map(vary).collect()
    }

    /// The edited run, or `None` if the edit does not fit.
    pub fn apply(&self, steps: &[Step]) -> Option<Vec<Step>> {
        let mut run = Run::new(steps);
        match *self {
            Self::Drop(control) => run.swap(control, Control::Nothing),
            Self::Swap(old, new) => run.swap(old, new),
            Self::Mute(ref presses) => presses.clone().for_each(|press| _ = run.mute(press)),
            Self::Cut(ref presses) => run.cut(run.span(presses)),
            Self::Hurry(ref presses, part) => {
                for at in run.span(presses) {
                    run.steps[at].wait = run.steps[at].wait.div_ceil(part);
                }
            }
            Self::Hold(press) => {
                let release = run.release(press)?;
                for at in [release, run.next_use(release)?] {
                    run.mute_step(at);
                }
            }
            Self::Click(press) => run.mute_step(run.drag(press)?[1]),
            Self::Pair(one, other) => run.mute(one).and(run.mute(other))?,
            Self::Merge(kept, other) => {
                let end = usize::from(kept < other);
                let (to, from) = (run.drag(kept)?[end], run.drag(other)?[end]);
                run.set(to, run.steps[from].value());
                run.mute(other)?;
            }
            Self::Vary(muted, press, end, value) => {
                run.set(run.varied(press, end)?, value);
                run.mute(muted)?;
            }
        }
        Some(tidy(&run.steps, u64::MAX))
    }
}

/// A run in which each step of a mouse button comes after a move of its own, so that leaving out
/// one click moves no other.
struct Run {
    steps: Vec<Step>,
    /// The number of the step of each press.
    presses: Vec<usize>,
}

impl Run {
    fn new(old: &[Step]) -> Self {
        let (mut steps, mut mouse) = (Vec::<Step>::new(), [0, 0]);
        for &step in old {
            let has_moved = (steps.last()).is_some_and(|last| last.control == Control::Pointer);
            if step.control == Control::Pointer {
                mouse = step.value();
            } else if step.control.is_mouse_button() && !has_moved {
                steps.push(Control::Pointer.at(mouse));
            }
            steps.push(step);
        }
        let presses = (0..steps.len()).filter(|&at| is_press(&steps[at..]));
        let presses = presses.collect();
        Self { steps, presses }
    }

    /// The steps of `presses`, with all up to the next. The first has the wait before it too.
    fn span(&self, presses: &Range<usize>) -> Range<usize> {
        let start = |press: usize| match self.presses.get(press) {
            _ if press == 0 => 0,
            Some(&at) => at - usize::from(self.steps[at].control.is_mouse_button()),
            None => self.steps.len(),
        };
        start(presses.start)..start(presses.end)
    }

    fn next_use(&self, at: usize) -> Option<usize> {
        let control = self.steps[at].control;
        (at + 1..self.steps.len()).find(|&next| self.steps[next].control == control)
    }

    fn release(&self, press: usize) -> Option<usize> {
        let next = self.next_use(*self.presses.get(press)?);
        next.filter(|&at| self.steps[at].value() == [0, 0])
    }

    /// The moves to where a mouse button goes down and to where it comes up.
    fn drag(&self, press: usize) -> Option<[usize; 2]> {
        let (up, down) = (self.release(press)?, self.presses[press]);
        let is_drag = self.steps[down].control.is_mouse_button();
        is_drag.then(|| [down - 1, up - 1])
    }

    /// The step that says where, how far or which letter.
    fn varied(&self, press: usize, end: usize) -> Option<usize> {
        let at = *self.presses.get(press)?;
        match self.steps[at].control {
            Control::Button(_) => self.drag(press).map(|ends| ends[end]),
            _ => Some(at),
        }
    }

    fn set(&mut self, at: usize, value: [i16; 2]) {
        [self.steps[at].x, self.steps[at].y] = value;
    }

    fn mute(&mut self, press: usize) -> Option<()> {
        if let Some([_, last_move]) = self.drag(press) {
            self.mute_step(last_move);
        }
        self.mute_step(*self.presses.get(press)?);
        Some(())
    }

    fn mute_step(&mut self, at: usize) {
        let Step { control, wait, .. } = self.steps[at];
        if control.is_mouse_button() {
            self.mute_step(at - 1);
        }
        self.steps[at] = Step::pause(wait);
    }

    fn cut(&mut self, span: Range<usize>) {
        let mut is_overruled = [false; Control::COUNT];
        let next = self.steps.get(span.end).map(|step| step.control);
        is_overruled[Control::Pointer.number()] = next == Some(Control::Pointer);
        for step in self.steps[span].iter_mut().rev() {
            let overruled = std::mem::replace(&mut is_overruled[step.control.number()], true);
            step.wait = 0;
            if overruled || !step.control.lasts() {
                *step = Step::pause(0);
            }
        }
    }

    fn swap(&mut self, old: Control, new: Control) {
        for at in 0..self.steps.len() {
            match self.steps[at].control {
                control if control != old => {}
                _ if new == Control::Nothing => self.mute_step(at),
                _ => self.steps[at].control = new,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Key, MouseButton};
    use crate::testing::playtest::words::describe;

    fn told(edit: Edit, steps: &[(Control, [i16; 2], u16)]) -> String {
        let step = |&(control, value, wait): &(Control, _, _)| Step {
            wait,
            ..control.at(value)
        };
        let steps: Vec<_> = steps.iter().map(step).collect();
        describe(&edit.apply(&steps).unwrap(), &[], 10)
    }

    #[test]
    fn a_click_or_a_drag_is_edited_as_a_whole_and_moves_no_other() {
        let (left, pointer) = (Control::of(MouseButton::Left), Control::Pointer);
        let two_drags = [
            (pointer, [1, 1], 0),
            (left, [1, 0], 5),
            (pointer, [2, 2], 0),
            (left, [0, 0], 5),
            (left, [1, 0], 5),
            (pointer, [3, 3], 0),
            (left, [0, 0], 5),
        ];
        let left_over = |edit| told(edit, &two_drags).replace("input (1 press in ", "");
        assert_eq!(
            [
                Edit::Mute(0..1),
                Edit::Cut(0..1),
                Edit::Merge(0, 1),
                Edit::Merge(1, 0)
            ]
            .map(left_over),
            [
                "2 s): drag from (2, 2) to (3, 3) at 1 s",
                "1 s): drag from (2, 2) to (3, 3)",
                "2 s): drag from (1, 1) to (3, 3)",
                "2 s): drag from (1, 1) to (3, 3) at 1 s",
            ]
        );
    }

    #[test]
    fn two_holds_of_a_key_become_one() {
        let steps = [1, 0, 1, 0].map(|down| (Control::of(Key::A), [down, 0], 10));
        let one = "input (1 press in 4 s): hold A for 3 s";
        assert_eq!(told(Edit::Hold(0), &steps), one);
    }
}
