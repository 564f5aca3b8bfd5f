//! What an element's attributes and the style sheets say about it, found as usvg finds it.

use std::cell::Cell;

use resvg::usvg::roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, StyleSheet};

use super::Meter;

/// Attributes in any other namespace mean nothing to usvg.
const NAMESPACES: [&str; 3] =
    ["http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink", "http://www.w3.org/XML/1998/namespace"];
/// The work of trying one selector on one element. This also bounds the depth of the matcher's recursion.
const MOST_MATCH_STEPS: usize = 20_000;

/// The text of each `style` element.
pub(super) fn sheets(document: &Document) -> Vec<String> {
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    let styles = document.descendants().filter(|node| node.has_tag_name("style"));
    styles
        .filter(|style| style.attribute("type").is_none_or(is_css))
        .map(|style| style.children().filter(Node::is_text).filter_map(|part| part.text()).collect())
        .collect()
}

/// All work on it is done twice: here, and later by usvg.
pub(super) struct Cascade<'a>(StyleSheet<'a>);

impl<'a> Cascade<'a> {
    pub(super) fn new(sheets: &'a [String], meter: &mut Meter) -> Option<Self> {
        let mut all = StyleSheet::new();
        for sheet in sheets {
            let count = |mark| sheet.matches(mark).count() as f64;
            // Each selector of a rule gets a copy of its declarations, and all rules are sorted after each sheet.
            meter.hold(100.0 * sheet.len() as f64 + size_of::<Declaration>() as f64 * count(',') * count(':'))?;
            twice(meter, parsing_steps(sheet) + 10.0 * all.rules.len() as f64)?;
            all.parse_more(sheet);
        }
        Some(Self(all))
    }

    /// Its attributes and then its styles, in the order in which they override one another.
    pub(super) fn properties(&self, element: Node<'a, '_>, meter: &mut Meter) -> Option<Vec<Declaration<'a>>> {
        let attributes = element.attributes().filter(|it| it.namespace().is_none_or(|uri| NAMESPACES.contains(&uri)));
        // Of attributes with one name, the first counts.
        let mut properties: Vec<_> =
            attributes.rev().map(|it| Declaration { name: it.name(), value: it.value(), important: false }).collect();
        for rule in &self.0.rules {
            let steps = Cell::new(2);
            if rule.selector.matches(&Candidate { element, steps: &steps }) {
                twice(meter, 20.0 * rule.declarations.len() as f64)?;
                properties.extend(&rule.declarations);
            }
            twice(meter, if steps.get() > MOST_MATCH_STEPS { f64::INFINITY } else { steps.get() as f64 })?;
        }
        if let Some(style) = element.attribute("style") {
            twice(meter, parsing_steps(style))?;
            properties.extend(DeclarationTokenizer::from(style));
        }
        Some(properties)
    }
}

fn twice(meter: &mut Meter, steps: f64) -> Option<()> {
    meter.spend(steps)?;
    meter.plan(steps)
}

/// Each declaration, selector or comment may end with an error, for which simplecss counts lines from the start.
fn parsing_steps(css: &str) -> f64 {
    css.len() as f64 * (1.0 + css.matches([':', ',', '{', '@', '*']).count() as f64 / 8.0)
}

/// An element that counts the questions put to it, and has no relatives once they are too many.
#[derive(Clone, Copy)]
struct Candidate<'a, 'input> {
    element: Node<'a, 'input>,
    steps: &'a Cell<usize>,
}

impl Candidate<'_, '_> {
    fn charge(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= MOST_MATCH_STEPS
    }
}

impl simplecss::Element for Candidate<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        let element = self.element.parent_element()?;
        self.charge(4).then_some(Self { element, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let siblings = self.element.prev_siblings().skip(1);
        let element = siblings.take_while(|_| self.charge(4)).find(Node::is_element)?;
        Some(Self { element, ..*self })
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.charge(1 + name.len() / 64) && self.element.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.charge(1 + self.element.attributes().len() / 4)
            && self.element.attribute(name).is_some_and(|value| self.charge(value.len() / 4) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        self.charge(1) && class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
