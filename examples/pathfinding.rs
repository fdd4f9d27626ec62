//! A lesson with Chinese labels: how the weight of the guess turns Dijkstra's search (0) into
//! A* (1), and then into a greedy one that is quick but may miss the shortest path.
//!
//! The left mouse button draws walls, and the right one erases them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use onframe::prelude::*;

const GRID: IVec2 = ivec2(33, 22);
const START: IVec2 = ivec2(3, 16);
const GOAL: IVec2 = ivec2(29, 5);
/// Where the grid is on the canvas, and the side of a cell.
const CORNER: Vec2 = vec2(196.0, 8.0);
const SIDE: f32 = 18.0;

const FLOOR: Color = Color::hex(0x1a2036);
const WALL: Color = Color::hex(0xaab2cc);
const NEAR: Color = Color::hex(0x1f7a8c);
const FAR: Color = Color::hex(0x6d3fb0);
const EDGE: Color = Color::hex(0x6ee7b7);

#[derive(Default)]
pub struct Search {
    font: Font,
    pub walls: HashSet<IVec2>,
    /// For each cell that has been reached: the steps to it, and the cell before it.
    reached: HashMap<IVec2, (u32, IVec2)>,
    pub visited: HashSet<IVec2>,
    /// Cells to visit, with the lowest estimate first.
    frontier: BinaryHeap<Reverse<(u32, [i32; 2])>>,
    current: IVec2,
    pub weight: f32,
    speed: u32,
    paused: bool,
    last_mouse: Vec2,
}

impl Search {
    /// The length of the path, once it is found.
    pub fn length(&self) -> Option<u32> {
        (self.current == GOAL).then(|| self.reached[&GOAL].0)
    }

    fn new_map(&mut self, ctx: &mut Ctx) {
        self.walls = cells().filter(|_| ctx.chance(0.24)).collect();
        let clear = |cell: &IVec2, end| cell.manhattan_distance(end) > 2;
        self.walls
            .retain(|cell| clear(cell, START) && clear(cell, GOAL));
        self.restart();
    }

    fn restart(&mut self) {
        self.reached = HashMap::from([(START, (0, START))]);
        self.frontier = BinaryHeap::from([Reverse((0, START.into()))]);
        self.visited.clear();
        self.current = START;
    }

    fn visit_next(&mut self) {
        let Some(Reverse((_, cell))) = self.frontier.pop() else {
            return;
        };
        let cell = IVec2::from(cell);
        if !self.visited.insert(cell) {
            return;
        }
        self.current = cell;
        let steps = self.reached[&cell].0 + 1;
        for next in [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|way| cell + way) {
            let open = Rect::new((0, 0), GRID).contains(next) && !self.walls.contains(&next);
            let shorter = self.reached.get(&next).is_none_or(|known| steps < known.0);
            if open && shorter && !self.visited.contains(&next) {
                let estimate = steps as f32 + self.weight * next.manhattan_distance(GOAL) as f32;
                self.reached.insert(next, (steps, cell));
                // Floats have no total order, so the heap holds hundredths.
                self.frontier
                    .push(Reverse(((100.0 * estimate) as u32, next.into())));
            }
        }
    }

    /// A quick drag skips cells, so this visits all that lie between two places of the mouse.
    fn drag(&mut self, mouse: Mouse, ctx: &mut Ctx) {
        let mut from = std::mem::replace(&mut self.last_mouse, mouse.pos);
        if mouse.action != MouseAction::Moved {
            from = mouse.pos;
        }
        let steps = from.distance(mouse.pos).clamp(1.0, 1000.0) as u32;
        for step in 0..=steps {
            let pos = from.lerp(mouse.pos, step as f32 / steps as f32);
            let cell = ((pos - CORNER) / SIDE).floor().as_ivec2();
            if Rect::new((0, 0), GRID).contains(cell) && cell != START && cell != GOAL {
                let built = ctx.down(MouseButton::Left) && self.walls.insert(cell);
                if built || (ctx.down(MouseButton::Right) && self.walls.remove(&cell)) {
                    self.restart();
                }
            }
        }
    }

