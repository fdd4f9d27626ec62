//! Three rooms of crates to push onto their marks, with undo.

use onframe::anyhow::ensure;
use onframe::prelude::*;

use crate::bug;

const ROOMS: [&str; 3] = [
    "#######\n#@ $ .#\n#     #\n#######",
    "#######\n#.    #\n# $#$ #\n#  @ .#\n#     #\n#######",
    "########\n#  .   #\n# $##$ #\n#. @   #\n# #$ # #\n#    . #\n########",
];

#[derive(Clone, Default)]
pub struct Crates {
    room: usize,
    player: IVec2,
    crates: Vec<IVec2>,
    walls: Vec<IVec2>,
    marks: Vec<IVec2>,
    undo: Vec<(IVec2, Vec<IVec2>)>,
    moves: u32,
}

impl Crates {
    fn enter(&mut self, room: usize) {
        let plan = ROOMS[if bug(4) { room } else { room % 3 }];
        let find = |wanted| -> Vec<IVec2> {
            let rows = (0..).zip(plan.lines());
            let cells = rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |c| (c, y)));
            let found = cells.filter(|((_, ch), _)| *ch == wanted);
            found.map(|((x, _), y)| ivec2(x, y)).collect()
        };
        (self.room, self.player, self.crates) = (room % 3, find('@')[0], find('$'));
        (self.walls, self.marks, self.moves) = (find('#'), find('.'), 0);
        if !bug(1) {
            self.undo.clear();
        }
    }

    fn walk(&mut self, way: IVec2) -> Result<()> {
        let (next, beyond) = (self.player + way, self.player + 2 * way);
        let pushed = self.crates.iter().position(|&at| at == next);
        let jammed = pushed.is_some() && self.crates.contains(&beyond);
        while bug(2) && std::hint::black_box(jammed) {}
        if self.walls.contains(&next)
            || jammed
            || (pushed.is_some() && self.walls.contains(&beyond))
        {
            return Ok(());
        }
        self.undo.push((self.player, self.crates.clone()));
        self.undo.drain(..self.undo.len().saturating_sub(8));
        (self.player, self.moves) = (next, self.moves + 1);
        let home = |s: &Self| s.crates.iter().filter(|at| s.marks.contains(at)).count();
        if let Some(index) = pushed {
            let before = home(self);
            self.crates[index] = beyond;
            ensure!(
                !(bug(3) && before == 2 && home(self) == 1),
                "a lit mark went out"
            );
        }
        if home(self) == self.marks.len() {
            self.enter(self.room + 1);
        }
        Ok(())
    }

    fn take_back(&mut self) {
        if bug(0) || !self.undo.is_empty() {
            let (player, crates) = self.undo.pop().unwrap();
            self.player = player;
            (0..self.crates.len()).for_each(|index| self.crates[index] = crates[index]);
        }
    }

    fn render(&mut self, canvas: &mut Canvas) {
        for (cells, inset, color) in [
            (&self.walls, 0, Color::GRAY),
            (&self.marks, 14, Color::RED),
            (&self.crates, 4, Color::PERU),
        ] {
            for cell in cells {
                canvas.fill_rect(cell * 40 + inset, IVec2::splat(40 - 2 * inset), color);
            }
        }
        canvas.fill_circle(self.player * 40 + 20, 14, Color::WHITE);
        canvas.text(
            format_args!("room {}", self.room + 1),
            (400, 8),
            Color::WHITE,
        );
        canvas.text(
            format_args!("moves {}", self.moves),
            (400, 24),
            Color::WHITE,
        );
    }
}

pub fn app() -> AppBuilder<'static, Crates> {
    AppBuilder::new(Crates::default())
        .size(480, 300)
        .rewind(5)
        .on_init(|s| s.enter(0))
        .on_press(Key::Left, |s| s.walk(IVec2::NEG_X))
        .on_press(Key::Right, |s| s.walk(IVec2::X))
        .on_press(Key::Up, |s| s.walk(IVec2::NEG_Y))
        .on_press(Key::Down, |s| s.walk(IVec2::Y))
        .on_press(Key::U, Crates::take_back)
        .on_press(Key::R, |s| s.enter(s.room))
        .on_render(Crates::render)
}
