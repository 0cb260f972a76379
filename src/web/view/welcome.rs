//! The first screen.

use super::masthead::FileButton;
use crate::web::samples::{OFFERS, Offer, Sample};
use crate::web::state::State;
use crate::web::{hosted, intake};
use leptos::prelude::*;

#[component]
pub fn Welcome(state: State) -> impl IntoView {
    let text = RwSignal::new(String::new());
    let sample = move |Sample { label, name, bytes }: &'static Sample| {
        view! { <button type="button" on:click=move |_| intake::open_bytes(state, name, bytes)>{*label}</button> }
    };
    let offer = |offer: &'static Offer| {
        view! {
            <li>
                <h3>{offer.title}</h3>
                <div><p>{offer.question}</p><small>{offer.takes}</small></div>
                <div class="actions">{offer.samples.iter().map(sample).collect_view()}</div>
            </li>
        }
    };
    view! {
        <section class="welcome">
            <h2>"Does its stated confidence hold up?"</h2>
            <p class="lede">"Open the results of an AI or autonomous system, and read whether its confidence was earned. Your files stay on this machine: nothing is sent, and nothing is stored."</p>
            <div class="target">
                <FileButton label="Choose files" primary=true open=Box::new(move |files| intake::open(state, files)) />
                <p>"or drop them anywhere, or paste. JSON, JSON Lines, CSV or a saved report."</p>
                <details>
                    <summary>"Type or paste into a box"</summary>
                    <textarea aria-label="Data to analyse" rows="6" spellcheck="false" autocomplete="off" placeholder="confidence,correct" on:input=move |event| text.set(event_target_value(&event))></textarea>
                    <button type="button" on:click=move |_| text.with_untracked(|text| intake::open_bytes(state, "pasted text", text.as_bytes()))>"Analyse this text"</button>
                </details>
            </div>
            {hosted::single_file_hash().map(|hash| view! { <Hosted hash /> })}
            <h2 class="minor">"Five audits, each with a sample to try"</h2>
            <ul class="offers">{OFFERS.iter().map(offer).collect_view()}</ul>
        </section>
    }
}

/// The site's own reports, and the single file to take away.
#[component]
fn Hosted(hash: String) -> impl IntoView {
    let reports = RwSignal::new(Vec::new());
    leptos::task::spawn_local(async move {
        reports.try_set(hosted::manifest().await.unwrap_or_default());
    });
    let link = |listed: hosted::Listed| view! { <li><a href=format!("#/open/{}{}", hosted::FOLDER, listed.path)>{listed.title}</a></li> };
    view! {
        <Show when=move || !reports.with(Vec::is_empty)>
            <h2 class="minor">"Reports on this site"</h2>
            <ul>{move || reports.get().into_iter().map(link).collect_view()}</ul>
        </Show>
        <p class="offline">
            "To work offline, " <a href="credence.html" download>"download credence.html"</a> ": this whole tool in one file. Its SHA-256 is " <code>{hash}</code> "."
        </p>
    }
}
