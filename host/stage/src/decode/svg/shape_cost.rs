//! The cost of turning an SVG's XML into shapes. References let a small file stand for a huge one.
//!
//! usvg copies some things at each use and shares others, but walks through all of them at each use. So the document
//! is counted as if every reference were replaced by what it refers to, and a cycle is past the limits.

use std::collections::HashMap;

use resvg::usvg::roxmltree::{Document, Node};
use simplecss::Declaration;
use svgtypes::{FilterValue, FilterValueListParser, FuncIRI, IRI, Paint};

use super::inherited::Inherited;
use super::style::{self, Cascade};
use super::{LIMITS, Meter, STROKE_REACH, curves};

const PAINT_SERVERS: [&str; 3] = ["linearGradient", "radialGradient", "pattern"];
const EFFECTS: [&str; 3] = ["clipPath", "mask", "filter"];
const SHAPES: [&str; 8] = ["circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "use"];
const SPANS: [&str; 5] = ["a", "text", "textPath", "tref", "tspan"];
/// Each letter may be laid out on its own, with lines under, over and through it, and each stage copies their paints.
const PAINTS_PER_LETTER: f64 = 12.0;

/// Enters that cost.
pub(super) fn plan(document: &Document, meter: &mut Meter) -> Option<()> {
    let sheets = style::sheets(document);
    let index = Index::new(document, &Cascade::new(&sheets, meter)?, meter)?;
    let mut cost = ShapeCost { index: &index, meter, definitions: 0.0 };
    cost.count(document.root_element(), &Inherited::NONE, Visit { depth: 1, times: 1.0 }).map(drop)
}

/// What is known of each element wherever it is used.
struct Index<'a, 'input> {
    /// By the node's number.
    entries: Vec<Entry<'a>>,
    /// Of several elements with one id, usvg may take any.
    ids: HashMap<&'a str, Vec<Node<'a, 'input>>>,
    paint_servers: Vec<Node<'a, 'input>>,
}

struct Entry<'a> {
    properties: Vec<Declaration<'a>>,
    /// The work of finding those.
    style_steps: f64,
    /// What its children inherit where it stands.
    inherited: Inherited<'a>,
}

impl<'a, 'input> Index<'a, 'input> {
    fn new(document: &'a Document<'input>, cascade: &Cascade<'a>, meter: &mut Meter) -> Option<Self> {
        let mut index = Self { entries: Vec::new(), ids: HashMap::new(), paint_servers: Vec::new() };
        for node in document.descendants() {
            let (tag, before) = (node.tag_name().name(), meter.steps());
            let properties = if node.is_element() { cascade.properties(node, meter)? } else { Vec::new() };
            let style_steps = (meter.steps() - before) as f64;
            meter.hold((2 * size_of::<Entry>() + properties.capacity() * size_of::<Declaration>()) as f64)?;
            meter.spend(reading_steps(&properties))?;
            let inherited = index.inherited_by(node).pass_to(tag, &properties)?;
            index.entries.push(Entry { properties, style_steps, inherited });

            for id in node.attributes().filter(|attribute| attribute.name() == "id") {
                index.ids.entry(id.value()).or_default().push(node);
            }
            index.paint_servers.extend(PAINT_SERVERS.contains(&tag).then_some(node));
        }
        Some(index)
    }

    fn entry(&self, node: Node) -> &Entry<'a> {
        &self.entries[node.id().get_usize()]
    }

    fn inherited_by(&self, node: Node) -> Inherited<'a> {
        node.parent().map_or(Inherited::NONE, |parent| self.entry(parent).inherited)
    }

    fn named(&self, id: &str) -> &[Node<'a, 'input>] {
        self.ids.get(id).map_or(&[], Vec::as_slice)
    }
}

fn reading_steps(properties: &[Declaration]) -> f64 {
    properties.iter().map(|property| 20 + property.value.len()).sum::<usize>() as f64
}

struct ShapeCost<'c, 'a, 'input> {
    index: &'c Index<'a, 'input>,
    meter: &'c mut Meter,
    /// The gradients, clips, filters and so on that usvg will have made. It compares each with all before it.
    definitions: f64,
}

