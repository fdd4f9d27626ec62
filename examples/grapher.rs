//! A lesson: a function, its slope and its tangent. Drag to move, and turn the wheel to zoom.
//!
//! A value that is not finite breaks a line, so poles and square roots need no care.

use onframe::prelude::*;

const PAPER: Color = Color::hex(0xfbfaf7);
const INK: Color = Color::hex(0x30343f);
const CURVE: Color = Color::hex(0x2563eb);
const SLOPE: Color = Color::hex(0xe4572e);

/// In `f64`, since a slope would magnify the last digit of an `f32`, which differs between systems.
type Function = fn(f64, f64) -> f64;

const FUNCTIONS: [(&str, Function); 5] = [
    ("sin(ax) / x", |x, a| (a * x).sin() / x),
    ("x³ − ax", |x, a| x * x * x - a * x),
    ("a / x", |x, a| a / x),
    ("√(a − x²)", |x, a| (a - x * x).sqrt()),
    ("tan(x / a)", |x, a| (x / a).tan()),
];

#[derive(Clone)]
pub struct Graph {
    pub function: usize,
    a: f32,
    show_slope: bool,
    pub camera: Camera,
}

impl Graph {
    fn f(&self, x: f32) -> f32 {
        FUNCTIONS[self.function].1(x.into(), self.a.into()) as f32
    }

    fn slope(&self, x: f32) -> f32 {
        let step = 0.5 / self.camera.zoom;
        (self.f(x + step) - self.f(x - step)) / (2.0 * step)
    }

    fn update(&mut self, ctx: &mut Ctx) {
        if ctx.down(MouseButton::Left) && !ctx.pressed(MouseButton::Left) {
            self.camera.center -= ctx.mouse_delta() / self.camera.zoom;
        }
        let zoom = (self.camera.zoom * 1.15_f32.powf(ctx.wheel().y)).clamp(2.0, 2000.0);
        let factor = zoom / self.camera.zoom;
        self.camera = self.camera.zoom_at(ctx.mouse(), factor, ctx.size());
    }

    fn panel(&mut self, ui: &mut Ui) {
        for (index, (name, _)) in FUNCTIONS.iter().enumerate() {
            ui.radio(name, &mut self.function, index);
        }
        ui.slider("a", &mut self.a, 0.1..=5.0);
        ui.checkbox("slope", &mut self.show_slope);
    }

    fn render(&mut self, canvas: &mut Canvas, ctx: &mut Ctx) {
        let size = canvas.size();
        // In mathematics y runs up.
        let at = |x: f32, y: f32| self.camera.to_screen((x, -y), size);
        let x_under = |column: f32| self.camera.to_world((column, 0), size).x;
        self.draw_grid(canvas);

        let plot = |f: &dyn Fn(f32) -> f32| -> Vec<Vec2> {
            let point = |column| at(x_under(column), f(x_under(column)));
            // A jump from far above to far below is a pole, and not a line.
            let is_pole =
                |column: f32| (point(column) - point(column - 0.5)).y.abs() > 2.0 * size.y;
            let columns = (0..=2 * size.x as u32).map(|half| half as f32 / 2.0);
            let point_or_gap = |column| match is_pole(column) {
                true => Vec2::NAN,
                false => point(column),
            };
            columns.map(point_or_gap).collect()
        };
        if self.show_slope {
            canvas.polyline(
                plot(&|x| self.slope(x)),
                Stroke::new(1.5).dashed(6, 4),
                SLOPE,
            );
        }
        canvas.polyline(plot(&|x| self.f(x)), Stroke::new(2.5).round(), CURVE);

        let x = x_under(ctx.mouse().x);
        let (y, slope) = (self.f(x), self.slope(x));
        let along = 70.0 * vec2(1.0, -slope).normalize();
        canvas.arrow(at(x, y) - along, at(x, y) + along, 1.5, INK);
        canvas.fill_circle(at(x, y), 4.5, INK);
        let style = TextStyle::new(CURVE).size(22).right().outline(PAPER);
        canvas.text(
            format!("f(x) = {}", FUNCTIONS[self.function].0),
            (size.x - 16.0, 10),
            style,
        );
        if slope.is_finite() {
            let values = format!("f({x:.2}) = {y:.2}\nslope = {slope:.2}");
            canvas.text(values, (size.x - 16.0, 42), style.size(15).color(INK));
        }
    }

    fn draw_grid(&self, canvas: &mut Canvas) {
        let (size, camera) = (canvas.size(), self.camera);
        let origin = camera.to_screen((0, 0), size);
        // The power of two that puts lines 50 to 100 pixels apart.
        let unit = (50.0 / camera.zoom).log2().ceil().exp2();
        let first = (camera.to_world((0, 0), size) / unit).floor();
        let style = TextStyle::new(INK.with_alpha(0.7)).size(12);
        for line in 0..18 {
            let value = (first + line as f32) * unit;
            let pos = camera.to_screen(value, size);
            canvas.line((pos.x, 0), (pos.x, size.y), 1, INK.with_alpha(0.1));
            canvas.line((0, pos.y), (size.x, pos.y), 1, INK.with_alpha(0.1));
            canvas.text(value.x, (pos.x - 4.0, origin.y + 3.0), style.right());
            if value.y != 0.0 {
                canvas.text(-value.y, (origin.x - 4.0, pos.y + 3.0), style.right());
            }
        }
        canvas.arrow((0, origin.y), (size.x, origin.y), 1.25, INK);
        canvas.arrow((origin.x, size.y), (origin.x, 0), 1.25, INK);
    }
}

pub fn app() -> App<'static, Graph> {
    let graph = Graph {
        function: 0,
        a: 2.5,
        show_slope: true,
        camera: Camera::new((-0.8, -0.3)).zoom(64),
    };
    AppBuilder::new(graph)
        .title("Grapher")
        .background(PAPER)
        .on_ui(Graph::panel)
        .on_update_with(Graph::update)
        .on_render_with(Graph::render)
        .build()
}

fn main() -> Result<()> {
    app().run()
}
