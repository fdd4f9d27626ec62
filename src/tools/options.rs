//! The `ONFRAME_*` environment variables.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

/// What the person who started the program asked of this run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Run without a window, for at most this many frames.
    pub headless: Option<u64>,
    pub seed: Option<u64>,
    pub screenshot: Option<PathBuf>,
    pub record: Option<PathBuf>,
    pub replay: Option<PathBuf>,
    /// What `replay` holds, where there is no file to read it from.
    pub replay_text: Option<String>,
    pub resume: Option<PathBuf>,
    pub gif: Option<PathBuf>,
    /// The pixels to a unit in screenshots and GIFs.
    pub zoom: Option<f32>,
    pub live: Option<bool>,
    /// Let the playtest play for this long.
    pub playtest: Option<Duration>,
    /// Whether these came from the variables, which errors should then name.
    pub from_variables: bool,
    pub started_by_cargo: bool,
    /// Starts the program again with this unset, or says why it cannot. With it, catching up dares
    /// to skip drawing.
    pub start_again: Option<fn() -> anyhow::Error>,
}

impl Options {
    pub fn from_env() -> Result<Self> {
        Self::read(|name| std::env::var_os(name))
    }

    fn read(variable: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        // Some shells can only empty a variable, so empty means unset.
        let text = |name: &str| variable(name).filter(|value| !value.is_empty());
        let path = |name: &str| text(name).map(PathBuf::from);
        let number = |name: &str, meaning: &str| {
            let parse = |value: OsString| {
                let number = value.to_str().and_then(|value| value.trim().parse().ok());
                number.with_context(|| {
                    format!(
                        "{name} is {value:?}; it must be {meaning}, from 0 to {}",
                        u64::MAX
                    )
                })
            };
            text(name).map(parse).transpose()
        };
        let mut options = Self {
            headless: number("ONFRAME_HEADLESS", "a number of frames such as 60")?,
            seed: number("ONFRAME_SEED", "a whole number")?,
            screenshot: path("ONFRAME_SCREENSHOT"),
            record: path("ONFRAME_RECORD"),
            replay: path("ONFRAME_REPLAY"),
            replay_text: None,
            resume: path("ONFRAME_RESUME"),
            gif: path("ONFRAME_GIF"),
            zoom: text("ONFRAME_ZOOM").map(zoom).transpose()?,
            live: text("ONFRAME_LIVE").map(live).transpose()?,
            playtest: text("ONFRAME_PLAYTEST").map(seconds).transpose()?,
            from_variables: true,
            started_by_cargo: text("CARGO_MANIFEST_DIR").is_some(),
            start_again: None,
        };
        ensure!(
            options.resume.is_none() || (options.replay.is_none() && options.record.is_none()),
            "ONFRAME_RESUME replays and records by itself; unset ONFRAME_REPLAY and ONFRAME_RECORD"
        );
        // The playtest prints commands that replay, for a shell that may still have its variable.
        options.playtest.take_if(|_| options.replay.is_some());
        let outputs = [
            &options.record,
            &options.resume,
            &options.gif,
            &options.screenshot,
        ];
        ensure!(
            options.playtest.is_none() || outputs.iter().all(|path| path.is_none()),
            "ONFRAME_PLAYTEST plays many runs, and keeps its own replays; \
             unset ONFRAME_RECORD, ONFRAME_RESUME, ONFRAME_GIF and ONFRAME_SCREENSHOT"
        );
        if options.gif.is_some() && options.replay.is_some() {
            options.headless.get_or_insert(u64::MAX);
        }
        // A run that spans builds could never be replayed.
        let files = [
            &options.record,
            &options.replay,
            &options.resume,
            &options.gif,
        ];
        if files.into_iter().any(Option::is_some) {
            options.live = Some(false);
        }
        Ok(options)
    }
}

fn live(value: OsString) -> Result<bool> {
    match value.to_str().map(str::trim) {
        Some("1") => Ok(true),
        Some("0") => Ok(false),
        _ => bail!("ONFRAME_LIVE is {value:?}; it must be 1 or 0"),
    }
}

fn seconds(value: OsString) -> Result<Duration> {
    let number = value.to_str().and_then(|value| value.trim().parse().ok());
    let seconds = number.filter(|seconds| (0.1..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).with_context(|| {
        format!("ONFRAME_PLAYTEST is {value:?}; it must be the seconds to play for, from 0.1 to 1000000, such as 10")
    })
}

fn zoom(value: OsString) -> Result<f32> {
    let number = value.to_str().and_then(|value| value.trim().parse().ok());
    number.filter(|zoom| *zoom >= 1.0).with_context(|| {
        format!("ONFRAME_ZOOM is {value:?}; it must be the pixels to a unit, 1 or more, such as 4")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(name: &str, value: &str) -> Result<Options> {
        Options::read(|asked| (asked == name).then(|| value.into()))
    }

    #[test]
    fn a_bad_number_is_an_error_that_names_the_variable() {
        for name in ["ONFRAME_HEADLESS", "ONFRAME_SEED"] {
            for value in ["yes", "-1", "1.5", "99999999999999999999"] {
                let error = with(name, value).unwrap_err().to_string();
                assert!(error.contains(name) && error.contains(value), "{error}");
            }
        }
    }

    #[test]
    fn empty_means_unset_and_a_trailing_space_is_forgiven() {
        assert_eq!(with("ONFRAME_HEADLESS", "").unwrap().headless, None);
        assert_eq!(with("ONFRAME_HEADLESS", "60 ").unwrap().headless, Some(60));
    }
}
