//! What a program gets from the browser, apart from its place on the page.

use anyhow::Result;

use super::page::{document, now, window};
use crate::runtime::Settings;
use crate::tools::{Host, Options};

/// The id of the element that holds a replay, if the page has one.
const REPLAY_ID: &str = "onframe-replay";

/// The page's title, or with none its path. It is the default title.
pub(crate) fn program_name() -> String {
    let title = Some(document().title()).filter(|title| !title.is_empty());
    title.unwrap_or_else(|| window().location().pathname().unwrap_or_default())
}

/// What a program in a page gets from the browser.
pub(crate) fn host(#[cfg_attr(not(feature = "save"), allow(unused))] settings: &Settings) -> Host {
    Host {
        now,
        seed: js_sys::Math::random().to_bits(),
        #[cfg(feature = "save")]
        saves: Some(Box::new(crate::storage::saves::GameSaves::new(
            super::local_storage::LocalStorage,
            settings.save_names(),
            program_name(),
        ))),
        #[cfg(not(feature = "save"))]
        saves: None,
        watched: true,
        reload_assets: || false,
    }
}

/// What the page asks of this run, as the `ONFRAME_*` variables do on a desktop.
pub(crate) fn options() -> Result<Options> {
    let replay = document().get_element_by_id(REPLAY_ID);
    Ok(Options {
        replay: replay.is_some().then(|| format!("#{REPLAY_ID}").into()),
        replay_text: replay.and_then(|element| element.text_content()),
        ..Options::from_env()?
    })
}
