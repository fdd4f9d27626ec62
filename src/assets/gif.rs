//! GIF files into frames, as a browser plays them.

use anyhow::{Context, Result, ensure};
use gif::{ColorOutput, DecodeOptions, Decoder, DisposalMethod, MemoryLimit, Repeat};

use crate::canvas::Image;
use crate::kit::animation::{Frame, Timeline};

const DAMAGED: &str = "the GIF file is truncated or damaged";

pub(super) fn first_frame(bytes: &[u8]) -> Result<Image> {
    Ok(read(bytes, 1)?.frames.swap_remove(0).image)
}

pub(super) fn timeline(bytes: &[u8]) -> Result<Timeline> {
    read(bytes, usize::MAX)
}

fn open(bytes: &[u8], skim: bool) -> Result<Decoder<&[u8]>> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    options.set_memory_limit(MemoryLimit::Unlimited);
    options.allow_unknown_blocks(true);
    options.skip_frame_decoding(skim);
    options.read_info(bytes).context(DAMAGED)
}

/// The number of frames, up to `most`, and the size of the picture. Nothing is unpacked.
fn measure(bytes: &[u8], most: usize) -> Result<(usize, usize, usize)> {
    let mut file = open(bytes, true)?;
    let (mut count, mut size) = (0, [file.width(), file.height()].map(u32::from));
    let mut largest = size;
    // Many files lack the byte that ends them. One that ends inside a frame fails when that is read.
    while count < most
        && let Ok(Some(frame)) = file.next_frame_info()
    {
        let own = [frame.width, frame.height].map(u32::from);
        largest = [largest[0].max(own[0]), largest[1].max(own[1])];
        if count == 0 {
            size = largest;
        }
        count += 1;
        // No code of 12 bits stands for more than 4,096 pixels.
        ensure!(
            u64::from(own[0] * own[1]) <= bytes.len() as u64 * 4096,
            DAMAGED
        );
    }
    ensure!(count > 0, DAMAGED);
    Timeline::check_size(count, largest[0], largest[1])?;
    let (width, height) = Image::check_size(size[0].into(), size[1].into())?;
    Ok((count, width, height))
}

fn read(bytes: &[u8], most: usize) -> Result<Timeline> {
    let (count, width, height) = measure(bytes, most)?;
    let (mut file, mut timeline) = (open(bytes, false)?, Timeline::default());
    let mut screen = Vec::new();
    for _ in 0..count {
        let frame = file.read_next_frame().context(DAMAGED)?.context(DAMAGED)?;
        screen.resize(width * height, [0; 4]);
        let before = (frame.dispose == DisposalMethod::Previous).then(|| screen.clone());
        let paint = |screen: &mut [[u8; 4]], mix: fn(&mut [u8; 4], [u8; 4])| {
            let rows = frame
                .buffer
                .as_chunks()
                .0
                .chunks(usize::from(frame.width).max(1));
            for (below, row) in screen.chunks_mut(width).skip(frame.top.into()).zip(rows) {
                let below = below.iter_mut().skip(frame.left.into());
                below.zip(row).for_each(|(below, &pixel)| mix(below, pixel));
            }
        };
        paint(&mut screen, |below, pixel| {
            *below = if pixel[3] == 0 { *below } else { pixel }
        });
        timeline.frames.push(Frame {
            image: Image::from_rgba(width, height, screen.as_flattened())?,
            seconds: f64::from(if frame.delay > 1 { frame.delay } else { 10 }) / 100.0,
        });
        if frame.dispose == DisposalMethod::Background {
            paint(&mut screen, |below, _| *below = [0; 4]);
        }
        screen = before.unwrap_or(screen);
    }
    if let Repeat::Finite(again) = file.repeat() {
        timeline.order.passes = Some(u32::from(again) + 1);
    }
    Ok(timeline)
}
