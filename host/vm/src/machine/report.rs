//! What a run leaves behind, copied out of its values.

use std::collections::{BTreeMap, BTreeSet};

use greenflag_project::{BlockId, Scalar};

use super::instructions::STAGE_STEPS;
use super::{InstanceId, Machine, STAGE};
use crate::budget::ALLOCATION_BYTES;
use crate::program::Datum;
use crate::value::Value;
use crate::{Cut, End, Missing, Outcome, Painting, PenLine, Saying, Setup, State, TargetState};

/// What is copied of a run that ran out of memory. No spec looks at it.
const GLIMPSE_BYTES: u64 = 1 << 20;

/// What has happened so far.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) frames: u64,
    pub(crate) sayings: Vec<Saying>,
    /// Where in `sayings` the last `say` is that was not empty.
    pub(crate) last_said: Option<usize>,
    /// See [`State::is_silent`].
    pub(crate) is_silent: bool,
    pub(crate) questions: Vec<String>,
    pub(crate) extra_question: Option<BlockId>,
    pub(crate) randoms: Vec<f64>,
    pub(crate) missing: Vec<Missing>,
    /// The frames that snapshots are wanted of, ascending, and those taken so far.
    snapshot_frames: Vec<u64>,
    snapshots: Vec<State>,
}

impl Record {
    pub(super) fn new(setup: &Setup) -> Self {
        let mut snapshot_frames = setup.snapshots.clone();
        snapshot_frames.sort_unstable();
        Self { snapshot_frames, is_silent: true, ..Self::default() }
    }

    pub(super) fn start_again(&mut self) {
        let (missing, snapshot_frames) = (std::mem::take(&mut self.missing), std::mem::take(&mut self.snapshot_frames));
        *self = Self { missing, snapshot_frames, is_silent: true, ..Self::default() };
    }

    pub(super) fn last_said(&self) -> Option<&str> {
        self.last_said.map(|place| &*self.sayings[place].text)
    }

    pub(super) fn has_snapshots_to_come(&self) -> bool {
        self.snapshot_frames.last().is_some_and(|last| *last > self.frames)
    }
}

/// Copies values until they add up to a limit. Items may share one long text, so copies can outgrow the run.
struct Copier {
    bytes: u64,
    limit: u64,
}

impl Copier {
    fn copy(&mut self, value: &Value) -> Option<Scalar> {
        let copy = (self.bytes <= self.limit).then(|| value.to_scalar())?;
        self.bytes += size_of::<Scalar>() as u64;
        if let Scalar::Text(text) = &copy {
            self.count(text);
        }
        (self.bytes <= self.limit).then_some(copy)
    }

    fn copy_all(&mut self, values: &[Value]) -> Vec<Scalar> {
        let mut copies = Vec::with_capacity(if self.bytes <= self.limit { values.len() } else { 0 });
        copies.extend(values.iter().map_while(|value| self.copy(value)));
        copies
    }

    fn count(&mut self, text: &str) {
        self.bytes += (ALLOCATION_BYTES + text.len()) as u64;
    }
}

