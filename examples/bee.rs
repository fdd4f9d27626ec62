use onframe::prelude::*;

#[derive(Clone, Default)]
struct Garden {
    bee: Vec2,
    flower: Vec2,
    score: u32,
    drops: Vec<Circle>,
    rain: f32,
    picture: Option<Image>,
}

fn app() -> App<'static, Garden> {
    AppBuilder::new(Garden::default())
        .title("Bee")
        .live(true)
        .background(Color::SEA_GREEN)
        .on_init_with(|garden, ctx| garden.bee = ctx.size() / 2.0)
        .on_update_with(fly)
        .on_render(draw_bee)
        .on_init_with(plant)
        .on_update_with(gather)
        .on_render(draw_flower_and_score)
        .on_init(|garden| garden.rain = 0.08)
        .on_update_with(rain)
        .on_render(draw_rain)
        .on_init(load_picture)
        .on_ui(panel)
        .rewind(5)
        .build()
}

fn main() -> Result<()> {
    app().run()
}

fn fly(garden: &mut Garden, ctx: &mut Ctx) {
    garden.bee += ctx.direction() * 4.0;
    if ctx.down(MouseButton::Left) {
        garden.bee = garden.bee.move_towards(ctx.mouse(), 4.0);
    }
    garden.bee = garden.bee.clamp(Vec2::ZERO, ctx.size());
}

fn draw_bee(garden: &mut Garden, canvas: &mut Canvas) {
    if let Some(picture) = &garden.picture {
        let sprite = Sprite::new(picture).centered().scale(4);
        canvas.draw(sprite.flip_x(garden.flower.x < garden.bee.x), garden.bee);
    }
}

fn plant(garden: &mut Garden, ctx: &mut Ctx) {
    garden.flower = vec2(ctx.random(40..760), ctx.random(80..410));
}

fn gather(garden: &mut Garden, ctx: &mut Ctx) {
    if garden.bee.distance(garden.flower) < 34.0 {
        garden.score += 1;
        ctx.play(Sound::coin());
        plant(garden, ctx);
    }
}

fn draw_flower_and_score(garden: &mut Garden, canvas: &mut Canvas) {
    for petal in 0..6 {
        let way = Vec2::from_angle(petal as f32 / 6.0 * TAU);
        canvas.fill_circle(garden.flower + way * 14.0, 9, Color::PINK);
    }
    canvas.fill_circle(garden.flower, 8, Color::ORANGE);
    let style = TextStyle::new(Color::WHITE).size(39).centered();
    canvas.text(garden.score, (400, 10), style);
}

fn rain(garden: &mut Garden, ctx: &mut Ctx) {
    if ctx.chance(garden.rain) {
        garden.drops.push(Circle::new((ctx.random(0..800), -10), 6));
    }
    for drop in &mut garden.drops {
        drop.center.y += 3.0;
    }
    garden.drops.retain(|drop| drop.center.y < 470.0);

    let bee = Circle::new(garden.bee, 14);
    if garden.drops.iter().any(|drop| drop.overlaps(bee)) {
        garden.score = 0;
        garden.drops.clear();
        ctx.play(Sound::hit());
    }
}

fn draw_rain(garden: &mut Garden, canvas: &mut Canvas) {
    for &Circle { center, radius } in &garden.drops {
        let (tip, side) = (center - vec2(0.0, 16.0), vec2(radius, 0.0));
        canvas.fill_triangle(tip, center - side, center + side, Color::LIGHT_CYAN);
        canvas.fill_circle(center, radius, Color::LIGHT_CYAN);
    }
}

fn load_picture(garden: &mut Garden) -> Result<()> {
    let art = "
        ..ww.ww...
        ..wwwww...
        ...www....
        ..ykykyyy.
        .yykykyyky
        kyykykyyyy
        .yykykyyy.
        ..ykyky...";
    let palette = [('w', Color::WHITE), ('y', Color::GOLD), ('k', Color::BLACK)];
    garden.picture = Some(Image::from_ascii(art, &palette)?);
    Ok(())
}

fn panel(garden: &mut Garden, ui: &mut Ui) {
    ui.slider("rain", &mut garden.rain, 0.0..=0.5);
    ui.plot("drops", garden.drops.len());
}

#[test]
fn flying_to_the_flower_scores() -> Result<()> {
    let mut game = app().headless()?;
    game.state_mut().rain = 0.0;
    game.move_mouse(game.state().flower);
    game.press(MouseButton::Left);
    game.step(120)?;
    assert_eq!(game.state().score, 1);
    Ok(())
}

#[test]
fn five_flowers_can_be_gathered() -> Result<()> {
    Playtest::new(app)
        .reach("five flowers", |garden| garden.score == 5)
        .run()?;
    Ok(())
}
