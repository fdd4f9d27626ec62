//! Input, fullscreen and quitting on macOS.
//!
//! minifb loses quick clicks and the middle button, resends every modifier when one changes, never
//! notices that focus has gone, and lets Command-Q end the process. So events are read by a monitor
//! that AppKit calls before it delivers them, and the rest is asked of the window.

mod events;

use std::cell::RefCell;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use block2::RcBlock;
use objc2::rc::{Retained, autoreleasepool};
use objc2::runtime::{AnyObject, NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSApplication, NSApplicationDelegate, NSApplicationTerminateReply, NSEvent, NSEventMask,
    NSView, NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_foundation::NSSize;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};

use self::events::Input;
use crate::input::Event;
use crate::math::{IVec2, ivec2};
use crate::platform::desktop::backend::{Backend, create, first_size};
use crate::runtime::Settings;

struct Mac {
    input: Rc<RefCell<Input>>,
    monitor: Retained<AnyObject>,
    /// The application does not keep its delegate alive.
    delegate: Retained<Delegate>,
    window: Retained<NSWindow>,
    view: Retained<NSView>,
    /// The size of the frame of a window that the user cannot resize.
    fixed_size: Option<NSSize>,
    focused: bool,
    minifb: minifb::Window,
}

pub(super) fn open(settings: &Settings) -> Result<Box<dyn Backend>> {
    let main = MainThreadMarker::new().context("macOS opens windows only from the main thread")?;
    // AppKit fits a new window to the screen, and sizes are in points on any screen.
    let size = first_size(settings, 1.0, IVec2::MAX);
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

    let input = Rc::new(RefCell::new(Input::new(view.clone())));
    let delegate = Delegate::alloc(main).set_ivars(input.clone());
    // SAFETY: this is the signature of `NSObject`'s `init`.
    let delegate: Retained<Delegate> = unsafe { msg_send![super(delegate), init] };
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
        focused: false,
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
            self.input.borrow_mut().drain_into(events);
        });
        if self.window.isKeyWindow() != self.focused {
            self.focused = !self.focused;
            events.push(Event::Focus(self.focused));
        }
        Ok(())
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        self.limit_size(!fullscreen);
        // The user may have pressed the green button.
        let style = self.window.styleMask();
        if style.contains(NSWindowStyleMask::FullScreen) != fullscreen {
            self.window.toggleFullScreen(None);
        }
    }

    /// minifb learns of a new size only when the user ends a drag.
    fn size(&mut self) -> IVec2 {
        let NSSize { width, height } = self.view.bounds().size;
        ivec2(width as i32, height as i32)
    }
}

impl Drop for Mac {
    fn drop(&mut self) {
        NSApplication::sharedApplication(self.delegate.mtm()).setDelegate(None);
        // SAFETY: it is a monitor, and is removed once.
        unsafe { NSEvent::removeMonitor(&self.monitor) };
    }
}

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Rc<RefCell<Input>>]
    struct Delegate;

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
