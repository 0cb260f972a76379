//! Saves what a worker wrote as a file.

use super::client::Stop;
use super::protocol::{Question, Reply};
use super::session::Session;
use super::state::State;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Blob, HtmlAnchorElement, Url};

impl Session {
    /// A download waits for whatever the charts did not.
    pub fn download(self, state: State, question: Question) {
        self.while_busy(state, async move {
            let answer = async {
                self.finish().await?;
                self.ask(question).await
            };
            match answer.await {
                Ok((Reply::File(name), Some(blob))) => save(&name, &blob),
                Err(Stop::Failed(failure)) => state.fail(failure.error),
                _ => {}
            }
        });
    }
}

fn save(name: &str, blob: &Blob) {
    let (Ok(url), Ok(link)) = (Url::create_object_url_with_blob(blob), document().create_element("a")) else { return };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    set_timeout(move || _ = Url::revoke_object_url(&url), std::time::Duration::from_secs(60));
}
