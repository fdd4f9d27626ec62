//! macOS.
//!
//! minifb loses quick clicks and the middle button, resends every modifier when one changes, never
//! notices that focus has gone, and lets Command-Q end the process. So events are read by a monitor
//! that AppKit calls before it delivers them, and the rest is asked of the window.

mod events;
mod text;

use std::cell::RefCell;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use block2::RcBlock;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::{AnyObject, NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{
    AnyThread, DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send, sel,
};
use objc2_app_kit::{
    NSApplication, NSApplicationDelegate, NSApplicationTerminateReply, NSEvent, NSEventMask,
    NSImage, NSMenuDidBeginTrackingNotification, NSPasteboard, NSPasteboardTypeString, NSScreen,
    NSView, NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask,
    NSWindowWillStartLiveResizeNotification,
};
use objc2_foundation::{
    NSData, NSNotification, NSNotificationCenter, NSPoint, NSRect, NSSize, NSString,
};
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use self::events::Input;
use self::text::TextView;
use crate::input::Event;
use crate::math::{IVec2, Rect, ivec2, vec2};
use crate::platform::desktop::backend::{Backend, Icon, Visibility, create, first_size};
use crate::runtime::Settings;

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGAssociateMouseAndMouseCursorPosition(connected: u32) -> i32;
    safe fn CGWarpMouseCursorPosition(to: NSPoint) -> i32;
}

/// The height of a title bar, in points.
const TITLE_BAR: i32 = 28;

struct Mac {
    input: Rc<RefCell<Input>>,
    monitor: Retained<AnyObject>,
    /// The application does not keep its delegate alive.
    delegate: Retained<Delegate>,
    window: Retained<NSWindow>,
    view: Retained<NSView>,
    /// The size of the frame of a window that the user cannot resize.
    fixed_size: Option<NSSize>,
    text: Retained<TextView>,
    /// Whether the program wants the cursor, and whether it is on the screen.
    wants_cursor: bool,
    has_cursor: bool,
    minifb: minifb::Window,
}

pub(super) fn open(settings: &Settings, _name: &str) -> Result<Box<dyn Backend>> {
    let main = MainThreadMarker::new().context("macOS opens windows only from the main thread")?;
    // minifb takes the size in points.
    let room = NSScreen::mainScreen(main).map_or(IVec2::MAX, |screen| {
        let NSSize { width, height } = screen.visibleFrame().size;
        ivec2(width as i32, height as i32 - TITLE_BAR)
    });
    let size = first_size(settings, 1.0, room);
    // A minifb window of fixed size would stay that small in fullscreen.
    let mut minifb = create(&settings.title, size, true)?;
    let Ok(RawWindowHandle::AppKit(handle)) = minifb.window_handle().map(|it| it.as_raw()) else {
        bail!("minifb did not open an AppKit window");
    };
    // SAFETY: the handle is the live view that minifb draws in, and this is the main thread.
    let view = unsafe { Retained::retain(handle.ns_view.as_ptr().cast::<NSView>()) };
    let view = view.context("minifb's window has no view")?;
    let window = view.window().context("minifb's view has no window")?;
    window.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);

    // Until its first update has ended, minifb follows null pointers on any of these.
    let fatal = NSEventMask::FlagsChanged | NSEventMask::ScrollWheel | events::BUTTONS;
    let shield = monitor(fatal, |_| false)?;
    minifb.update();
    // SAFETY: it is a monitor, and is removed once.
    unsafe { NSEvent::removeMonitor(&shield) };

    let text = TextView::inside(&view);
    let input = Rc::new(RefCell::new(Input::new(view.clone(), text.clone())));
    let delegate = Delegate::alloc(main).set_ivars(input.clone());
    // SAFETY: this is the signature of `NSObject`'s `init`.
    let delegate: Retained<Delegate> = unsafe { msg_send![super(delegate), init] };
    // SAFETY: the delegate has this method, and stops observing before it is dropped.
    unsafe {
        let center = NSNotificationCenter::defaultCenter();
        for name in [
            NSMenuDidBeginTrackingNotification,
            NSWindowWillStartLiveResizeNotification,
        ] {
            center.addObserver_selector_name_object(
                &delegate,
                sel!(interrupted:),
                Some(name),
                None,
            );
        }
    }
    let reader = input.clone();
    let monitor = monitor(NSEventMask::Any, move |event| {
        reader.borrow_mut().take(event);
        true
    })?;
    NSApplication::sharedApplication(main).setDelegate(Some(ProtocolObject::from_ref(&*delegate)));
    let mac = Mac {
        input,
        monitor,
        delegate,
        fixed_size: (!settings.resizable).then(|| window.frame().size),
        window,
        view,
        text,
        wants_cursor: true,
        has_cursor: true,
        minifb,
    };
    mac.limit_size(true);
    Ok(Box::new(mac))
}

/// Shows `look` each event in `mask`, and lets it go on to its window if `look` returns true.
fn monitor(
    mask: NSEventMask,
    look: impl Fn(&NSEvent) -> bool + 'static,
) -> Result<Retained<AnyObject>> {
    let block = RcBlock::new(move |event: NonNull<NSEvent>| {
        // SAFETY: AppKit keeps the event alive during the call.
        let passes = look(unsafe { event.as_ref() });
        if passes {
            event.as_ptr()
        } else {
            ptr::null_mut()
        }
    });
    // SAFETY: the block returns the event that it was given, or null.
    unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(mask, &block) }
        .context("AppKit refused an event monitor")
}

impl Mac {
    fn is_under_mouse(&self) -> bool {
        let mouse = self.window.mouseLocationOutsideOfEventStream();
        self.input.borrow().pixel_at(mouse).1
    }