impl Machine<'_> {
    pub(super) fn take_snapshots(&mut self) -> Result<(), Cut> {
        while self.record.snapshot_frames.get(self.record.snapshots.len()) == Some(&self.record.frames) {
            self.take_snapshot()?;
        }
        Ok(())
    }

    fn take_snapshot(&mut self) -> Result<(), Cut> {
        let (state, bytes) = self.state(self.budget.limits().memory_bytes);
        self.budget.hold(bytes as usize)?;
        self.record.snapshots.push(state);
        self.budget.charge(bytes as usize)
    }

    pub(super) fn into_outcome(mut self, mut end: Result<End, Cut>) -> Outcome {
        while end.is_ok() && self.record.snapshots.len() < self.record.snapshot_frames.len() {
            end = self.take_snapshot().and(end);
        }
        let limit = self.budget.limits().memory_bytes;
        let (state, bytes) = self.state(if end == Err(Cut::Memory) { limit.min(GLIMPSE_BYTES) } else { limit });
        let replaced = self.replaced_costumes_that_matter();
        let is_refused = |&(sprite, costume): &(usize, usize)| self.program.costumes.is_refused(sprite, costume);
        if replaced.iter().any(is_refused) {
            end = Err(Cut::Costume);
        } else {
            let pictures: Vec<_> = replaced.into_iter().map(|costume| self.missing_picture(costume)).collect();
            self.record.missing.extend(pictures);
        }
        let picture = match self.setup.painting {
            Painting::Nothing | Painting::Live => None,
            Painting::End => Some(self.picture(usize::MAX)),
            Painting::EndWithoutSprites => Some(self.picture(1)),
        };
        if bytes > limit && end.is_ok() {
            end = Err(Cut::Memory);
        }
        let end = end.unwrap_or_else(|cut| End::CutShort { cut, block: self.culprit(cut) });
        let snapshots = self.snapshots_in_the_order_asked(&state);
        let record = self.record;
        Outcome {
            end,
            frames: record.frames,
            steps: self.budget.steps(),
            decoding_steps: (self.stage.decoding_steps() * STAGE_STEPS as u64).min(self.budget.steps()),
            sayings: record.sayings,
            questions: record.questions,
            extra_question: record.extra_question,
            randoms: record.randoms,
            state,
            snapshots,
            missing: record.missing,
            evidence: self.witness.map(|witness| witness.evidence),
            picture,
        }
    }

    /// Those that a run was cut short of get the final state, without lists and pen lines.
    fn snapshots_in_the_order_asked(&mut self, last: &State) -> Vec<State> {
        let mut order: Vec<_> = (0..self.setup.snapshots.len()).collect();
        order.sort_by_key(|index| self.setup.snapshots[*index]);
        let outline = || {
            let outline = |target: &TargetState| TargetState {
                name: target.name.clone(),
                costume: target.costume.clone(),
                bubble: target.bubble.clone(),
                variables: Vec::new(),
                lists: Vec::new(),
                ..*target
            };
            let (targets, clones) = (last.targets.iter().map(outline).collect(), last.clones.clone());
            State { targets, clones, pen_lines: Vec::new(), shared_names: BTreeMap::new(), ..*last }
        };
        let taken = self.record.snapshots.drain(..).chain(std::iter::repeat_with(outline));
        let mut states: Vec<_> = order.into_iter().zip(taken).collect();
        states.sort_by_key(|(index, _)| *index);
        states.into_iter().map(|(_, state)| state).collect()
    }

    /// The state and its size. Past the limit, values are left out.
    fn state(&mut self, limit: u64) -> (State, u64) {
        let pen_lines = self.stage.pen_lines();
        let bytes = pen_lines.len() * size_of::<PenLine>() + self.instances.layers.len() * size_of::<TargetState>();
        let mut copier = Copier { bytes: bytes as u64, limit };
        let mut targets: Vec<_> =
            (0..self.program.sprites.len()).map(|sprite| self.with_data(sprite, &mut copier)).collect();
        // No block can reach what the setup had to create, so it is as the setup left it.
        let stage = &mut targets[STAGE];
        let missing: BTreeSet<_> = self.record.missing.iter().collect();
        let is_missing = |name| missing.contains(&name);
        let variables = self.setup.variables.iter().filter(|(name, _)| is_missing(Missing::Variable(name.clone())));
        stage.variables.extend(variables.cloned());
        stage
            .lists
            .extend(self.setup.lists.iter().filter(|(name, _)| is_missing(Missing::List(name.clone()))).cloned());
        let clones: Vec<_> = self.instances.clones.iter().map(|clone| self.without_data(*clone)).collect();
        for target in targets.iter().chain(&clones) {
            let data = target.variables.iter().map(|(name, _)| name).chain(target.lists.iter().map(|(name, _)| name));
            data.chain([&target.name, &target.costume, &target.bubble]).for_each(|text| copier.count(text));
        }
        let (sayings, is_silent) = (self.record.sayings.len(), self.record.is_silent);
        (State { targets, clones, pen_lines, sayings, is_silent, shared_names: self.shared_names() }, copier.bytes)
    }

    fn with_data(&self, original: InstanceId, copier: &mut Copier) -> TargetState {
        fn exists<T>(machine: &Machine<'_>, original: InstanceId, datum: &Datum<T>) -> bool {
            datum.created.is_none_or(|local| machine.local(original, local).to_boolean())
        }
        let sprite = self.sprite_of(original);
        let variables = (sprite.variables.iter().filter(|datum| exists(self, original, datum)))
            .filter_map(|datum| Some((datum.name.clone(), copier.copy(self.local(original, datum.place))?)))
            .collect();
        let lists = (sprite.lists.iter().enumerate().filter(|(_, datum)| exists(self, original, datum)))
            .map(|(position, datum)| (datum.name.clone(), copier.copy_all(self.own_list(original, position))))
            .collect();
        TargetState { variables, lists, ..self.without_data(original) }
    }

    fn without_data(&self, id: InstanceId) -> TargetState {
        let (instance, sprite) = (&self.instances[id], self.sprite_of(id));
        let look = &instance.look;
        TargetState {
            name: sprite.name.clone(),
            variables: Vec::new(),
            lists: Vec::new(),
            x: look.x,
            y: look.y,
            direction: look.direction,
            size: look.size,
            visible: look.visible,
            costume: self.texts.literal(sprite.costume_names[look.costume]).to_text(),
            costume_number: look.costume + 1,
            layer: self.instances.back_to_front().position(|other| other == id).unwrap_or(0),
            bubble: instance.bubble.shown().map_or_else(String::new, |(_, text)| text.to_owned()),
        }
    }

    /// Of that many layers, from the backdrop up.
    fn picture(&mut self, layers: usize) -> Vec<u8> {
        let instances = self.instances.back_to_front().map(|instance| &self.instances[instance]);
        let shown = instances.take(layers);
        let targets: Vec<_> = shown.map(|instance| (instance.look, instance.bubble.shown())).collect();
        self.stage.picture(&targets)
    }
}
