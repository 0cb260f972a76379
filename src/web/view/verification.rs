//! Whether a reopened report has been checked, and the way to check it.

use super::inputs::FileButton;
use crate::present::html::printable;
use crate::web::intake;
use crate::web::protocol::Saved;
use crate::web::session::Session;
use crate::web::state::State;
use leptos::prelude::*;

#[component]
pub fn Verification(state: State, session: Session) -> impl IntoView {
    let saved = Memo::new(move |_| session.shown.with(|shown| shown.as_ref()?.saved.clone()));
    move || {
        let Saved { needs_sources, verdict, .. } = saved.get()?;
        let (tone, summary, details) = match verdict {
            Some(verdict) => (if verdict.reproduced { "good" } else { "problem" }, verdict.summary, verdict.details),
            None => {
                ("unknown", "Not yet verified. This is a saved report, shown as it was written.".to_owned(), Vec::new())
            }
        };
        let check = move |sources| intake::verify(state, session, sources);
        let action = match needs_sources {
            true => {
                view! { <FileButton label="Verify with its sources" primary=true open=Box::new(check) /> }.into_any()
            }
            false => {
                view! { <button type="button" class="primary" on:click=move |_| check(Vec::new())>"Verify"</button> }
                    .into_any()
            }
        };
        Some(view! {
            <div class=format!("verification {tone}") role="status">
                <p class=format!("mark {tone}")><strong>{printable(&summary)}</strong></p>
                {details.iter().map(|detail| view! { <p>{printable(detail)}</p> }).collect_view()}
                {(tone != "good").then_some(action)}
            </div>
        })
    }
}
