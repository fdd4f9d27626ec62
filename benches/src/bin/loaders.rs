//! Times the loaders, text and movement on small and large inputs.
//!
//! `cargo run --release --bin loaders -- FILE...` also times the given fonts, images, animations and
//! maps. Each figure is the least of many runs, with drawing on one thread.

use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use base64::prelude::*;
use onframe::__bench::Switches;
use onframe::prelude::*;

fn main() -> Result<()> {
    text("default font", &Font::default())?;
    text("pixel font", &Font::pixel())?;
    let folder = std::env::temp_dir().join(format!("onframe-loaders-{}", std::process::id()));
    std::fs::create_dir_all(&folder)?;
    let outcome = images(&folder).and_then(|()| maps(&folder));
    std::fs::remove_dir_all(&folder)?;
    outcome?;
    for path in std::env::args().skip(1) {
        match path.rsplit('.').next() {
            Some("ttf" | "otf" | "ttc") => text(&path, &time(&path, || Font::load(&path))?)?,
            Some("ase" | "aseprite") => drop(time(&path, || Animation::load(&path))?),
            Some("tmx" | "tmj") => drop(time(&path, || Tilemap::load(&path))?),
            _ => drop(time(&path, || Image::load(&path))?),
        }
    }
    Ok(())
}

/// Prints the least time of five runs or more, and gives the last result.
fn time<T>(name: &str, mut run: impl FnMut() -> Result<T>) -> Result<T> {
    let (begun, mut least, mut runs) = (Instant::now(), Duration::MAX, 0);
    loop {
        let start = Instant::now();
        let result = black_box(run()?);
        (least, runs) = (least.min(start.elapsed()), runs + 1);
        if runs >= 5 && begun.elapsed() > Duration::from_millis(300) {
            println!("{:>11.4} ms  {name}", least.as_secs_f64() * 1e3);
            return Ok(result);
        }
    }
}

/// Times `draw` and the painting of what it drew.
fn time_frame(name: &str, mut draw: impl FnMut(&mut Canvas)) -> Result<()> {
    let mut canvas = Canvas::new(1280, 720);
    canvas.set_threads(Some(1));
    time(name, || {
        draw(&mut canvas);
        black_box(canvas.pixels());
        Ok(())
    })
}

fn scramble(n: u32) -> u32 {
    let n = n.wrapping_mul(0x9E37_79B9);
    (n ^ n >> 15).wrapping_mul(0x85EB_CA6B) >> 8
}

fn images(folder: &Path) -> Result<()> {
    for side in [64, 1024, 4096] {
        let mut canvas = Canvas::new(side, side);
        canvas.shade(|p| {
            let grain = scramble((p.y * 4096.0 + p.x) as u32) % 8;
            Color::rgb(p.x as u8, (p.y / 3.0) as u8, 100 + grain as u8)
        });
        let path = folder.join("image.png");
        canvas.save(&path)?;
        time(&format!("load a PNG of {side} x {side}"), || {
            Image::load(&path)
        })?;
    }
    Ok(())
}

/// Three layers of 16 x 16 tiles: opaque ground, and cut-out tiles in a half and a fifth of the cells.
fn tmx(width: u32, height: u32, zlib: bool) -> Result<String> {
    let (size, tile) = (
        format!("width='{width}' height='{height}'"),
        "tilewidth='16' tileheight='16'",
    );
    let mut text = format!(
        "<map {size} {tile}><tileset firstgid='1' {tile}><image source='tiles.png'/></tileset>"
    );
    for (first, one_in) in [(1, 1), (33, 2), (33, 5)] {
        let cells = (0..width * height).map(|i| scramble(i * 8 + one_in));
        let cells = cells.map(|n| {
            if n / 32 % one_in == 0 {
                first + n % 32
            } else {
                0
            }
        });
        let data = if zlib {
            let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
            packer.write_all(&cells.flat_map(u32::to_le_bytes).collect::<Vec<_>>())?;
            format!(
                "encoding='base64' compression='zlib'>{}",
                BASE64_STANDARD.encode(packer.finish()?)
            )
        } else {
            format!(
                "encoding='csv'>{}",
                cells.map(|n| n.to_string()).collect::<Vec<_>>().join(",")
            )
        };
        text += &format!("<layer name='1 in {one_in}' {size}><data {data}</data></layer>");
    }
    Ok(text + "</map>")
}

