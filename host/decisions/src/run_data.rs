//! A run's outcome, as the values that selectors read.

use std::collections::BTreeMap;

use greenflag_project::{Scalar, truncate_bytes};
use greenflag_vm::{DataName, Outcome, PenLine, Saying, SayingKind, State, TargetState};

use crate::value::MappingKind;
use crate::{Items, Key, Limits, NameKind, RunRecord, Source, Test, Value};

/// The sources that a report shows.
const REPORTED: [Source; 5] = [Source::Input, Source::Output, Source::Randoms, Source::Lists, Source::Variables];

/// Beside `said`, each moment holds under this key what the speech bubbles showed of it. No selector reads that.
pub(crate) const BUBBLES: &str = "bubbles";

/// Turns an outcome into a mapping from each [`Source`]'s name to its value, and the record that a report
/// keeps in about `room` bytes.
pub(crate) fn digest(test: &Test, outcome: Outcome, limits: &Limits, room: usize) -> (Value, RunRecord) {
    let text_bytes = limits.text_bytes.min(room);
    let short = |text: &str| truncate_bytes(text, text_bytes);
    let mut thoughts = String::new();
    for thought in outcome.sayings.iter().filter(|saying| saying.kind == SayingKind::Think && !saying.text.is_empty()) {
        if thoughts.len() >= text_bytes {
            break;
        }
        thoughts += &short(&thought.text);
        thoughts.push('\n');
    }
    let last_question = outcome.questions.last().map(|question| short(question));
    let (questions, randoms) = (outcome.questions.len(), outcome.randoms.len());

    let end = State { sayings: outcome.sayings.len(), ..outcome.state };
    let sayings = Sayings::new(outcome.sayings);
    let snapshots = outcome.snapshots.into_iter().map(|state| Value::record(moment(state, &sayings, limits)));
    let snapshots = Value::record(test.snapshot_names.iter().map(String::as_str).zip(snapshots));
    let whole_run = [
        (Source::Input.name(), Value::array(test.setup.answers.iter().map(String::as_str))),
        (Source::Questions.name(), Value::array(outcome.questions)),
        (Source::Randoms.name(), Value::array(outcome.randoms)),
        (Source::Snapshots.name(), snapshots),
    ];
    let data = Value::record(whole_run.into_iter().chain(moment(end, &sayings, limits)));

    let reported = REPORTED
        .iter()
        .filter_map(|source| Some((source.name(), data.get(source.name())?.abridged(room / REPORTED.len()))));
    let record = RunRecord {
        end: outcome.end,
        steps: outcome.steps,
        decoding_steps: outcome.decoding_steps,
        frames: outcome.frames,
        playthrough: None,
        missing: outcome.missing,
        extra_question: outcome.extra_question,
        last_said: sayings.said.last().and_then(Value::text).map(|text| short(&text)),
        thoughts,
        questions,
        last_question,
        randoms,
        data: Value::record(reported),
    };
    (data, record)
}

/// All that a run said or thought. Each snapshot sees the start of it, and there can be millions.
struct Sayings {
    output: Items,
    said: Items,
    bubbles: Items,
    /// Where each of `said` is in `output`.
    places: Vec<usize>,
}

impl Sayings {
    fn new(mut sayings: Vec<Saying>) -> Self {
        let places: Vec<_> = (0..sayings.len()).filter(|place| sayings[*place].counts_as_said()).collect();
        let shortened: Vec<_> = places.iter().map(|place| sayings[*place].shortened.take()).collect();
        let output = Items::from(sayings.into_iter().map(|saying| saying.text.into()).collect::<Vec<_>>());
        let said = Items::from(places.iter().map(|place| output[*place].clone()).collect::<Vec<_>>());
        let bubbles = if shortened.iter().all(Option::is_none) {
            said.clone()
        } else {
            let shown =
                shortened.into_iter().zip(&*said).map(|(short, whole)| short.map_or(whole.clone(), Value::from));
            shown.collect::<Vec<_>>().into()
        };
        Self { output, said, bubbles, places }
    }

