//! The sound device. It opens on the first cue; if there is none, the game goes on without it.

use crate::audio::Cue;

#[derive(Default)]
pub(crate) struct Speaker(Option<device::Device>);

impl Speaker {
    pub fn play(&mut self, cue: Cue) {
        self.0.get_or_insert_with(device::Device::open).play(cue);
    }
}

#[cfg(not(all(feature = "audio", target_arch = "wasm32")))]
fn notice(reason: impl std::fmt::Display) {
    eprintln!("onframe: going on without sound: {reason}");
}

#[cfg(not(feature = "audio"))]
mod device {
    pub struct Device;

    impl Device {
        pub fn open() -> Self {
            super::notice("to hear it, add `features = [\"audio\"]` to onframe in Cargo.toml");
            Self
        }

        pub fn play(&mut self, _: super::Cue) {}
    }
}

#[cfg(all(feature = "audio", not(target_arch = "wasm32")))]
mod device {
    use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
    use std::time::{Duration, Instant};

    use kira::DefaultBackend;
    use kira::backend::cpal::cpal::ErrorKind;

    use crate::audio::{Cue, Lasting, Mixer};

    /// How long reloaded music may wait to be noticed.
    const REFRESH: Duration = Duration::from_millis(250);
    /// How often to look for a device while there is none.
    const RETRY: Duration = Duration::from_secs(1);

    /// The way to a thread that owns the device, since opening one takes many frames.
    pub struct Device(Sender<Cue>);

    impl Device {
        pub fn open() -> Self {
            let (sender, cues) = channel();
            let thread = std::thread::Builder::new().name("onframe speaker".into());
            if let Err(error) = thread.spawn(move || serve(&cues)) {
                super::notice(error);
            }
            Self(sender)
        }

        pub fn play(&mut self, cue: Cue) {
            // This fails when the thread did not start, which has been said once already.
            let _ = self.0.send(cue);
        }
    }

    fn serve(cues: &Receiver<Cue>) {
        #[cfg(target_os = "linux")]
        quieten_alsa();
        let open = || Mixer::<DefaultBackend>::new(Default::default());
        let notice =
            |error: &_| super::notice(format_args!("cannot open a sound device ({error})"));
        let (mut mixer, mut tried) = (open().inspect_err(notice).ok(), Instant::now());
        let mut lasting = Lasting::default();
        loop {
            let cue = match cues.recv_timeout(REFRESH) {
                Err(RecvTimeoutError::Disconnected) => return,
                cue => cue.ok().inspect(|cue| lasting.follow(cue)),
            };
            mixer.take_if(has_lost_its_device);
            if let Some(mixer) = &mut mixer {
                cue.into_iter().for_each(|cue| mixer.play(cue));
                mixer.refresh();
            } else if tried.elapsed() >= RETRY {
                (mixer, tried) = (open().ok(), Instant::now());
                mixer.iter_mut().for_each(|mixer| mixer.take_up(&lasting));
            }
        }
    }

    /// kira then looks for another device only once, and with none stays silent for good.
    fn has_lost_its_device(mixer: &mut Mixer<DefaultBackend>) -> bool {
        let mut errors = std::iter::from_fn(|| mixer.manager.backend_mut().pop_error());
        errors.any(|error| {
            matches!(
                error.kind(),
                ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated
            )
        })
    }

    /// Stops ALSA printing a page about its configuration when it finds no card.
    #[cfg(target_os = "linux")]
    fn quieten_alsa() {
        use std::ffi::{c_char, c_int, c_void};

        type Text = *const c_char;
        type Handler = extern "C" fn(Text, c_int, Text, c_int, Text, *mut c_void);
        extern "C" fn ignore(_: Text, _: c_int, _: Text, _: c_int, _: Text, _: *mut c_void) {}
        unsafe extern "C" {
            fn snd_lib_error_set_local(handler: Option<Handler>) -> Option<Handler>;
        }
        // SAFETY: cpal links ALSA, and this is the signature in its `error.h`. The handler serves
        // this thread alone and reads no argument, so the layout of the last, a `va_list`, is moot.
        unsafe { snd_lib_error_set_local(Some(ignore)) };
    }
}

#[cfg(all(feature = "audio", target_arch = "wasm32"))]
#[path = "web/audio.rs"]
mod device;
