//! What keys and gamepads do to widgets. One row has the focus: any in a menu, and in a panel only
//! a text field that was clicked, so that a panel leaves the keyboard to the program.

use super::field::Edit;
use super::group::Group;
use super::row::{Kind, Row, rewrite};
use crate::input::{
    Button, Devices, Event, Gamepad, Key, KeyAction, Keyboard, PadAction, PadButton, Stick,
};
use crate::math::{IVec2, Vec2, ivec2};

/// How many menus back the focus is remembered.
const REMEMBERED: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Focus {
    pub row: Option<usize>,
    /// The focused row's label, to find it again when rows come and go.
    label: String,
    /// The kinds of the rows on show and the first choice's letters, hashed. It tells one menu from the next.
    shape: u64,
    /// Earlier shapes and their focus, so that Back returns to the button that led away.
    earlier: Vec<(u64, usize)>,
    /// Buttons whose press was taken. Their repeats must not reach the program as new presses.
    taken: Vec<Button>,
    /// Where the stick points, and the pad that it is on.
    tilt: (IVec2, u8),
    /// A pad is spelling in the focused field, so up and down turn a letter.
    spelling: bool,
    /// The last key was not pressed for a field, so neither is the letter that it types.
    stray_letter: bool,
}

/// What a button means to a menu.
#[derive(Clone, Copy)]
enum Command {
    Go(IVec2),
    Choose,
}

impl Focus {
    pub fn field(&self, rows: &[Row]) -> Option<usize> {
        self.row.filter(|&row| rows[row].kind == Kind::Field)
    }

    pub fn set(&mut self, row: Option<usize>, rows: &[Row]) {
        self.spelling &= self.row == row;
        self.row = row;
        rewrite(&mut self.label, &row.map_or("", |row| &rows[row].label));
    }

    /// Finds the focus among the rows that the program has just declared.
    pub fn settle(&mut self, groups: &[Group], rows: &[Row]) {
        let in_menu = |row: &Row| groups[row.group].is_menu() && row.takes_input();
        let first = rows.iter().position(in_menu);
        let kinds = rows
            .iter()
            .map(|row| 2 * row.kind as u64 + u64::from(in_menu(row)));
        let letters = first.iter().flat_map(|&row| rows[row].label.chars());
        let letters = letters.filter(|ch| ch.is_alphabetic()).map(u64::from);
        let shape = (kinds.chain(letters)).fold(1, |hash: u64, next| {
            hash.wrapping_mul(31).wrapping_add(next)
        });
        let mut row = self.row;
        if shape != self.shape {
            let back = self.earlier.iter().position(|&(seen, _)| seen == shape);
            let back = back.map(|index| self.earlier.remove(index).1);
            self.earlier.splice(..0, row.map(|row| (self.shape, row)));
            let has_menu = rows.iter().any(|row| groups[row.group].is_menu());
            self.earlier.truncate(if has_menu { REMEMBERED } else { 0 });
            let is_same = |row: &Row| row.takes_input() && row.label == self.label;
            let same = row.and_then(|_| rows.iter().position(is_same));
            (row, self.shape) = (back.filter(|_| has_menu).or(same), shape);
        }
        let can_keep =
            |row: &Row| in_menu(row) || (row.kind == Kind::Field && row.rect.size.x > 0.0);
        let row = row.filter(|&row| rows.get(row).is_some_and(can_keep));
        self.set(row.or(first), rows);
    }

    /// Whether a press of `key` would go to a text field.
    pub fn types(&self, key: Key, groups: &[Group], rows: &[Row]) -> bool {
        let leaves = |row: usize| key == Key::Escape && !groups[rows[row].group].is_menu();
        self.field(rows)
            .is_some_and(|row| edits_text(key) || leaves(row))
    }

    pub fn release(&mut self) {
        self.taken.clear();
    }

    /// Acts on `event`, and tells whether it was for the widgets alone. `seen` is the devices as
    /// the program knows them.
    pub fn take(
        &mut self,
        event: Event,
        seen: &Devices,
        groups: &[Group],
        rows: &mut [Row],
    ) -> bool {
        let (button, down) = match event {
            Event::Text(ch) => {
                let (field, stray) = (self.field(rows), std::mem::take(&mut self.stray_letter));
                if let Some(row) = field.filter(|_| !stray && !ch.is_control()) {
                    rows[row].field.edits.push_back(Edit::Type(ch));
                }
                return field.is_some();
            }
            Event::Gamepad(Gamepad {
                id,
                action: PadAction::Moved(Stick::Left, to),
            }) => {
                if let Some(way) = self.push_stick(id, to) {
                    self.perform(Command::Go(way), groups, rows);
                }
                return false;
            }
            Event::Keyboard(Keyboard { key, action, .. }) => {
                let down = action != KeyAction::Released;
                let for_field = self.field(rows).is_some() && !seen.holds(key);
                self.stray_letter = down && edits_text(key) && !for_field;
                (key.into(), down)
            }
            _ => match event.edge() {
                Some(edge) => edge,
                None => return false,
            },
        };
        let repeats = self.taken.contains(&button);
        self.taken.retain(|&taken| taken != button);
        // A key that has been held since before the menu opened is still the game's.
        let is_ours = down
            && !seen.holds(button)
            && (self.press(event, button, repeats, seen, groups, rows) || repeats);
        if is_ours {
            self.taken.push(button);
        }
        is_ours
    }

