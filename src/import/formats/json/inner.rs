//! A list of rows inside each row, with the outer row's fields beside them.

use super::rows::{Joiner, VisitNode, json_key};
use crate::error::Result;
use crate::import::json::{Kind, Node};
use crate::limits;
use crate::notice::BadRow;

/// The column that numbers the outer rows. The rows inside one of them are not independent.
pub const OUTER_ROW: &str = "outer_row";

/// The list that these keys lead to, if it has an object.
pub fn list<'a>(outer: Node<'a>, path: &[String]) -> Option<Node<'a>> {
    let found = path.iter().try_fold(outer, |node, key| node.get(key))?;
    found.items().any(|item| item.kind() == Kind::Object).then_some(found)
}

/// Gives `visit` the rows inside the outer row with this `number`. A field that both have is `outer.NAME` for the outer.
pub fn each(outer: Node<'_>, number: u64, line: u64, path: &[String], visit: &mut VisitNode<'_>) -> Result<bool> {
    let Some(list) = list(outer, path) else {
        return visit(Err(BadRow::field(&path.join("."), "holds no rows")), line);
    };
    let number = number.to_string();
    let fields = outer.members().filter_map(|(key, value)| Some((key.text()?, value.source())));
    let mut fields: Vec<(String, &[u8])> = fields.filter(|(key, _)| *key != path[0]).collect();
    fields.push((OUTER_ROW.to_owned(), number.as_bytes()));
    let keys: Vec<_> = fields.iter().map(|(key, _)| [json_key(key), json_key(&format!("outer.{key}"))]).collect();
    let copied: usize = fields.iter().map(|(key, value)| key.len() + value.len()).sum();
    if copied.saturating_mul(list.items().count()) > limits::ROW_BYTES {
        return Err(limits::row_too_long());
    }
    // A name keeps one meaning in all the rows of the list, though some may lack it.
    let inner: foldhash::HashSet<String> =
        list.items().flat_map(Node::members).filter_map(|(key, _)| key.text()).collect();
    let beside: Vec<(&[u8], &[u8])> = fields
        .iter()
        .zip(&keys)
        .map(|((key, value), keys)| (&keys[usize::from(inner.contains(key))][..], *value))
        .collect();
    let mut joiner = Joiner::default();
    for item in list.items() {
        let own = item.members().map(|(key, value)| (key.source(), value.source()));
        let row = match item.kind() {
            Kind::Object => joiner.join(beside.iter().copied().chain(own)),
            _ => Err(BadRow::whole("is not a JSON object")),
        };
        if !visit(row, line)? {
            return Ok(false);
        }
    }
    Ok(true)
}
