//! An estimate of the work of turning an SVG's XML into shapes. References let a small file stand for a huge one.

use std::collections::HashMap;

use resvg::usvg::roxmltree::{Document, Node};
use svgtypes::{Length, LengthUnit, PathParser, PathSegment};

use super::LIMITS;

/// In steps, or `None` if it would take more time or memory than the limits allow.
pub(super) fn estimate(document: &Document) -> Option<u64> {
    let mut census = Census::default();
    for node in document.descendants() {
        if let Some(id) = node.attribute("id") {
            census.ids.entry(id).or_default().push(node);
        }
        if node.tag_name().name() == "style" {
            census.rules.extend(node.text().into_iter().flat_map(Rule::all_in).take(LIMITS.svg_nodes as usize));
        }
    }
    census.count(document.root_element(), 1)?;
    Some(census.steps as u64)
}

/// The size of a document in which every reference is replaced by what it refers to.
#[derive(Default)]
struct Census<'a, 'input> {
    ids: HashMap<&'a str, Vec<Node<'a, 'input>>>,
    rules: Vec<Rule<'a>>,
    nodes: u32,
    letters: usize,
    bytes: f64,
    steps: f64,
}

impl Census<'_, '_> {
    /// `None` as soon as it is past the limits, which a cycle always is.
    fn add(&mut self, bytes: f64, steps: f64) -> Option<()> {
        self.bytes += bytes;
        self.steps += 3.0 * bytes + steps;
        (self.bytes <= LIMITS.svg_bytes as f64 && self.steps <= LIMITS.costume_steps as f64).then_some(())
    }

    fn count(&mut self, node: Node, depth: u32) -> Option<()> {
        let (nodes_before, letters_before, name) = (self.nodes, self.letters, node.tag_name().name());
        self.nodes += 1;
        if self.nodes > 2 * LIMITS.svg_nodes || depth > LIMITS.svg_depth || name == "marker" {
            return None;
        }
        if !node.is_element() {
            self.letters += node.text().map_or(0, str::len);
            return Some(());
        }
        // Each shape reads what it inherits anew.
        let inherited: usize = node.ancestors().map(attribute_bytes).sum();
        self.add(attribute_bytes(node) as f64 + 24.0 * arc_pieces(node), 800.0 + inherited as f64)?;

        for index in 0..self.rules.len() {
            let rule = self.rules[index];
            self.add(0.0, rule.steps(depth))?;
            if rule.may_select(node) {
                self.follow(urls(rule.declarations), depth)?;
            }
        }
        for attribute in node.attributes() {
            let href = attribute.value().trim().strip_prefix('#').filter(|_| attribute.name() == "href");
            self.follow(href.into_iter().chain(urls(attribute.value())), depth)?;
        }
        node.children().try_for_each(|child| self.count(child, depth + 1))?;

        // A text is laid out whole for each of its spans.
        let (spans, letters) = (f64::from(self.nodes - nodes_before), (self.letters - letters_before) as f64);
        self.add(0.0, if name == "text" { letters * (3000.0 + 40.0 * spans + letters / 4.0) } else { 0.0 })
    }

    fn follow<'id>(&mut self, ids: impl Iterator<Item = &'id str>, depth: u32) -> Option<()> {
        for id in ids {
            // Of several elements with one id, the parser uses the first for some purposes and the last for others.
            let mut ends: Vec<_> = self.ids.get(id).into_iter().flat_map(|all| [all[0], all[all.len() - 1]]).collect();
            ends.dedup();
            ends.into_iter().try_for_each(|target| self.count(target, depth + 1))?;
        }
        Some(())
    }
}

fn attribute_bytes(node: Node) -> usize {
    node.attributes().map(|attribute| 1 + attribute.value().len()).sum()
}

/// The ids in each `url(#id)`.
fn urls(text: &str) -> impl Iterator<Item = &str> {
    let ids = text.split("url(").skip(1).filter_map(|url| url.split(['#', ')']).nth(1));
    ids.map(|id| id.trim_end_matches(['"', '\'', ' ']))
}

/// About how many curves the element's arcs become. That grows with the sixth root of the radius.
fn arc_pieces(element: Node) -> f64 {
    let pieces =
        |radius: f64| if radius > LIMITS.arc_radius { f64::INFINITY } else { libm::cbrt(10.0 * radius).sqrt() };
    let radii = ["r", "rx", "ry"].into_iter().filter_map(|name| element.attribute(name)?.parse::<Length>().ok());
    let round: f64 = radii
        .map(|radius| pieces(radius.number.abs() * if radius.unit == LengthUnit::None { 1.0 } else { 100.0 }))
        .sum();

    let data = element.attribute("d").filter(|data| data.contains(['a', 'A'])).unwrap_or_default();
    // No point of the path so far is further than this from another.
    let mut extent = 0.0;
    let arcs = PathParser::from(data).map_while(Result::ok).map(|segment| {
        extent += match segment {
            PathSegment::ClosePath { .. } => 0.0,
            PathSegment::HorizontalLineTo { x: at, .. } | PathSegment::VerticalLineTo { y: at, .. } => at.abs(),
            PathSegment::MoveTo { x, y, .. }
            | PathSegment::LineTo { x, y, .. }
            | PathSegment::CurveTo { x, y, .. }
            | PathSegment::SmoothCurveTo { x, y, .. }
            | PathSegment::Quadratic { x, y, .. }
            | PathSegment::SmoothQuadratic { x, y, .. }
            | PathSegment::EllipticalArc { x, y, .. } => x.abs() + y.abs(),
        };
        let PathSegment::EllipticalArc { rx, ry, .. } = segment else { return 0.0 };
        // Radii that are too short for the arc's ends are scaled up together.
        pieces(rx.abs().max(ry.abs()) * (extent / rx.abs().min(ry.abs()).max(1e-5)).max(1.0))
    });
    round + arcs.sum::<f64>()
}

/// One selector of a style sheet, read just closely enough to bound its cost.
#[derive(Clone, Copy)]
struct Rule<'a> {
    selector: &'a str,
    declarations: &'a str,
}

impl<'a> Rule<'a> {
    fn all_in(sheet: &'a str) -> impl Iterator<Item = Self> {
        let rules = sheet.split('}').filter_map(|rule| rule.split_once('{'));
        rules.flat_map(|(selectors, declarations)| {
            selectors.split(',').map(move |selector| Self { selector, declarations })
        })
    }

    /// The work of trying it on one element. Each of its parts may try each ancestor.
    fn steps(self, depth: u32) -> f64 {
        let ancestors = self.selector.split_whitespace().skip(1).zip(0..depth);
        let tries: f64 =
            ancestors.map(|(_, taken)| (f64::from(depth - taken) / f64::from(taken + 1)).max(1.0)).product();
        20.0 * tries + (self.selector.len() + self.declarations.len() / 8) as f64
    }

    fn may_select(self, element: Node) -> bool {
        let is_in_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let name = self.selector.trim_end().rsplit(|letter| !is_in_name(letter)).next().unwrap_or_default();
        name.is_empty()
            || self.selector.contains(':')
            || element.tag_name().name() == name
            || element.attribute("id") == Some(name)
            || element.attribute("class").is_some_and(|classes| classes.split_whitespace().any(|class| class == name))
    }
}
