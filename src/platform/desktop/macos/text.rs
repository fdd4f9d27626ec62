//! An unseen view through which an input method types.

use std::cell::{Cell, RefCell};

use objc2::rc::Retained;
use objc2::runtime::{AnyObject, NSObjectProtocol, Sel};
use objc2::{DefinedClass, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{NSEvent, NSTextInputClient, NSView};
use objc2_foundation::{
    NSArray, NSAttributedString, NSAttributedStringKey, NSNotFound, NSPoint, NSRange,
    NSRangePointer, NSRect, NSString,
};

const NO_RANGE: NSRange = NSRange {
    location: NSNotFound as usize,
    length: 0,
};

#[derive(Default)]
pub(super) struct State {
    /// While text is being taken, its place in the picture's view.
    area: Cell<Option<NSRect>>,
    /// The length of the text that is being composed.
    marked: Cell<usize>,
    typed: RefCell<String>,
}

impl TextView {
    pub fn inside(parent: &NSView) -> Retained<Self> {
        let view = Self::alloc(parent.mtm()).set_ivars(State::default());
        // SAFETY: this is the signature of `NSView`'s `initWithFrame:`.
        let view: Retained<Self> = unsafe { msg_send![super(view), initWithFrame: NSRect::ZERO] };
        parent.addSubview(&view);
        view
    }

    /// The input method serves the window's first responder, if that takes text.
    pub fn set_area(&self, area: Option<NSRect>) {
        let was_on = self.ivars().area.replace(area).is_some();
        if let Some((window, context)) = self.window().zip(self.inputContext())
            && was_on != area.is_some()
        {
            context.discardMarkedText();
            self.ivars().marked.set(0);
            window.makeFirstResponder(area.map(|_| &***self));
        }
    }

    /// Offers a key press to the input method, and tells whether it took it. `None` if it is off.
    pub fn offer(&self, event: &NSEvent) -> Option<bool> {
        let was_composing = self.ivars().marked.get() > 0;
        self.ivars().area.get()?;
        self.inputContext()?.handleEvent(event);
        Some(was_composing || self.ivars().marked.get() > 0)
    }

    pub fn take_typed(&self) -> String {
        self.ivars().typed.take()
    }
}

/// Text comes as a string, with or without attributes.
fn plain(text: &AnyObject) -> String {
    match text.downcast_ref::<NSAttributedString>() {
        Some(text) => text.string().to_string(),
        None => text
            .downcast_ref()
            .map(NSString::to_string)
            .unwrap_or_default(),
    }
}

define_class!(
    // SAFETY: `NSView` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSView))]
    #[thread_kind = MainThreadOnly]
    #[ivars = State]
    pub(super) struct TextView;

    impl TextView {
        #[unsafe(method(acceptsFirstResponder))]
        fn accepts_first_responder(&self) -> bool {
            self.ivars().area.get().is_some()
        }
    }

    // SAFETY: the protocol asks for nothing that `NSView` lacks.
    unsafe impl NSObjectProtocol for TextView {}

    // SAFETY: each method has the protocol's signature.
    unsafe impl NSTextInputClient for TextView {
        #[unsafe(method(insertText:replacementRange:))]
        fn insert(&self, text: &AnyObject, _: NSRange) {
            self.ivars().marked.set(0);
            self.ivars().typed.borrow_mut().push_str(&plain(text));
        }

        #[unsafe(method(setMarkedText:selectedRange:replacementRange:))]
        fn mark(&self, text: &AnyObject, _: NSRange, _: NSRange) {
            self.ivars().marked.set(plain(text).encode_utf16().count());
        }

        #[unsafe(method(unmarkText))]
        fn unmark(&self) {
            self.ivars().marked.set(0);
        }

        #[unsafe(method(hasMarkedText))]
        fn has_marked(&self) -> bool {
            self.ivars().marked.get() > 0
        }

        #[unsafe(method(markedRange))]
        fn marked_range(&self) -> NSRange {
            match self.ivars().marked.get() {
                0 => NO_RANGE,
                length => NSRange::new(0, length),
            }
        }

        #[unsafe(method(firstRectForCharacterRange:actualRange:))]
        fn place(&self, _: NSRange, _: NSRangePointer) -> NSRect {
            let area = self.convertRect_toView(self.ivars().area.get().unwrap_or_default(), None);
            self.window().map_or(area, |window| window.convertRectToScreen(area))
        }

        /// Without this, AppKit beeps at Enter and the arrows.
        #[unsafe(method(doCommandBySelector:))]
        fn command(&self, _: Sel) {}

        #[unsafe(method(selectedRange))]
        fn selected_range(&self) -> NSRange {
            NO_RANGE
        }

        #[unsafe(method(characterIndexForPoint:))]
        fn index(&self, _: NSPoint) -> usize {
            0
        }

        #[unsafe(method_id(attributedSubstringForProposedRange:actualRange:))]
        fn substring(&self, _: NSRange, _: NSRangePointer) -> Option<Retained<NSAttributedString>> {
            None
        }

        #[unsafe(method_id(validAttributesForMarkedText))]
        fn attributes(&self) -> Retained<NSArray<NSAttributedStringKey>> {
            NSArray::new()
        }
    }
);
