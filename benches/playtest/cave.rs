//! A platformer that scrolls by hand. The key lies past the door's ledge, so one must turn back.

use onframe::anyhow::ensure;
use onframe::prelude::*;

use crate::bug;

const LEVEL: [&str; 9] = [
    "#                                                          #",
    "#                                                          #",
    "#                   o                                      #",
    "#                  ###                  #########          #",
    "#      o       ##             o         #       D    o     #",
    "#     ###                    ###     ## #       D        F #",
    "#           ##                    ##    #       D   ###  ###",
    "#                        ^                 k    D          #",
    "#########  #######  ###########  ##################   ######",
];
const START: Vec2 = vec2(24.0, 116.0);

#[derive(Clone, Default)]
pub struct Cave {
    tiles: Vec<Vec<u8>>,
    pos: Vec2,
    fall: f32,
    grounded: bool,
    coins: usize,
    has_key: bool,
    deaths: usize,
    won: bool,
}

impl Cave {
    fn tile(&self, at: Vec2) -> u8 {
        let cell = (at / 16.0).floor().as_ivec2();
        let row = self.tiles.get(cell.y as usize);
        *row.and_then(|row| row.get(cell.x as usize))
            .unwrap_or(&b' ')
    }

    fn blocked(&self, at: Vec2) -> bool {
        let corners = [(0.0, 0.0), (9.0, 0.0), (0.0, 11.0), (9.0, 11.0)];
        corners.iter().any(|&corner| {
            let tile = self.tile(at + Vec2::from(corner));
            tile == b'#' || (tile == b'D' && !self.has_key)
        })
    }

    fn update(&mut self, ctx: &mut Ctx) -> Result<()> {
        if self.grounded && ctx.pressed(Key::Z) {
            self.fall = -5.2;
        }
        let ahead = self.pos + vec2(2.0 * ctx.direction().x, 0.0);
        if !self.blocked(ahead) {
            self.pos = ahead;
        }
        self.fall = (self.fall + 0.25).min(6.0);
        let below = self.pos + vec2(0.0, self.fall);
        self.grounded = self.fall > 0.0 && self.blocked(below);
        if self.blocked(below) {
            self.fall = 0.0;
        } else {
            self.pos = below;
        }

        let middle = self.pos + 5.0;
        let cell = (middle / 16.0).floor().as_ivec2();
        let tile = match bug(0) && cell.y > 0 {
            true => self.tiles[cell.y as usize][cell.x as usize],
            false => self.tile(middle),
        };
        if let b'o' | b'k' = tile {
            self.tiles[cell.y as usize][cell.x as usize] = b' ';
            self.coins += usize::from(tile == b'o');
            self.has_key |= tile == b'k';
        }
        if tile == b'^' || self.pos.y > 200.0 {
            ensure!(!(bug(2) && self.has_key), "the key has nowhere to respawn");
            (self.pos, self.deaths) = (START, self.deaths + 1);
        }
        if tile == b'F' && !self.won {
            let mut stars = self.coins;
            while bug(3) && stars != 7 {
                stars = std::hint::black_box(stars % 5 + 1);
            }
            self.won = true;
            assert!(!(bug(4) && self.coins == 4), "no medal for every coin");
        }
        Ok(())
    }

    fn render(&mut self, canvas: &mut Canvas) {
        let scroll = vec2((self.pos.x - 160.0).clamp(0.0, 640.0), 0.0);
        for (y, row) in self.tiles.iter().enumerate() {
            for (x, tile) in row.iter().enumerate().skip(scroll.x as usize / 16).take(21) {
                let pos = vec2(x as f32, y as f32) * 16.0 - scroll;
                match tile {
                    b'#' => canvas.fill_rect(pos, (16, 16), Color::SIENNA),
                    b'D' if !self.has_key => canvas.fill_rect(pos, (16, 16), Color::GRAY),
                    b'o' => canvas.fill_circle(pos + 8.0, 4, Color::GOLD),
                    b'k' => canvas.fill_rect(pos + 4.0, (8, 4), Color::CYAN),
                    b'^' | b'F' => canvas.fill_circle(pos + 8.0, 7, Color::RED),
                    _ => {}
                }
            }
        }
        canvas.fill_rect(self.pos - scroll, (10, 12), Color::WHITE);
        canvas.text(format_args!("coins {}", self.coins), (4, 2), Color::WHITE);
        if bug(1) {
            canvas.text(["", "nice", "great"][self.coins], (90, 2), Color::WHITE);
        }
    }
}

pub fn app() -> AppBuilder<'static, Cave> {
    let cave = Cave {
        tiles: LEVEL.map(|row| row.into()).into(),
        pos: START,
        ..Cave::default()
    };
    AppBuilder::new(cave)
        .size(320, 144)
        .rewind(5)
        .on_update_with(Cave::update)
        .on_render(Cave::render)
}