    /// macOS hides it on the whole screen, and counts the calls.
    fn set_cursor(&mut self, shown: bool) {
        if std::mem::replace(&mut self.has_cursor, shown) != shown {
            self.minifb.set_cursor_visibility(shown);
        }
    }

    fn limit_size(&self, limited: bool) {
        if let Some(size) = self.fixed_size {
            let unlimited = NSSize::new(f32::MAX.into(), f32::MAX.into());
            self.window.setMinSize(size);
            self.window
                .setMaxSize(if limited { size } else { unlimited });
        }
    }
}

impl Backend for Mac {
    fn minifb(&mut self) -> &mut minifb::Window {
        &mut self.minifb
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        autoreleasepool(|_| {
            self.minifb.update();
            let mut input = self.input.borrow_mut();
            input.focus(self.window.isKeyWindow());
            input.drain_into(events);
        });
        self.set_cursor(self.wants_cursor || !self.window.isKeyWindow() || !self.is_under_mouse());
        Ok(())
    }

    fn density(&self) -> f32 {
        self.input.borrow().density()
    }

    fn visibility(&mut self) -> Visibility {
        if self.window.isMiniaturized() {
            Visibility::Hidden
        } else {
            Visibility::Intact
        }
    }

    /// A window has none, so this is the Dock's.
    fn set_icon(&mut self, Icon { side, pixels }: &Icon) {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, *side as u32, *side as u32);
        encoder.set_color(png::ColorType::Rgba);
        let rgba = Vec::from_iter(pixels.iter().flat_map(|it| it.rotate_left(8).to_be_bytes()));
        if encoder
            .write_header()
            .and_then(|mut png| png.write_image_data(&rgba))
            .is_ok()
        {
            let image = NSImage::initWithData(NSImage::alloc(), &NSData::with_bytes(&file));
            let application = NSApplication::sharedApplication(self.window.mtm());
            // SAFETY: with no image, it goes back to the usual one.
            unsafe { application.setApplicationIconImage(image.as_deref()) };
        }
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        self.limit_size(!fullscreen);
        if self.is_fullscreen() != fullscreen {
            self.window.toggleFullScreen(None);
        }
    }

    fn is_fullscreen(&self) -> bool {
        self.window
            .styleMask()
            .contains(NSWindowStyleMask::FullScreen)
    }

    fn show_cursor(&mut self, shown: bool) {
        self.wants_cursor = shown;
    }

    fn lock_mouse(&mut self, locked: bool) {
        let first_screen = NSScreen::screens(self.window.mtm()).firstObject();
        if let Some(screen) = first_screen.filter(|_| locked && !self.is_under_mouse()) {
            // For this call y runs down, from the top of the first screen.
            let NSRect { origin, size } = self.window.frame();
            let y = screen.frame().size.height - (origin.y + size.height / 2.0);
            CGWarpMouseCursorPosition(NSPoint::new(origin.x + size.width / 2.0, y));
        }
        CGAssociateMouseAndMouseCursorPosition((!locked).into());
        self.input.borrow_mut().locked = locked;
    }

    fn take_text(&mut self, area: Option<Rect>) {
        let (height, density) = (self.view.bounds().size.height, self.density());
        let points = |pixels: f32| f64::from(pixels / density);
        self.text.set_area(area.map(|area| {
            let corner = NSPoint::new(points(area.pos.x), height - points(area.max().y));
            NSRect::new(
                corner,
                NSSize::new(points(area.size.x), points(area.size.y)),
            )
        }));
    }

    fn copy(&mut self, text: &str) {
        let board = NSPasteboard::generalPasteboard();
        board.clearContents();
        // SAFETY: it is a constant of AppKit's.
        board.setString_forType(&NSString::from_str(text), unsafe { NSPasteboardTypeString });
    }

    fn paste(&mut self) -> Option<String> {
        // SAFETY: it is a constant of AppKit's.
        let kind = unsafe { NSPasteboardTypeString };
        Some(
            NSPasteboard::generalPasteboard()
                .stringForType(kind)?
                .to_string(),
        )
    }

    /// minifb learns of a new size only when the user ends a drag.
    fn size(&mut self) -> IVec2 {
        let NSSize { width, height } = self.view.bounds().size;
        (vec2(width as f32, height as f32) * self.density())
            .round()
            .as_ivec2()
    }
}

impl Drop for Mac {
    fn drop(&mut self) {
        self.lock_mouse(false);
        self.set_cursor(true);
        NSApplication::sharedApplication(self.delegate.mtm()).setDelegate(None);
        // SAFETY: they are a monitor and an observer, and are removed once.
        unsafe {
            NSEvent::removeMonitor(&self.monitor);
            NSNotificationCenter::defaultCenter().removeObserver(&self.delegate);
        }
    }
}

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Rc<RefCell<Input>>]
    struct Delegate;

    impl Delegate {
        /// During a menu or a resize AppKit takes the keys for itself, releases included.
        #[unsafe(method(interrupted:))]
        fn interrupted(&self, _: &NSNotification) {
            self.ivars().borrow_mut().focus(false);
        }
    }

    // SAFETY: the protocol asks for nothing that `NSObject` lacks.
    unsafe impl NSObjectProtocol for Delegate {}

    // SAFETY: the method has the protocol's signature.
    unsafe impl NSApplicationDelegate for Delegate {
        /// Command-Q and the Dock act as the close button, so that destroy hooks run.
        #[unsafe(method(applicationShouldTerminate:))]
        fn should_terminate(&self, _: &NSApplication) -> NSApplicationTerminateReply {
            self.ivars().borrow_mut().events.push(Event::Quit);
            NSApplicationTerminateReply::TerminateCancel
        }
    }
);
