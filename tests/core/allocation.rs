//! A warm frame allocates nothing.

use std::alloc::System;

use onframe::prelude::*;

#[global_allocator]
static ALLOCATOR: counting::Counting = counting::Counting(System);

#[allow(unsafe_code)]
mod counting {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::cell::Cell;

    thread_local!(pub static COUNT: Cell<u64> = const { Cell::new(0) });

    pub struct Counting(pub System);

    // SAFETY: every call goes to the system's allocator unchanged.
    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            COUNT.set(COUNT.get() + 1);
            // SAFETY: the caller keeps the same contract.
            unsafe { self.0.alloc(layout) }
        }

        unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
            // SAFETY: the caller keeps the same contract.
            unsafe { self.0.dealloc(pointer, layout) }
        }
    }
}

#[test]
fn a_warm_frame_with_input_widgets_shapes_and_text_allocates_nothing() -> Result<()> {
    let mut game = AppBuilder::new(0.0_f32)
        .on_ui(|x, ui| {
            ui.slider("x", x, 0..=800);
            ui.plot("flat", 1);
        })
        .on_update_with(|x, ctx| *x = 100.0 + ctx.direction().x)
        .on_render(|x, canvas| {
            canvas.fill_circle((*x, 225), 20, Color::GOLD);
            canvas.line((0, 0), (*x, 300), 2, Color::RED);
            canvas.text(*x, (300, 10), Color::WHITE);
        })
        .build()
        .headless()?;
    let mut play = || {
        (0..300).try_for_each(|_| {
            game.tap(Key::Right);
            game.click((500, 300));
            game.step(1)?;
            game.canvas().pixels();
            anyhow::Ok(())
        })
    };
    play()?;
    let before = counting::COUNT.get();
    play()?;
    assert_eq!(counting::COUNT.get() - before, 0);
    Ok(())
}
