//! Hands each of the compositor's events to the device that it is about.

use anyhow::Result;
use smithay_client_toolkit::reexports::protocols::wp::{
    fractional_scale::v1::client::{
        wp_fractional_scale_manager_v1::WpFractionalScaleManagerV1 as Scales,
        wp_fractional_scale_v1::{self, WpFractionalScaleV1},
    },
    pointer_constraints::zv1::client::{
        zwp_locked_pointer_v1::ZwpLockedPointerV1,
        zwp_pointer_constraints_v1::{Lifetime, ZwpPointerConstraintsV1 as Constraints},
    },
    relative_pointer::zv1::client::{
        zwp_relative_pointer_manager_v1::ZwpRelativePointerManagerV1 as RelativePointers,
        zwp_relative_pointer_v1::{self, ZwpRelativePointerV1},
    },
    text_input::zv3::client::{
        zwp_text_input_manager_v3::ZwpTextInputManagerV3 as TextInputs,
        zwp_text_input_v3::ZwpTextInputV3,
    },
    viewporter::client::{wp_viewport::WpViewport, wp_viewporter::WpViewporter},
};
use smithay_client_toolkit::shm::{Shm, slot::SlotPool};
use wayland_client::globals::{GlobalList, GlobalListContents};
use wayland_client::protocol::{
    wl_compositor::WlCompositor,
    wl_data_device::{self, WlDataDevice},
    wl_data_device_manager::WlDataDeviceManager,
    wl_data_offer::WlDataOffer,
    wl_data_source::WlDataSource,
    wl_keyboard::WlKeyboard,
    wl_output::{self, WlOutput},
    wl_pointer::WlPointer,
    wl_region::WlRegion,
    wl_registry::WlRegistry,
    wl_seat::{self, Capability, WlSeat},
    wl_shm::WlShm,
    wl_subcompositor::WlSubcompositor,
    wl_subsurface::WlSubsurface,
    wl_surface::WlSurface,
    wl_touch::{self, WlTouch},
};
use wayland_client::{
    Connection, Dispatch, Proxy, QueueHandle, WEnum, delegate_noop, event_created_child,
};

use super::clipboard::Clipboard;
use super::dense::DenseSurface;
use super::keyboard::Keyboard;
use super::pointer::Pointer;
use super::text::TextInput;
use crate::input::{Event, TouchAction, Touchscreen};
use crate::math::vec2;

/// Places in its events are in the compositor's units.
pub(super) struct Input {
    pub keyboard: Keyboard,
    pub pointer: Pointer,
    pub text: TextInput,
    pub events: Vec<Event>,
    /// `None` where the compositor lacks what it takes.
    pub clipboard: Option<(WlDataDeviceManager, Clipboard)>,
    pub dense: Option<DenseSurface>,
    /// The scale that the compositor names for the window, and for older ones, their largest.
    window_scale: Option<f32>,
    largest_scale: i32,
    touch: Option<WlTouch>,
    touchscreen: Touchscreen,
    lockers: Option<(Constraints, RelativePointers)>,
    lock: Option<(ZwpLockedPointerV1, ZwpRelativePointerV1)>,
    window: WlSurface,
    queue: QueueHandle<Self>,
}

impl Input {
    pub fn new(
        keyboard: Keyboard,
        window: WlSurface,
        connection: &Connection,
        globals: &GlobalList,
        queue: &QueueHandle<Self>,
    ) -> Result<Self> {
        let seat: WlSeat = globals.bind(queue, 5..=5, ())?;
        let compositor: WlCompositor = globals.bind(queue, 1..=4, ())?;
        let shm: WlShm = globals.bind(queue, 1..=1, ())?;
        let mut text = TextInput::default();
        if let Ok(inputs) = globals.bind::<TextInputs, _, _>(queue, 1..=1, ()) {
            text.device = Some(inputs.get_text_input(&seat, queue, ()));
        }
        if let Ok(scales) = globals.bind::<Scales, _, _>(queue, 1..=1, ()) {
            scales.get_fractional_scale(&window, queue, ());
        }
        for global in globals.contents().clone_list() {
            if global.interface == WlOutput::interface().name && global.version >= 2 {
                let _: WlOutput = globals.registry().bind(global.name, 2, queue, ());
            }
        }
        let clipboard = globals
            .bind(queue, 1..=3, ())
            .ok()
            .map(|manager: WlDataDeviceManager| {
                let device = manager.get_data_device(&seat, queue, ());
                (manager, Clipboard::new(device))
            });
        let dense = || {
            let layers: WlSubcompositor = globals.bind(queue, 1..=1, ()).ok()?;
            let viewports: WpViewporter = globals.bind(queue, 1..=1, ()).ok()?;
            let surface = compositor.create_surface(queue, ());
            // An empty region lets the mouse through to the window.
            surface.set_input_region(Some(&compositor.create_region(queue, ())));
            layers
                .get_subsurface(&surface, &window, queue, ())
                .set_desync();
            Some(DenseSurface {
                viewport: viewports.get_viewport(&surface, queue, ()),
                pool: SlotPool::new(4096, &Shm::from(shm.clone())).ok()?,
                surface,
            })
        };
        Ok(Self {
            keyboard,
            clipboard,
            dense: dense(),
            pointer: Pointer::new(connection, compositor.create_surface(queue, ()), shm)?,
            text,
            events: Vec::new(),
            window_scale: None,
            largest_scale: 1,
            touch: None,
            touchscreen: Touchscreen::default(),
            lockers: globals
                .bind(queue, 1..=1, ())
                .ok()
                .zip(globals.bind(queue, 1..=1, ()).ok()),
            lock: None,
            window,
            queue: queue.clone(),
        })
    }