    fn press(
        &mut self,
        event: Event,
        button: Button,
        repeats: bool,
        seen: &Devices,
        groups: &[Group],
        rows: &mut [Row],
    ) -> bool {
        let Some(row) = self.row else {
            return false;
        };
        let in_menu = groups[rows[row].group].is_menu();
        let mut command = meaning(button);
        // That fills in the modifiers that are held.
        if let Some(Event::Keyboard(keyboard)) = { *seen }.accept(event) {
            match keyboard.key {
                Key::Tab => {
                    command = Some(Command::Go(ivec2(
                        0,
                        if keyboard.modifiers.shift { -1 } else { 1 },
                    )))
                }
                Key::Up | Key::Down | Key::Enter | Key::NumpadEnter => {}
                _ if rows[row].kind != Kind::Field => {}
                Key::Escape if !in_menu => {
                    self.set(None, rows);
                    return true;
                }
                key if !edits_text(key) => return false,
                _ => {
                    rows[row].field.edits.push_back(Edit::Key(keyboard));
                    return true;
                }
            }
            self.spelling = false;
        }
        match command {
            Some(Command::Choose) if repeats => {}
            Some(command) => self.perform(command, groups, rows),
            None => return false,
        }
        true
    }

    fn perform(&mut self, command: Command, groups: &[Group], rows: &mut [Row]) {
        let Some(index) = self.row else {
            return;
        };
        let (count, row) = (rows.len(), &mut rows[index]);
        let edits = &mut row.field.edits;
        match (command, row.kind) {
            (Command::Choose, Kind::Field) => {
                edits.push_back(Edit::Enter);
                self.spelling = false;
                if !groups[row.group].is_menu() {
                    self.set(None, rows);
                }
            }
            (Command::Choose, _) => row.clicks += 1,
            (Command::Go(IVec2 { x: 0, y }), Kind::Field) if self.spelling => {
                edits.push_back(Edit::Turn(-y as isize));
            }
            (Command::Go(IVec2 { x: 0, y }), _) => {
                let group = row.group;
                let step =
                    |steps: usize| (index + if y > 0 { steps } else { count - steps }) % count;
                let can_focus = |row: &Row| match groups[group].is_menu() {
                    true => row.takes_input() && groups[row.group].is_menu(),
                    false => row.kind == Kind::Field && row.group == group,
                };
                let next = (1..=count).map(step).find(|&next| can_focus(&rows[next]));
                self.set(next, rows);
            }
            (Command::Go(way), Kind::Field) => {
                edits.push_back(if way.x > 0 {
                    Edit::Type('A')
                } else {
                    Edit::Erase
                });
                self.spelling = true;
            }
            (Command::Go(way), Kind::Slider) => row.nudges += way.x,
            (Command::Go(_), _) => {}
        }
    }

    /// One step for each push. The stick must come most of the way back before the next.
    fn push_stick(&mut self, pad: u8, to: Vec2) -> Option<IVec2> {
        let (tilt, owner) = self.tilt;
        if pad == owner && to.dot(tilt.as_vec2()) < 0.3 {
            self.tilt.0 = IVec2::ZERO;
        }
        let most = to.abs().max_element();
        let axis = if to.x.abs() == most {
            IVec2::X
        } else {
            IVec2::Y
        };
        (self.tilt.0 == IVec2::ZERO && most > 0.6).then(|| {
            self.tilt = (axis * to.signum().as_ivec2(), pad);
            self.tilt.0
        })
    }
}

fn meaning(button: Button) -> Option<Command> {
    use Button::{Key as K, OnPad};
    Some(match button {
        K(Key::Up | Key::W) | OnPad(PadButton::Up, _) => Command::Go(IVec2::NEG_Y),
        K(Key::Down | Key::S) | OnPad(PadButton::Down, _) => Command::Go(IVec2::Y),
        K(Key::Left | Key::A) | OnPad(PadButton::Left, _) => Command::Go(IVec2::NEG_X),
        K(Key::Right | Key::D) | OnPad(PadButton::Right, _) => Command::Go(IVec2::X),
        K(Key::Enter | Key::NumpadEnter | Key::Space) | OnPad(PadButton::South, _) => {
            Command::Choose
        }
        _ => return None,
    })
}

/// Escape, the function keys and the modifiers stay the program's while a field has the focus.
fn edits_text(key: Key) -> bool {
    let kept = [
        Key::F1..=Key::F12,
        Key::LeftShift..=Key::Menu,
        Key::Escape..=Key::Escape,
    ];
    !kept.iter().any(|keys| keys.contains(&key))
}