#[derive(Clone, Copy)]
struct Visit {
    depth: u32,
    /// How many copies this one visit stands for.
    times: f64,
}

impl Visit {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

/// The text inside an element.
#[derive(Default)]
struct Lettering {
    letters: f64,
    spans: f64,
    list_bytes: f64,
    text_length: f64,
    is_stroked: bool,
    is_on_path: bool,
}

impl Lettering {
    fn add(&mut self, other: &Self) {
        self.letters += other.letters;
        self.spans += other.spans;
        self.list_bytes = self.list_bytes.max(other.list_bytes);
        self.text_length = self.text_length.max(other.text_length);
        self.is_stroked |= other.is_stroked;
        self.is_on_path |= other.is_on_path;
    }
}

impl<'a> ShapeCost<'_, 'a, '_> {
    fn add(&mut self, steps: f64, bytes: f64, visit: Visit) -> Option<()> {
        self.meter.plan(steps * visit.times)?;
        self.meter.hold(bytes * visit.times)
    }

    fn define(&mut self, definitions: f64, visit: Visit) -> Option<()> {
        self.definitions += definitions * visit.times;
        self.add(definitions * self.definitions / 8.0, definitions * 300.0, visit)
    }

    fn count(&mut self, node: Node, inherited: &Inherited<'a>, visit: Visit) -> Option<Lettering> {
        let tag = node.tag_name().name();
        // A marker that is still there has a prefix, and would be drawn at every corner of every path.
        if visit.depth > LIMITS.svg_depth || tag == "marker" {
            return None;
        }
        self.meter.spend(10.0)?;
        if !node.is_element() {
            let letters = node.text().filter(|_| node.is_text()).map_or(0, str::len) as f64;
            return Some(Lettering { letters, spans: 1.0, ..Lettering::default() });
        }
        let entry = self.index.entry(node);
        let inherited = inherited.pass_to(tag, &entry.properties)?;
        self.element(node, entry, &inherited, visit)?;

        let mut lettering = Lettering {
            list_bytes: inherited.list_bytes,
            text_length: inherited.text_length,
            is_stroked: inherited.is_stroked(),
            is_on_path: tag == "textPath",
            ..Lettering::default()
        };
        for child in node.children() {
            lettering.add(&self.count(child, &inherited, visit.deeper())?);
        }
        for link in entry.properties.iter().filter(|property| property.name == "href") {
            self.link(tag, link.value, &inherited, visit, &mut lettering)?;
        }
        self.effects(&inherited, visit)?;
        if SHAPES.contains(&tag) {
            self.add(inherited.list_bytes * 10.0, inherited.list_bytes * 8.0, visit)?;
            self.paints(&inherited, visit)?;
        } else if SPANS.contains(&tag) {
            self.add(inherited.bytes * lettering.spans, 0.0, visit)?;
            self.paints(&inherited, Visit { times: visit.times * PAINTS_PER_LETTER * lettering.letters, ..visit })?;
        }
        if tag == "text" {
            self.text(&lettering, visit)?;
        }
        Some(lettering)
    }

    /// Without what is inside it, or what it refers to.
    fn element(&mut self, node: Node, entry: &Entry, inherited: &Inherited, visit: Visit) -> Option<()> {
        let tag = node.tag_name().name();
        let reading_steps = reading_steps(&entry.properties);
        self.meter.spend(reading_steps)?;
        if tag == "stop" {
            return self.add(entry.style_steps + reading_steps, 100.0 + 5.0 * reading_steps, visit);
        }
        let (mut curves, mut bytes) = (0.0, 0.0);
        for &Declaration { name, value, .. } in &entry.properties {
            let bytes_per_byte = match name {
                "d" | "path" => {
                    curves += curves::in_path(value);
                    0.0
                }
                "r" | "rx" | "ry" if SHAPES.contains(&tag) => {
                    curves += curves::in_arc(inherited.length(value));
                    1.0
                }
                "style" => 0.0,
                "href" => 2.0,
                _ => 5.0,
            };
            bytes += 80.0 + bytes_per_byte * value.len() as f64;
        }
        self.add(
            400.0 + inherited.bytes + entry.style_steps + 2.0 * reading_steps + 20.0 * curves,
            600.0 + bytes + 50.0 * curves,
            visit,
        )?;

        match tag {
            "filter" | "linearGradient" | "radialGradient" => {
                (node.descendants().filter(Node::is_element).skip(1).count() <= LIMITS.svg_parts).then_some(())
            }
            // Each may get a clip of its own.
            "svg" | "symbol" | "image" | "feImage" => self.define(3.0, visit),
            "tref" => self.add(4.0 * self.index.entries.len() as f64, 0.0, visit),
            _ => Some(()),
        }
    }