    /// The screen's pixels for each of the compositor's units.
    pub fn density(&self) -> f32 {
        let scale = self.window_scale.unwrap_or(self.largest_scale as f32);
        self.dense.as_ref().map_or(1.0, |_| scale)
    }

    pub fn copy(&mut self, text: &str) {
        if let Some((manager, clipboard)) = &mut self.clipboard {
            let source = manager.create_data_source(&self.queue, ());
            clipboard.copy(source, text, self.keyboard.serial);
        }
    }

    pub fn lock_mouse(&mut self, locked: bool) {
        if let Some((lock, moves)) = self.lock.take() {
            lock.destroy();
            moves.destroy();
        }
        let Self { window, queue, .. } = self;
        if locked && let (Some((locks, moves)), Some(mouse)) = (&self.lockers, &self.pointer.device)
        {
            let lock = locks.lock_pointer(window, mouse, None, Lifetime::Persistent, queue, ());
            self.lock = Some((lock, moves.get_relative_pointer(mouse, queue, ())));
        }
    }

    fn touch(&mut self, event: wl_touch::Event) {
        use wl_touch::Event::*;
        let at = |x, y| Some(vec2(x as f32, y as f32));
        let (id, pos, action) = match event {
            Down { id, x, y, .. } => (id, at(x, y), TouchAction::Pressed),
            Motion { id, x, y, .. } => (id, at(x, y), TouchAction::Moved),
            Up { id, .. } => (id, None, TouchAction::Released),
            Cancel => return self.events.extend(self.touchscreen.cancel()),
            _ => return,
        };
        self.events
            .extend(self.touchscreen.touch(id as u32, pos, action));
    }

    fn plug(&mut self, seat: &WlSeat, event: wl_seat::Event) {
        let wl_seat::Event::Capabilities {
            capabilities: WEnum::Value(has),
        } = event
        else {
            return;
        };
        let (keyboard, pointer) = (&mut self.keyboard.device, &mut self.pointer.device);
        if has.contains(Capability::Keyboard) {
            keyboard.get_or_insert_with(|| seat.get_keyboard(&self.queue, ()));
        } else if let Some(unplugged) = keyboard.take() {
            unplugged.release();
        }
        if has.contains(Capability::Pointer) {
            pointer.get_or_insert_with(|| seat.get_pointer(&self.queue, ()));
        } else if let Some(unplugged) = pointer.take() {
            unplugged.release();
        }
        if has.contains(Capability::Touch) {
            self.touch
                .get_or_insert_with(|| seat.get_touch(&self.queue, ()));
        } else if let Some(unplugged) = self.touch.take() {
            unplugged.release();
        }
    }
}

/// Writes the `Dispatch` of each kind of object from the part that differs.
macro_rules! dispatch {
    ($($kind:ty, $data:ty: |$input:pat_param, $object:pat_param, $event:pat_param| $body:expr $(, $opcode:path => $child:ty)?;)*) => {$(
        impl Dispatch<$kind, $data> for Input {
            fn event(
                $input: &mut Self,
                $object: &$kind,
                $event: <$kind as Proxy>::Event,
                _: &$data,
                _: &Connection,
                _: &QueueHandle<Self>,
            ) {
                $body
            }

            $(event_created_child!(Input, $kind, [$opcode => ($child, ())]);)?
        }
    )*};
}

dispatch! {
    WlSeat, (): |input, seat, event| input.plug(seat, event);
    WlKeyboard, (): |input, _, event| input.keyboard.take(event, &mut input.events);
    WlPointer, (): |input, _, event| input.events.extend(input.pointer.translate(event));
    WlDataDevice, (): |input, _, event| if let Some((_, clipboard)) = &mut input.clipboard {
        clipboard.follow(event);
    }, wl_data_device::EVT_DATA_OFFER_OPCODE => WlDataOffer;
    WlDataSource, (): |input, source, event| if let Some((_, clipboard)) = &mut input.clipboard {
        clipboard.answer(source, event);
    };
    WlTouch, (): |input, _, event| input.touch(event);
    ZwpTextInputV3, (): |input, _, event| input.text.take(event, &mut input.events);
    ZwpRelativePointerV1, (): |input, _, event| {
        if let zwp_relative_pointer_v1::Event::RelativeMotion { dx, dy, .. } = event {
            input.events.push(Event::MouseDelta(vec2(dx as f32, dy as f32)));
        }
    };
    WpFractionalScaleV1, (): |input, _, event| {
        if let wp_fractional_scale_v1::Event::PreferredScale { scale } = event {
            input.window_scale = Some(scale as f32 / 120.0);
        }
    };
    WlOutput, (): |input, _, event| {
        if let wl_output::Event::Scale { factor } = event {
            input.largest_scale = input.largest_scale.max(factor);
        }
    };
    WlRegistry, GlobalListContents: |_, _, _| {};
}

macro_rules! ignore {
    ($($kind:ty),*) => {$(delegate_noop!(Input: ignore $kind);)*};
}
ignore! { WlCompositor, WlRegion, WlShm, WlSubcompositor, WlSubsurface, WlSurface }
ignore! { WlDataDeviceManager, WlDataOffer, TextInputs, Scales, WpViewporter, WpViewport }
ignore! { Constraints, RelativePointers, ZwpLockedPointerV1 }
