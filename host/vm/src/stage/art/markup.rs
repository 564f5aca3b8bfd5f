//! An SVG as text and XML: repairs, and the checks that keep a small file from growing huge when it is parsed.

use std::collections::HashMap;
use std::ops::Range;

use resvg::usvg::roxmltree::{Document, Node};

use super::LIMITS;

/// Left, top, width and height. Only the root's tag is read, since most projects never need more than this.
pub(super) fn view_box(text: &str) -> Option<[f32; 4]> {
    let value = &text[attribute(text, "viewBox")?];
    let words = value.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
    words.take(5).map(|word| word.parse().ok()).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

/// From after the root's name to before its `>`.
fn root_tag(text: &str) -> Option<Range<usize>> {
    let start = ["<svg:svg", "<svg"].iter().find_map(|name| Some(text.find(name)? + name.len()))?;
    Some(start..start + text[start..].find('>')?)
}

/// Where the value of one of the root's attributes is.
fn attribute(text: &str, name: &str) -> Option<Range<usize>> {
    let tag = root_tag(text)?;
    let (before, text) = (tag.start, &text[tag]);
    text.match_indices(name).filter(|(at, _)| text[..*at].ends_with(char::is_whitespace)).find_map(|(at, _)| {
        let quoted = text[at + name.len()..].trim_start().strip_prefix('=')?.trim_start();
        let quote = quoted.chars().next().filter(|quote| ['"', '\''].contains(quote))?;
        let start = before + text.len() - quoted.len() + 1;
        Some(start..start + quoted[1..].find(quote)?)
    })
}

/// Mends the faults that drawing programs leave and Scratch forgives. `None` if it is no SVG, or too big.
pub(super) fn repair(text: &str) -> Option<String> {
    let root = root_tag(text)?;
    if expanded_bytes(text)? > LIMITS.svg_bytes {
        return None;
    }
    let mut text = text.to_owned();
    if !text[..root.start].contains("<!ENTITY") {
        let tag = text[root.clone()].replace("&ns_", "ns_");
        text.replace_range(root.clone(), &tag);
    }
    if attribute(&text, "xmlns").is_none() {
        text.insert_str(root.start, r#" xmlns="http://www.w3.org/2000/svg""#);
    }
    if let Some((start, end)) =
        text.find("<metadata>").zip(text.rfind("</metadata>")).filter(|(start, end)| start < end)
    {
        text.replace_range(start + "<metadata>".len()..end, "");
    }
    // Markers are left out by renaming them, since they multiply with every corner of every path.
    Some(
        text.replace("<svg:", "<")
            .replace("</svg:", "</")
            .replace("<marker", "<Marker")
            .replace("/marker>", "/Marker>"),
    )
}

/// At least the length of the text once its entities are written out. `None` if they nest.
fn expanded_bytes(text: &str) -> Option<u64> {
    let mut longest = 0;
    for declaration in text.split("<!ENTITY").skip(1) {
        let (name, rest) = declaration.split_at(declaration.find(['"', '\''])? + 1);
        let (value, _) = rest.split_once(name.chars().next_back()?).filter(|(value, _)| !value.contains('&'))?;
        longest = longest.max(value.len());
    }
    let uses = if longest == 0 { 0 } else { text.matches('&').count() };
    Some(text.len() as u64 + longest as u64 * uses as u64)
}

/// An estimate of the work of turning the document into shapes, or `None` if that is past the limits.
pub(super) fn conversion_steps(document: &Document) -> Option<u64> {
    let sheets = document.descendants().filter(|node| node.tag_name().name() == "style");
    let sheets: Vec<_> = sheets.filter_map(|node| node.text()).collect();
    let mut census = Census::default();
    for node in document.descendants() {
        if let Some(id) = node.attribute("id") {
            census.ids.entry(id).or_default().push(node);
        }
    }
    census.count(document.root_element(), 1)?;

    let styling: f64 = sheets.iter().map(|sheet| styling_steps(sheet, census.depth)).sum();
    let steps = census.nodes as f64 * (400.0 + styling)
        + (3 * census.bytes + census.inherited_bytes) as f64
        + 1000.0 * census.letters as f64;
    (steps <= LIMITS.costume_steps as f64).then_some(steps as u64)
}

/// The work of trying every rule of a style sheet on one element. Each part of a selector may try each ancestor.
fn styling_steps(sheet: &str, depth: u32) -> f64 {
    let selectors =
        sheet.split('}').filter_map(|rule| rule.split_once('{')).flat_map(|(selectors, _)| selectors.split(','));
    let tries = selectors.map(|selector| {
        let ancestors = selector.split_whitespace().skip(1).take(depth as usize);
        ancestors.zip(0..).map(|(_, taken)| (f64::from(depth - taken) / f64::from(taken + 1)).max(1.0)).product::<f64>()
    });
    4.0 * tries.sum::<f64>() + sheet.len() as f64 / 16.0
}

/// The size of a document in which every reference is replaced by what it refers to.
#[derive(Default)]
struct Census<'a, 'input> {
    ids: HashMap<&'a str, Vec<Node<'a, 'input>>>,
    nodes: u64,
    bytes: u64,
    inherited_bytes: u64,
    /// Those that are drawn as text.
    letters: u64,
    depth: u32,
}

impl Census<'_, '_> {
    /// `None` as soon as it is past the limits, which a cycle always is.
    fn count(&mut self, node: Node, depth: u32) -> Option<()> {
        self.nodes += 1;
        self.depth = self.depth.max(depth);
        self.bytes += node.attributes().map(|attribute| attribute.value().len() as u64).sum::<u64>();
        // Each shape reads what it inherits anew.
        let inherited = node.ancestors().skip(1).flat_map(|ancestor| ancestor.attributes());
        self.inherited_bytes += inherited.map(|attribute| 1 + attribute.value().len() as u64).sum::<u64>();
        if node.is_text() && node.ancestors().any(|ancestor| ancestor.tag_name().name() == "text") {
            self.letters += node.text().map_or(0, str::len) as u64;
        }
        if node.tag_name().name() == "marker" || self.inherited_bytes > LIMITS.costume_steps {
            return None;
        }
        if self.nodes > 2 * u64::from(LIMITS.svg_nodes) || self.bytes > LIMITS.svg_bytes || depth > LIMITS.svg_depth {
            return None;
        }
        for attribute in node.attributes() {
            let value = attribute.value();
            let href = value.trim().strip_prefix('#').filter(|_| attribute.name() == "href");
            let urls = value.split("url(").skip(1).filter_map(|url| url.split(['#', ')']).nth(1));
            for id in href.into_iter().chain(urls.map(|id| id.trim_end_matches(['"', '\'', ' ']))) {
                // Of several elements with one id, the parser uses the first for some purposes and the last for others.
                let mut ends: Vec<_> =
                    self.ids.get(id).into_iter().flat_map(|all| [all[0], all[all.len() - 1]]).collect();
                ends.dedup();
                ends.into_iter().try_for_each(|target| self.count(target, depth + 1))?;
            }
        }
        node.children().try_for_each(|child| self.count(child, depth + 1))
    }
}