    /// The way back from the cell that is being visited, unless the search has failed.
    pub fn path(&self) -> impl Iterator<Item = IVec2> {
        let failed = self.frontier.is_empty() && self.length().is_none();
        let before = |cell: &IVec2| (*cell != START).then(|| self.reached[cell].1);
        std::iter::successors((!failed).then_some(self.current), before)
    }

    fn update(&mut self) {
        for _ in 0..self.speed {
            if !self.paused && self.length().is_none() {
                self.visit_next();
            }
        }
    }

    fn panel(&mut self, ui: &mut Ui, ctx: &mut Ctx) {
        ui.font(&self.font);
        ui.label("A* 寻路 path search");
        if ui.slider("启发权重 weight", &mut self.weight, 0..=3) {
            self.restart();
        }
        ui.slider("速度 speed", &mut self.speed, 1..=20);
        ui.checkbox("暂停 pause", &mut self.paused);
        ui.plot("边界 frontier", self.reached.len() - self.visited.len());
        if ui.button("重新搜索 again") {
            self.restart();
        }
        if ui.button("新地图 new map") {
            self.new_map(ctx);
        }
    }

    fn render(&mut self, canvas: &mut Canvas) {
        let center = |cell: IVec2| CORNER + (cell.as_vec2() + 0.5) * SIDE;
        for cell in cells() {
            let color = match self.reached.get(&cell) {
                _ if self.walls.contains(&cell) => WALL,
                Some(&(steps, _)) if self.visited.contains(&cell) => {
                    NEAR.lerp(FAR, steps as f32 / 40.0)
                }
                Some(_) => EDGE,
                None => FLOOR,
            };
            canvas.fill_round_rect(center(cell) - 8.0, (16, 16), 3, color);
        }
        canvas.polyline(self.path().map(center), 4, Color::GOLD);

        let style = TextStyle::new(Color::WHITE)
            .font(&self.font)
            .size(15)
            .middle();
        for (cell, name) in [(START, "起"), (GOAL, "终")] {
            canvas.fill_circle(center(cell), 13, Color::GOLD);
            canvas.text(name, center(cell), style.centered().color(Color::BLACK));
        }
        let key = [
            (NEAR, "已访问 visited"),
            (EDGE, "边界 frontier"),
            (WALL, "墙 wall"),
        ];
        for (y, (color, name)) in [250, 276, 302].into_iter().zip(key) {
            canvas.fill_round_rect((12, y - 8), (16, 16), 3, color);
            canvas.text(name, (36, y), style);
        }
        let outcome = match self.length() {
            Some(steps) => format!("路径长度 length {steps}"),
            None if self.frontier.is_empty() => "无路可走 no path".into(),
            None => "搜索中 searching".into(),
        };
        let visited = format!("已访问 visited {}", self.visited.len());
        canvas.text(visited, (198, 427), style.size(18));
        canvas.text(
            outcome,
            (788, 427),
            style.size(18).right().color(Color::GOLD),
        );
    }
}

fn cells() -> impl Iterator<Item = IVec2> {
    (0..GRID.y).flat_map(|y| (0..GRID.x).map(move |x| ivec2(x, y)))
}

pub fn app() -> Result<App<'static, Search>> {
    let search = Search {
        // It holds only the characters used here; fonts/README.md tells how to add more.
        font: Font::from_bytes(include_bytes!("fonts/labels.ttf"))?,
        weight: 1.0,
        speed: 2,
        ..Search::default()
    };
    Ok(AppBuilder::new(search)
        .title("A* 寻路")
        .background(Color::hex(0x0e1220))
        .on_init_with(Search::new_map)
        .on_ui_with(Search::panel)
        .on_mouse_with(Search::drag)
        .on_update(Search::update)
        .on_render(Search::render)
        .build())
}

fn main() -> Result<()> {
    app()?.run()
}
