//! A JSON value as a cell of a table.

use super::{Kind, Node};
use crate::frame::{Cell, list_item};
use std::borrow::Cow;

impl<'a> Cell<'a> {
    #[inline(always)]
    pub fn from_json(node: Node<'a>) -> Self {
        match node.kind() {
            Kind::Null | Kind::Object => Self::Missing,
            // `NaN` is missing. `Infinity` is no number either, but a bound may be that.
            Kind::NotFinite => Self::from_text(node.raw()),
            Kind::True | Kind::False | Kind::Number => Self::Text(Cow::Borrowed(node.raw())),
            Kind::Plain => Self::from_text(node.raw()),
            Kind::Escaped => match Cell::from_text(&node.string().unwrap_or_default()) {
                Cell::Text(text) => Self::Text(Cow::Owned(text.into_owned())),
                _ => Self::Missing,
            },
            Kind::Array => Self::from_list(node),
        }
    }

    /// A list of one plain value is that value, since R's jsonlite writes 0.9 as `[0.9]`.
    #[inline(never)]
    fn from_list(list: Node<'a>) -> Self {
        let mut items = list.items();
        match (items.next(), items.next()) {
            (Some(item), None) if !matches!(item.kind(), Kind::Array | Kind::Object) => Self::from_json(item),
            _ => Self::List(list.raw()),
        }
    }
}

/// An item of a list of numbers. It may be infinite, as the logit of an impossible choice is.
pub fn list_number(node: Node<'_>) -> Option<f64> {
    matches!(node.kind(), Kind::Number | Kind::NotFinite | Kind::Plain).then(|| list_item(node.raw()))?
}
