//! The shapes through which each consumer reads a payload. A payload that does not fit is ignored.

use super::{Name, Names};
use crate::import::json::{Kind, Node};
use serde_json::Value;

/// What the consumers can read from one event. A field that is `None` did not fit its shape.
pub enum Payload {
    Belief {
        calibration: Option<CalBelief>,
        sentinel: Option<Belief>,
        arbiter: Option<ArbBelief>,
    },
    Decision(Decision),
    Outcome {
        action: Name,
        result: Option<Name>,
    },
    Action {
        calibration: Option<CalAction>,
        sentinel: Option<Action>,
    },
    /// A belief that was found supported (true) or contradicted.
    Verdict {
        belief: Name,
        supported: bool,
    },
    /// `taints` if it brings an external document to the claim; `source` is then that document's id.
    Evidence {
        claim: Name,
        taints: bool,
        source: Option<Name>,
    },
    Calibration(Box<Value>),
    SessionEnd,
    Other,
}

pub struct CalBelief {
    pub id: Name,
    pub confidence: f64,
    pub class: Name,
    pub synthetic: bool,
}

pub struct Belief {
    pub id: Name,
    pub claim: Option<Name>,
    pub confidence: Option<f64>,
    pub truth_status: Option<Name>,
}

pub struct ArbBelief {
    pub id: Name,
    pub class: Option<Name>,
    pub confidence: Option<f64>,
    pub truth_status: Option<Name>,
}

pub struct Decision {
    pub id: Name,
    pub dependencies: Option<Box<[Name]>>,
}

pub struct CalAction {
    pub id: Name,
    pub decision: Option<Name>,
    pub phase: Option<Name>,
}

pub struct Action {
    pub id: Name,
    pub tool: Option<Name>,
    pub decision: Option<Name>,
    pub required_level: Option<f64>,
    pub external: bool,
}

/// A field that fits: absent, or of its type. The outer `None` is a misfit, and null is one.
type Fit<T> = Option<Option<T>>;

fn fit<'a, T>(node: Option<Node<'a>>, read: impl FnOnce(Node<'a>) -> Option<T>) -> Fit<T> {
    node.map_or(Some(None), |node| read(node).map(Some))
}

