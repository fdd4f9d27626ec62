//! The user's layout and dead keys, through libxkbcommon. Keys are given by Linux's codes.

use std::ffi::CString;
use std::{env, ptr};

use anyhow::{Context, Result, ensure};
use xkbcommon_dl::xkb_compose_compile_flags::XKB_COMPOSE_COMPILE_NO_FLAGS;
use xkbcommon_dl::xkb_compose_state_flags::XKB_COMPOSE_STATE_NO_FLAGS;
use xkbcommon_dl::xkb_compose_status::{XKB_COMPOSE_COMPOSED, XKB_COMPOSE_NOTHING};
use xkbcommon_dl::xkb_context_flags::XKB_CONTEXT_NO_DEFAULT_INCLUDES;
use xkbcommon_dl::xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1;
use xkbcommon_dl::*;

use crate::input::{Event, Modifiers};

/// What XKB adds to Linux's codes.
const OFFSET: u32 = 8;

pub(super) struct Layout {
    xkb: &'static XkbCommon,
    compose: &'static XkbCommonCompose,
    context: *mut xkb_context,
    /// Both are null until the compositor has sent a layout.
    keymap: *mut xkb_keymap,
    state: *mut xkb_state,
    /// Null where the system has no table of dead keys.
    sequence: *mut xkb_compose_state,
}

impl Layout {
    pub fn new() -> Result<Self> {
        let (xkb, compose) = xkbcommon_option()
            .zip(xkbcommon_compose_option())
            .context("cannot load libxkbcommon; on Debian or Ubuntu, install libxkbcommon0")?;
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
            .iter()
            .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()));
        let locale = CString::new(locale.unwrap_or("C".into()))?;
        // SAFETY: each pointer is checked before it is used, and the sequence holds on to its table.
        unsafe {
            let context = (xkb.xkb_context_new)(XKB_CONTEXT_NO_DEFAULT_INCLUDES);
            ensure!(!context.is_null(), "libxkbcommon did not start");
            let table = (compose.xkb_compose_table_new_from_locale)(
                context,
                locale.as_ptr(),
                XKB_COMPOSE_COMPILE_NO_FLAGS,
            );
            let mut sequence = ptr::null_mut();
            if !table.is_null() {
                sequence = (compose.xkb_compose_state_new)(table, XKB_COMPOSE_STATE_NO_FLAGS);
                (compose.xkb_compose_table_unref)(table);
            }
            Ok(Self {
                xkb,
                compose,
                context,
                keymap: ptr::null_mut(),
                state: ptr::null_mut(),
                sequence,
            })
        }
    }

    pub fn load(&mut self, mut text: Vec<u8>) {
        self.unload();
        text.push(0);
        // SAFETY: the context is live, the text ends in NUL, and the keymap is checked.
        unsafe {
            self.keymap = (self.xkb.xkb_keymap_new_from_string)(
                self.context,
                text.as_ptr().cast(),
                XKB_KEYMAP_FORMAT_TEXT_V1,
                XKB_KEYMAP_COMPILE_NO_FLAGS,
            );
            if !self.keymap.is_null() {
                self.state = (self.xkb.xkb_state_new)(self.keymap);
            }
        }
    }

    fn unload(&mut self) {
        // SAFETY: each is live or null, which is allowed, and neither is used again.
        unsafe {
            (self.xkb.xkb_state_unref)(self.state);
            (self.xkb.xkb_keymap_unref)(self.keymap);
        }
        (self.keymap, self.state) = (ptr::null_mut(), ptr::null_mut());
    }

    pub fn set_state(&mut self, [held, latched, locked]: [u32; 3], group: u32) {
        if !self.state.is_null() {
            // SAFETY: the state is live.
            unsafe {
                (self.xkb.xkb_state_update_mask)(self.state, held, latched, locked, 0, 0, group)
            };
        }
    }

    pub fn modifiers(&self) -> Modifiers {
        let is_active = &self.xkb.xkb_state_mod_name_is_active;
        let held = |name: &[u8]| {
            let effective = xkb_state_component::XKB_STATE_MODS_EFFECTIVE;
            // SAFETY: the state is live, and these names end in NUL.
            !self.state.is_null()
                && unsafe { is_active(self.state, name.as_ptr().cast(), effective) } > 0
        };
        Modifiers {
            shift: held(XKB_MOD_NAME_SHIFT),
            ctrl: held(XKB_MOD_NAME_CTRL),
            alt: held(XKB_MOD_NAME_ALT),
            meta: held(XKB_MOD_NAME_LOGO),
        }
    }

    pub fn repeats(&self, code: u32) -> bool {
        // SAFETY: the keymap is live.
        !self.keymap.is_null()
            && unsafe { (self.xkb.xkb_keymap_key_repeats)(self.keymap, code + OFFSET) } != 0
    }

    /// What Ctrl makes of a letter's key. It leaves a dead key waiting.
    pub fn control_character(&self, code: u32) -> Option<char> {
        // SAFETY: the state is live.
        let typed = (!self.state.is_null())
            .then(|| unsafe { (self.xkb.xkb_state_key_get_utf32)(self.state, code + OFFSET) })?;
        char::from_u32(typed).filter(|ch| ('\x01'..='\x1a').contains(ch))
    }

    pub fn append_typed(&mut self, code: u32, events: &mut Vec<Event>) {
        if self.state.is_null() {
            return;
        }
        let Self {
            xkb,
            compose,
            state,
            sequence,
            ..
        } = *self;
        let mut text = [0_u8; 256];
        let (start, room) = (text.as_mut_ptr().cast(), text.len());
        // SAFETY: the state is live, the sequence is checked, and `room` is the buffer's length.
        let length = unsafe {
            let mut status = XKB_COMPOSE_NOTHING;
            if !sequence.is_null() {
                let symbol = (xkb.xkb_state_key_get_one_sym)(state, code + OFFSET);
                let fed = (compose.xkb_compose_state_feed)(sequence, symbol);
                if fed == xkb_compose_feed_result::XKB_COMPOSE_FEED_IGNORED {
                    // A modifier. The status is still that of the key before it.
                    return;
                }
                status = (compose.xkb_compose_state_get_status)(sequence);
            }
            match status {
                XKB_COMPOSE_NOTHING => {
                    (xkb.xkb_state_key_get_utf8)(state, code + OFFSET, start, room)
                }
                XKB_COMPOSE_COMPOSED => (compose.xkb_compose_state_get_utf8)(sequence, start, room),
                _ => 0,
            }
        };
        let text = String::from_utf8_lossy(&text[..(length as usize).min(room - 1)]);
        events.extend(text.chars().map(Event::Text));
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        self.unload();
        // SAFETY: each is live or null, which is allowed, and neither is used again.
        unsafe {
            (self.compose.xkb_compose_state_unref)(self.sequence);
            (self.xkb.xkb_context_unref)(self.context);
        }
    }
}
