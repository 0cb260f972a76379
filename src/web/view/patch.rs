//! Brings part of the page to new HTML. What did not change stays, so the browser need not lay it out again.

use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlTemplateElement, Node};

pub fn patch(place: &Element, html: &str) {
    if !place.has_child_nodes() || mend(place, html).is_err() {
        place.set_inner_html(html);
    }
}

fn mend(place: &Element, html: &str) -> Result<(), JsValue> {
    // A control's markup does not show what the reviewer set it to. The mark makes it differ, so it is made anew.
    for control in place.query_selector_all("input, select")?.values() {
        control?.unchecked_into::<Element>().set_attribute("data-outdated", "")?;
    }
    let template: HtmlTemplateElement = document().create_element("template")?.unchecked_into();
    template.set_inner_html(html);
    children(place, &template.content())
}

fn children(old: &Node, new: &Node) -> Result<(), JsValue> {
    let (mut shown, mut wanted) = (old.first_child(), new.first_child());
    loop {
        let next = (shown.as_ref().and_then(Node::next_sibling), wanted.as_ref().and_then(Node::next_sibling));
        match (shown, wanted) {
            (None, None) => return Ok(()),
            (Some(shown), None) => _ = old.remove_child(&shown)?,
            (None, Some(wanted)) => _ = old.append_child(&wanted)?,
            (Some(shown), Some(wanted)) if shown.is_equal_node(Some(&wanted)) => {}
            (Some(shown), Some(wanted)) if only_children_differ(&shown, &wanted)? => children(&shown, &wanted)?,
            (Some(shown), Some(wanted)) => _ = old.replace_child(&wanted, &shown)?,
        }
        (shown, wanted) = next;
    }
}

/// A disclosure with the same summary counts as the same, so one that the reviewer opened stays open.
fn only_children_differ(shown: &Node, wanted: &Node) -> Result<bool, JsValue> {
    let Some(first) = shown.first_child() else { return Ok(false) };
    let bare: Element = shown.clone_node()?.unchecked_into();
    if bare.has_attribute("open") && first.is_equal_node(wanted.first_child().as_ref()) {
        bare.remove_attribute("open")?;
    }
    Ok(bare.is_equal_node(Some(&wanted.clone_node()?)))
}