    fn said_among_first(&self, count: usize) -> usize {
        self.places.partition_point(|place| *place < count)
    }
}

/// The sources that differ from one moment to the next.
fn moment(state: State, sayings: &Sayings, limits: &Limits) -> [(&'static str, Value); 8] {
    let mut clones = BTreeMap::<&str, usize>::new();
    for clone in &state.clones {
        *clones.entry(&clone.name).or_default() += 1;
    }
    // Later entries of a mapping win, so going backwards lets the stage and then the earlier sprite win a clash that
    // the run has not decided.
    let sprites: Vec<_> = (state.targets.into_iter().rev())
        .map(|target| {
            let clones = clones.get(target.name.as_str()).copied().unwrap_or(0);
            (target.name.clone(), sprite(target, clones))
        })
        .collect();
    let of_all_sprites = |source: Source, kind| {
        let entries = sprites.iter().filter_map(|(_, sprite)| match sprite.get(source.name()) {
            Some(Value::Mapping(own)) => Some(own.entries.clone()),
            _ => None,
        });
        let written = state.shared_names.iter().filter_map(|(name, target)| {
            let ((DataName::Variable(name), NameKind::Variable) | (DataName::List(name), NameKind::List)) =
                (name, kind)
            else {
                return None;
            };
            let (_, owner) = &sprites[sprites.len() - 1 - target];
            Some((Key::from(name.as_str()), owner.get(source.name())?.get(name)?.clone()))
        });
        (source.name(), Value::mapping(MappingKind::Names(kind), entries.flatten().chain(written)))
    };
    let said = sayings.said_among_first(state.sayings);
    let reply = sayings.said[..said].last().filter(|_| !state.is_silent);
    [
        of_all_sprites(Source::Variables, NameKind::Variable),
        of_all_sprites(Source::Lists, NameKind::List),
        (Source::Sprites.name(), Value::mapping(MappingKind::Names(NameKind::Sprite), sprites)),
        (Source::Output.name(), Value::Array(sayings.output.first_few(state.sayings))),
        (Source::Said.name(), Value::Array(sayings.said.first_few(said))),
        (BUBBLES, Value::Array(sayings.bubbles.first_few(said))),
        (Source::Reply.name(), reply.cloned().unwrap_or_else(|| "".into())),
        (Source::Pen.name(), pen(&state.pen_lines, limits)),
    ]
}

fn sprite(target: TargetState, clones: usize) -> Value {
    let variables = target.variables.into_iter().rev().map(|(name, value)| (name, value.into()));
    let lists = target.lists.into_iter().rev().map(|(name, items)| (name, Value::array::<Scalar>(items)));
    Value::record([
        ("x", target.x.into()),
        ("y", target.y.into()),
        ("direction", target.direction.into()),
        ("size", target.size.into()),
        ("visible", target.visible.into()),
        ("costume", target.costume.into()),
        ("costume_number", target.costume_number.into()),
        ("layer", target.layer.into()),
        ("bubble", target.bubble.into()),
        ("clones", clones.into()),
        (Source::Variables.name(), Value::mapping(MappingKind::Names(NameKind::Variable), variables)),
        (Source::Lists.name(), Value::mapping(MappingKind::Names(NameKind::List), lists)),
    ])
}

fn pen(lines: &[PenLine], limits: &Limits) -> Value {
    let length = |line: &PenLine| libm::hypot(line.to[0] - line.from[0], line.to[1] - line.from[1]);
    let described = lines.iter().take(limits.pen_lines).map(|line| {
        let [red, green, blue, _] = line.color.map(|channel| (channel * 255.0).round() as u8);
        Value::record([
            ("x1", line.from[0].into()),
            ("y1", line.from[1].into()),
            ("x2", line.to[0].into()),
            ("y2", line.to[1].into()),
            ("length", length(line).into()),
            ("size", line.size.into()),
            ("color", format!("#{red:02x}{green:02x}{blue:02x}").into()),
        ])
    });
    Value::record([
        ("count", lines.len().into()),
        ("length", lines.iter().map(length).sum::<f64>().into()),
        ("lines", Value::array(described)),
    ])
}