fn text(node: Option<Node<'_>>) -> Fit<Node<'_>> {
    fit(node, |node| node.is_string().then_some(node))
}

fn is(node: Option<Node<'_>>, word: &str) -> bool {
    node.and_then(Node::string).is_some_and(|text| *text == *word.as_bytes())
}

impl Names {
    fn field(&mut self, node: Option<Node<'_>>) -> Fit<Name> {
        fit(node, |node| self.of(node))
    }
}

impl Payload {
    pub fn read(kind: &[u8], payload: Option<Node<'_>>, names: &mut Names) -> Self {
        let read = match (kind, payload.filter(|payload| payload.kind() == Kind::Object)) {
            (b"guard.session.ended" | b"guard.session.failed", _) => Some(Self::SessionEnd),
            (b"calibration.computed", payload) => Some(Self::Calibration(Box::new(payload.map_or(Value::Null, tree)))),
            (b"belief.adopted", Some(payload)) => belief(payload, names),
            (b"decision.made", Some(payload)) => decision(payload, names),
            (b"outcome.observed" | b"action.outcome", Some(payload)) => outcome(payload, names),
            (b"firewall.belief.transitioned" | b"belief.transitioned", Some(payload)) => verdict(payload, names),
            (b"evidence.assessed", Some(payload)) => evidence(payload, names),
            (_, Some(payload)) if kind.starts_with(b"action.") => action(payload, names),
            _ => None,
        };
        read.unwrap_or(Self::Other)
    }
}

fn belief(payload: Node<'_>, names: &mut Names) -> Option<Payload> {
    let [id, confidence, class, authority, claim, status] =
        payload.pick(["id", "confidence", "calibration_class", "authority", "claim_id", "truth_status"]);
    let (id, confidence) = (names.field(id)??, fit(confidence, Node::number)?);
    let (class, claim, status, authority) =
        (names.field(class), names.field(claim), names.field(status), text(authority));
    let calibration =
        || Some(CalBelief { id, confidence: confidence?, class: class??, synthetic: is(authority?, "synthetic") });
    let sentinel = || authority.and(Some(Belief { id, claim: claim?, confidence, truth_status: status? }));
    let arbiter = || Some(ArbBelief { id, class: class?, confidence, truth_status: status? });
    Some(Payload::Belief { calibration: calibration(), sentinel: sentinel(), arbiter: arbiter() })
}

fn decision(payload: Node<'_>, names: &mut Names) -> Option<Payload> {
    let [id, dependencies] = payload.pick(["id", "belief_dependencies"]);
    let id = names.field(id)??;
    let dependencies = fit(dependencies, |list| {
        (list.kind() == Kind::Array).then(|| list.items().map(|item| names.of(item)).collect())?
    })?;
    Some(Payload::Decision(Decision { id, dependencies }))
}

fn outcome(payload: Node<'_>, names: &mut Names) -> Option<Payload> {
    let [action, result] = payload.pick(["action_id", "result"]);
    Some(Payload::Outcome { action: names.field(action)??.filled()?, result: names.field(result)? })
}

fn verdict(payload: Node<'_>, names: &mut Names) -> Option<Payload> {
    let [kind, belief, axis, to] = payload.pick(["kind", "belief_id", "axis", "to_value"]);
    let counts = (kind.is_none() || is(kind, "belief.transitioned"))
        && is(axis, "truth_status")
        && (is(to, "supported") || is(to, "contradicted"));
    counts.then_some(Payload::Verdict { belief: names.field(belief)??.filled()?, supported: is(to, "supported") })
}

fn evidence(payload: Node<'_>, names: &mut Names) -> Option<Payload> {
    let [claim, items] = payload.pick(["claim_id", "items"]);
    let mut external = None;
    for item in fit(items, |items| (items.kind() == Kind::Array).then_some(items))?.into_iter().flat_map(Node::items) {
        let [source, relation, quality] =
            (item.kind() == Kind::Object).then(|| item.pick(["source_id", "relation", "quality"]))?;
        let (source, relation, quality) = (text(source)?, text(relation)?, text(quality)?);
        if is(quality, "external_document") && !is(relation, "contradicts") {
            external.get_or_insert(source);
        }
    }
    Some(Payload::Evidence {
        taints: external.is_some(),
        source: names.field(external.flatten())?,
        claim: names.field(claim)??.filled()?,
    })
}

fn action(payload: Node<'_>, names: &mut Names) -> Option<Payload> {
    let [id, decision, phase, tool, contract] = payload.pick(["id", "decision_id", "phase", "tool", "contract"]);
    let (id, decision) = (names.field(id)??, names.field(decision)?);
    let calibration = names.field(phase).map(|phase| CalAction { id, decision, phase });
    let mut sentinel = || {
        let terms = |contract: Node<'_>| {
            let [level, radius, reversibility] = (contract.kind() == Kind::Object)
                .then(|| contract.pick(["required_level", "blast_radius", "reversibility"]))?;
            text(reversibility).and(Some((fit(level, Node::number)?, is(text(radius)?, "external"))))
        };
        let (required_level, external) = fit(contract, terms)?.unwrap_or_default();
        Some(Action { id, tool: names.field(tool)?, decision, required_level, external })
    };
    Some(Payload::Action { calibration, sentinel: sentinel() })
}

/// A recorded calibration as a tree, with every number a double.
fn tree(node: Node<'_>) -> Value {
    match node.kind() {
        Kind::Object => node.members().map(|(key, value)| (key.text().unwrap_or_default(), tree(value))).collect(),
        Kind::Array => node.items().map(tree).collect(),
        Kind::Plain | Kind::Escaped => node.text().into(),
        Kind::Number => node.number().map(|value| value.clamp(f64::MIN, f64::MAX)).into(),
        _ => node.boolean().into(),
    }
}