fn maps(folder: &Path) -> Result<()> {
    let mut sheet = Canvas::new(128, 128);
    sheet.shade(
        |p| match p.y < 64.0 || (p % 16.0).distance(vec2(8.0, 8.0)) < 7.0 {
            true => Color::hsv(p.x + p.y, 0.6, 0.9),
            false => Color::TRANSPARENT,
        },
    );
    sheet.save(folder.join("tiles.png"))?;
    let path = folder.join("map.tmx");
    let mut canvas = Canvas::new(1280, 720);
    canvas.set_threads(Some(1));
    for (width, height) in [(100, 100), (1000, 1000), (4000, 2500)] {
        let name = format!("{width} x {height} x 3 cells");
        std::fs::write(&path, tmx(width, height, true)?)?;
        time(&format!("load {name}, zlib"), || Tilemap::load(&path))?;
        std::fs::write(&path, tmx(width, height, false)?)?;
        let map = time(&format!("load {name}, CSV"), || Tilemap::load(&path))?.solid("1 in 5")?;
        for zoom in [1.0, 2.5] {
            let camera = Camera::new(map.size() / 2.0 + 5.0).zoom(zoom);
            time_frame(&format!("draw {name}, zoom {zoom}"), |canvas| {
                canvas.with_camera(camera, |canvas| map.draw(canvas));
            })?;
        }
        let mut scroll = 0.0;
        time(
            &format!("draw 100 frames of {name}, scrolling 8 px a frame"),
            || {
                for _ in 0..100 {
                    scroll = (scroll + 8.0) % (map.size().x - 1280.0);
                    let camera = Camera::new((640.0 + scroll, 400));
                    canvas.with_camera(camera, |canvas| map.draw(canvas));
                    black_box(canvas.pixels());
                }
                Ok(())
            },
        )?;
        for speed in [5.0, 1e6] {
            time(&format!("move 1000 bodies by {speed} px in {name}"), || {
                for i in 0..1000 {
                    let start = vec2(scramble(i) as f32, scramble(i + 1000) as f32) % map.size();
                    let motion = Vec2::from_angle(i as f32) * speed;
                    black_box(map.move_and_slide(&mut Rect::new(start, (10, 14)), motion));
                }
                Ok(())
            })?;
        }
    }
    Ok(())
}

fn text(name: &str, font: &Font) -> Result<()> {
    let style = TextStyle::new(Color::WHITE).font(font).wrap(1280);
    let words = |length| {
        "Sphinx of black quartz, judge my vow. "
            .chars()
            .cycle()
            .take(length)
    };
    for length in [10, 4_000, 1_000_000] {
        let text: String = words(length).collect();
        time(&format!("measure {length} characters, {name}"), || {
            Ok(style.measure(&text))
        })?;
        time_frame(&format!("draw {length} characters, {name}"), |canvas| {
            canvas.text(&text, (0, 0), style);
        })?;
    }
    let (line, mut size): (String, _) = (words(38).collect(), 20.0);
    time_frame(
        &format!("draw 38 characters at a new size, {name}"),
        |canvas| {
            size += 0.07;
            canvas.text(&line, (0, 0), style.size(size));
        },
    )?;
    time_frame(&format!("draw 38 turned characters, {name}"), |canvas| {
        canvas.with_transform(Affine2::from_angle(0.3), |c| {
            c.text(&line, (30, 0), style.size(26))
        });
    })
}
