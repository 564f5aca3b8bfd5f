//! What a test's criterion and hooks read of its run.

use std::collections::{BTreeSet, HashSet};

use greenflag_vm::{Read, SpriteProperty};

use super::game::Game;
use super::node::{Node, Operand, Selector, Source};
use super::{Hook, MainTest, Spec};

/// Tests can share one huge criterion. Once this many nodes have been looked at, further tests count as reading all.
const MOST_VISITS: usize = 1_000_000;
/// The same for the names that are kept.
const MOST_NAME_BYTES: usize = 4 << 20;

/// The key of the parameters under which plugins' metrics are.
pub(crate) const METRICS: &str = "metrics";

/// Finds what one test after another reads.
#[derive(Default)]
pub(super) struct ReadFinder {
    visits: usize,
    name_bytes: usize,
    /// Whether the last test has read one.
    pub(super) has_read_a_metric: bool,
}

impl ReadFinder {
    pub(super) fn find(&mut self, criterion: &Operand, hooks: &[Hook]) -> BTreeSet<Read> {
        let mut reads = BTreeSet::new();
        self.has_read_a_metric = false;
        let reads_blocks = self.add(vec![criterion], &mut reads);
        // A criterion that looks at nothing asks only that the project comes to an end, as Bast3St sees a run.
        if reads.is_empty() && !reads_blocks {
            reads.extend([Source::Output, Source::Variables, Source::Lists].into_iter().flat_map(all_of));
        }
        self.add(hooks.iter().flat_map(|hook| [&hook.criterion, &hook.action]).collect(), &mut reads);
        reads
    }

    /// Returns whether the nodes look at the project itself.
    fn add(&mut self, mut pending: Vec<&Operand>, reads: &mut BTreeSet<Read>) -> bool {
        let (mut seen, mut reads_blocks) = (HashSet::new(), false);
        while let Some(node) = pending.pop() {
            if self.visits > MOST_VISITS || self.name_bytes > MOST_NAME_BYTES {
                reads.extend([Source::Snapshots, Source::Questions, Source::Randoms].into_iter().flat_map(all_of));
                break;
            }
            if !seen.insert(std::ptr::from_ref::<Node>(node)) {
                continue;
            }
            let before = pending.len();
            if let Some(selector) = Selector::of(node) {
                self.name_bytes += selector.key(0).map_or(0, |name| name.len());
                reads.extend(read_by(&selector));
                reads_blocks |=
                    selector.source == Source::Param && matches!(selector.key(0).as_deref(), Some("doc" | METRICS));
                self.has_read_a_metric |= is_of_metrics(&selector);
                pending.extend(selector.keys);
            } else {
                reads.extend(match **node {
                    Node::ErrorSaid { .. } => vec![Read::LastSaid],
                    Node::NoErrorSaid { .. } => vec![Read::NoErrorSaid],
                    // A selector with very many keys is not taken apart.
                    _ => node.selection().map_or_else(Vec::new, |(source, _)| all_of(source)),
                });
                pending.extend(node.operands());
            }
            self.visits += 1 + pending.len() - before;
        }
        reads_blocks
    }
}

fn is_of_metrics(selector: &Selector<'_>) -> bool {
    selector.source == Source::Param && selector.key(0).as_deref() == Some(METRICS)
}

/// See [`Spec::metrics`].
pub(super) fn metrics(spec: &Spec) -> Option<BTreeSet<String>> {
    let games = spec.tests().flat_map(MainTest::attempts).filter_map(|test| test.game.as_deref());
    let nodes = spec.nodes().chain(Operand::reachable(games.flat_map(Game::conditions)));

    let mut selectors = nodes.filter_map(|node| Selector::of(node)).filter(is_of_metrics).peekable();
    selectors.peek()?;
    Some(selectors.filter_map(|selector| Some(selector.key(1)?.to_string())).collect())
}

fn read_by(selector: &Selector<'_>) -> Vec<Read> {
    let name = selector.key(0).as_deref().map(str::to_owned);
    let is_last = selector.snapshot.is_none() && name.as_deref() == Some("-1");
    match selector.source {
        Source::Said if is_last => vec![Read::LastSaid],
        Source::Output if is_last => vec![Read::LastOutput],
        Source::Reply if selector.snapshot.is_none() => vec![Read::LastSaid, Read::Silence],
        Source::Pen if name.as_deref() == Some("count") => vec![Read::PenCount],
        Source::Pen if name.as_deref() == Some("length") => vec![Read::PenLength],
        Source::Variables => vec![Read::Variable(name)],
        Source::Lists => vec![Read::List(name)],
        Source::Sprites => match selector.key(1).as_deref().and_then(property) {
            Some(property) => vec![Read::Sprite { name, property: Some(property) }],
            None => vec![Read::Sprite { name, property: None }, Read::Variable(None), Read::List(None)],
        },
        source => all_of(source),
    }
}

fn all_of(source: Source) -> Vec<Read> {
    match source {
        Source::Input | Source::Flags | Source::Param => Vec::new(),
        Source::Output => vec![Read::AllOutput],
        Source::Said => vec![Read::AllSaid],
        Source::Reply => vec![Read::AllSaid, Read::Silence],
        Source::Questions => vec![Read::Questions],
        Source::Randoms => vec![Read::Randoms],
        Source::Variables => vec![Read::Variable(None)],
        Source::Lists => vec![Read::List(None)],
        Source::Sprites => vec![Read::Sprite { name: None, property: None }, Read::Variable(None), Read::List(None)],
        Source::Pen => vec![Read::PenLines],
        Source::Snapshots => Source::IN_SNAPSHOT.into_iter().flat_map(all_of).collect(),
    }
}

fn property(key: &str) -> Option<SpriteProperty> {
    Some(match key {
        "x" => SpriteProperty::X,
        "y" => SpriteProperty::Y,
        "direction" => SpriteProperty::Direction,
        "size" => SpriteProperty::Size,
        "visible" => SpriteProperty::Visible,
        "costume" | "costume_number" => SpriteProperty::Costume,
        "layer" => SpriteProperty::Layer,
        "bubble" => SpriteProperty::Bubble,
        "clones" => SpriteProperty::Clones,
        _ => return None,
    })
}