    /// Follows an `href`.
    fn link(&mut self, tag: &str, href: &str, user: &Inherited<'a>, visit: Visit, text: &mut Lettering) -> Option<()> {
        let Ok(IRI(id)) = IRI::from_str(href) else { return Some(()) };
        let targets = self.index.named(id);
        self.meter.spend(targets.len() as f64)?;
        match tag {
            // These take the first, as if it stood inside them.
            "use" | "tref" => {
                if let Some(&target) = targets.iter().find(|target| target.attribute("id") == Some(id)) {
                    text.add(&self.count(target, user, visit.deeper())?);
                }
                Some(())
            }
            "feImage" | "textPath" | "filter" => self.follow(targets, None, user, visit),
            _ if PAINT_SERVERS.contains(&tag) => self.follow(targets, Some(PAINT_SERVERS), user, visit),
            _ => Some(()),
        }
    }

    fn effects(&mut self, user: &Inherited<'a>, visit: Visit) -> Option<()> {
        for value in user.effects().iter().filter(|value| !value.is_empty()) {
            self.meter.spend(value.len() as f64)?;
            if let Ok(FuncIRI(id)) = FuncIRI::from_str(value) {
                self.follow(self.index.named(id), Some(EFFECTS), user, visit)?;
                continue;
            }
            for filter in FilterValueListParser::from(*value).map_while(Result::ok) {
                match filter {
                    FilterValue::Url(id) => self.follow(self.index.named(id), Some(EFFECTS), user, visit)?,
                    _ => self.define(4.0, visit)?,
                }
            }
        }
        Some(())
    }

    fn paints(&mut self, user: &Inherited<'a>, visit: Visit) -> Option<()> {
        for value in user.paints() {
            self.meter.spend(value.len() as f64)?;
            let servers = match Paint::from_str(value) {
                Ok(Paint::FuncIRI(id, _)) => self.index.named(id),
                Ok(Paint::ContextFill | Paint::ContextStroke) => &self.index.paint_servers,
                _ => &[],
            };
            self.follow(servers, Some(PAINT_SERVERS), user, visit)?;
        }
        Some(())
    }

    /// Counts each of the targets where it stands, or only those with one of the `tags`.
    fn follow(&mut self, targets: &[Node], tags: Option<[&str; 3]>, user: &Inherited, visit: Visit) -> Option<()> {
        self.meter.spend(4.0 * targets.len() as f64)?;
        for &target in targets.iter().filter(|it| tags.is_none_or(|tags| tags.contains(&it.tag_name().name()))) {
            self.define(1.0, visit)?;
            self.count(target, &self.index.inherited_by(target).used_by(user), visit.deeper())?;
        }
        Some(())
    }

    fn text(&mut self, text: &Lettering, visit: Visit) -> Option<()> {
        let Lettering { letters, spans, list_bytes, text_length, .. } = *text;
        // A text is laid out whole for each of its spans.
        let steps = 3000.0 + 60.0 * spans + letters / 4.0 + 10.0 * list_bytes;
        self.add(letters * steps, letters * (5000.0 + 64.0 * list_bytes), visit)?;
        if !text.is_stroked {
            return Some(());
        }
        // usvg strokes letters while it parses, before their places can be looked at.
        if text.is_on_path || letters * text_length > STROKE_REACH {
            return None;
        }
        let points = letters * (1000.0 + 4.0 * text_length);
        self.meter.borrow(20.0 * points)?;
        self.add(20.0 * points, 0.0, visit)
    }
}
