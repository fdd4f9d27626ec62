//! The sound device of a page.

use anyhow::{Context, Result};
use kira::backend::cpal::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use kira::backend::cpal::cpal::{self, platform::StreamInner};
use kira::backend::{Backend, Renderer};
use wasm_bindgen::prelude::*;

use crate::audio::{Cue, Mixer};

pub struct Device(Option<Mixer<WebAudio>>);

impl Device {
    pub fn open() -> Self {
        Self(Mixer::new(()).ok())
    }

    pub fn play(&mut self, cue: Cue) {
        if let Some(mixer) = &mut self.0 {
            mixer.play(cue);
        }
    }
}

/// kira's own back end hides the `AudioContext`, which iOS stops when the phone locks or rings.
struct WebAudio {
    device: cpal::Device,
    config: cpal::StreamConfig,
    stream: Option<cpal::Stream>,
}

impl Backend for WebAudio {
    type Settings = ();
    type Error = anyhow::Error;

    fn setup((): (), _: usize) -> Result<(Self, u32)> {
        let device = cpal::default_host().default_output_device();
        let device = device.context("the browser has no Web Audio")?;
        let config = device.default_output_config()?.config();
        let stream = None;
        Ok((
            Self {
                device,
                config,
                stream,
            },
            config.sample_rate,
        ))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<()> {
        let channels = self.config.channels;
        let fill = move |samples: &mut [f32], _: &_| {
            renderer.on_start_processing();
            renderer.process(samples, channels);
        };
        let stream = (self.device).build_output_stream(self.config, fill, drop, None)?;
        stream.play()?;

        let StreamInner::WebAudio(inner) = stream.as_inner();
        let context = inner.audio_context().clone();
        let resume = Closure::<dyn Fn()>::new(move || drop(context.resume())).into_js_value();
        let window = web_sys::window().unwrap_throw();
        for gesture in ["keydown", "pointerup", "touchend"] {
            let _ = window.add_event_listener_with_callback(gesture, resume.unchecked_ref());
        }
        self.stream = Some(stream);
        Ok(())
    }
}
