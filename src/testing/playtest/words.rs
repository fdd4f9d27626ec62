//! A run in words: "hold Right for 2 s, tap Space at 1.5 s".

use super::step::{Control, Step, frames, is_press, presses};
use crate::input::{Button, MouseButton};

/// More than this nobody would follow by hand.
const MOST_TOLD: usize = 20;

/// `labels` has that of the widget which each step points at, if it is known.
pub(super) fn describe(steps: &[Step], labels: &[String], tick_rate: u64) -> String {
    let seconds = |frames: u64| (frames as f64 * 100.0 / tick_rate.max(1) as f64).round() / 100.0;
    let mouse = |at: usize| {
        let moved = (0..=at).rfind(|&at| steps[at].control == Control::Pointer);
        let [x, y] = moved.map_or([0, 0], |at| steps[at].value());
        match moved
            .and_then(|at| labels.get(at))
            .filter(|label| !label.is_empty())
        {
            Some(label) => format!("{label:?} ({x}, {y})"),
            None => format!("({x}, {y})"),
        }
    };
    let mut told = Vec::new();
    for at in (0..steps.len()).filter(|&at| is_press(&steps[at..])) {
        let Step { control, x, y, .. } = steps[at];
        let end = (at + 1..steps.len()).find(|&end| steps[end].control == control);
        let length = frames(&steps[at..end.unwrap_or(steps.len())]);
        let (is_tap, length) = (length <= 6, seconds(length));
        let words = match (control, control.button()) {
            (Control::Text, _) if at > 0 && steps[at - 1].control == control => continue,
            (Control::Text, _) => {
                let typing = steps[at..]
                    .iter()
                    .take_while(|step| step.control == control);
                format!(
                    "type {:?}",
                    typing.map(|step| step.typed()).collect::<String>()
                )
            }
            (Control::Pointer, _) => format!("move the mouse to {}", mouse(at)),
            (Control::Delta, _) => format!("move the mouse by ({x}, {y})"),
            (Control::Wheel, _) => format!("turn the wheel by ({x}, {y})"),
            (Control::Stick(stick), _) => {
                let (pad, side) = (stick / 2, ["left", "right"][usize::from(stick % 2)]);
                let [x, y] = [x, y].map(|tilt| f32::from(tilt) / 100.0);
                format!("hold the {side} stick of pad {pad} at ({x}, {y}) for {length} s")
            }
            (_, Some(button @ Button::Mouse(which))) => {
                let (from, to) = (mouse(at), mouse(end.unwrap_or(at)));
                let with = match which {
                    MouseButton::Left => String::new(),
                    _ => format!(" with {button}"),
                };
                if from != to {
                    format!("drag from {from} to {to}{with}")
                } else if is_tap {
                    format!("click {from}{with}")
                } else {
                    format!("hold {button} on {from} for {length} s")
                }
            }
            (_, Some(button)) if is_tap => format!("tap {button}"),
            (_, Some(button)) => format!("hold {button} for {length} s"),
            (_, None) => continue,
        };
        if told.len() == MOST_TOLD {
            told.push(format!("and {} more", presses(&steps[at..])));
            break;
        }
        told.push(match frames(&steps[..at]) {
            0 => words,
            start => format!("{words} at {} s", seconds(start)),
        });
    }
    if told.is_empty() {
        told.push("none".into());
    }
    let (count, length) = (presses(steps), seconds(frames(steps)));
    let plural = if count == 1 { "" } else { "es" };
    format!(
        "input ({count} press{plural} in {length} s): {}",
        told.join(", ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Key;

    #[test]
    fn holds_taps_typing_clicks_and_drags_are_told_in_order() {
        let [right, space] = [Key::Right, Key::Space].map(Control::of);
        let (left, pointer) = (Control::of(MouseButton::Left), Control::Pointer);
        let steps = [
            (right.at([1, 0]), 90),
            (space.at([1, 0]), 1),
            (space.at([0, 0]), 29),
            (right.at([0, 0]), 0),
            (Step::typing('h'), 0),
            (Step::typing('é'), 30),
            (pointer.at([5, 6]), 0),
            (left.at([1, 0]), 0),
            (left.at([0, 0]), 30),
            (left.at([1, 0]), 30),
            (pointer.at([7, -8]), 0),
            (left.at([0, 0]), 30),
        ];
        let mut labels = vec![String::new(); 7];
        labels[6] = "Go".into();
        assert_eq!(
            describe(
                &steps.map(|(step, wait)| Step { wait, ..step }),
                &labels,
                60
            ),
            "input (6 presses in 4 s): hold Right for 2 s, tap Space at 1.5 s, type \"hé\" at 2 s, \
             click \"Go\" (5, 6) at 2.5 s, drag from \"Go\" (5, 6) to (7, -8) at 3 s"
        );
    }
}
