//! The page's components, one a file.

mod app;
mod body;
mod controls;
mod masthead;
mod patch;
mod picker;
mod report;
mod status;
mod study;
mod verification;
mod welcome;

pub use app::App;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// Waits until what was just set is in the document.
pub async fn drawn() {
    pause(0).await
}

pub fn focus(id: &str) {
    leptos::prelude::document().get_element_by_id(id).map(|element| element.unchecked_into::<HtmlElement>().focus());
}

pub async fn pause(milliseconds: u64) {
    let (sender, receiver) = futures::channel::oneshot::channel();
    leptos::prelude::set_timeout(move || _ = sender.send(()), std::time::Duration::from_millis(milliseconds));
    let _ = receiver.await;
}
