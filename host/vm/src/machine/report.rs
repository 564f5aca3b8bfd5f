//! What a run leaves behind, copied out of its values.

use std::collections::HashSet;

use greenflag_project::{BlockId, Scalar};

use super::calls::callers;
use super::threads::Resume;
use super::{InstanceId, Machine, STAGE};
use crate::budget::ALLOCATION_BYTES;
use crate::bytecode::{Loop, Pc};
use crate::program::Datum;
use crate::value::Value;
use crate::{Cut, End, Missing, Outcome, PenLine, Saying, Setup, State, TargetState};

/// What has happened so far.
#[derive(Default)]
pub(crate) struct Record {
    pub(super) frames: u64,
    pub(crate) sayings: Vec<Saying>,
    pub(crate) questions: Vec<String>,
    pub(crate) randoms: Vec<f64>,
    pub(super) missing: Vec<Missing>,
    /// The frames that snapshots are wanted of, ascending, and those taken so far.
    snapshot_frames: Vec<u64>,
    snapshots: Vec<State>,
}

impl Record {
    pub(super) fn new(setup: &Setup) -> Self {
        let mut snapshot_frames = setup.snapshots.clone();
        snapshot_frames.sort_unstable();
        Self { snapshot_frames, ..Self::default() }
    }

    pub(super) fn start_again(&mut self) {
        let (missing, snapshot_frames) = (std::mem::take(&mut self.missing), std::mem::take(&mut self.snapshot_frames));
        *self = Self { missing, snapshot_frames, ..Self::default() };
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
        let (state, bytes) = self.state();
        self.budget.hold(bytes as usize)?;
        self.record.snapshots.push(state);
        self.budget.charge(bytes as usize)
    }

    pub(super) fn into_outcome(mut self, mut end: Result<End, Cut>) -> Outcome {
        while end.is_ok() && self.record.snapshots.len() < self.record.snapshot_frames.len() {
            end = self.take_snapshot().and(end);
        }
        let (state, bytes) = self.state();
        if bytes > self.budget.limits().memory_bytes && end.is_ok() {
            end = Err(Cut::Memory);
        }
        let end = end.unwrap_or_else(|cut| End::CutShort { cut, block: self.culprit(cut) });
        let picture = self.setup.picture.then(|| self.picture());
        let snapshots = self.snapshots_in_the_order_asked(&state);
        let record = self.record;
        Outcome {
            end,
            frames: record.frames,
            steps: self.budget.steps(),
            sayings: record.sayings,
            questions: record.questions,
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
            State { targets, clones, pen_lines: Vec::new(), sayings: last.sayings }
        };
        let taken = self.record.snapshots.drain(..).chain(std::iter::repeat_with(outline));
        let mut states: Vec<_> = order.into_iter().zip(taken).collect();
        states.sort_by_key(|(index, _)| *index);
        states.into_iter().map(|(_, state)| state).collect()
    }

    /// The state and its size. Past the memory limit, values are left out.
    fn state(&mut self) -> (State, u64) {
        let pen_lines = self.stage.pen_lines();
        let bytes = pen_lines.len() * size_of::<PenLine>() + self.instances.layers.len() * size_of::<TargetState>();
        let mut copier = Copier { bytes: bytes as u64, limit: self.budget.limits().memory_bytes };
        let mut targets: Vec<_> =
            (0..self.program.sprites.len()).map(|sprite| self.with_data(sprite, &mut copier)).collect();
        // No block can reach what the setup had to create, so it is as the setup left it.
        let stage = &mut targets[STAGE];
        let missing: HashSet<_> = self.record.missing.iter().collect();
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
        (State { targets, clones, pen_lines, sayings: self.record.sayings.len() }, copier.bytes)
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
            .map(|(position, datum)| {
                let items = self.own_list(original, position).iter().map_while(|item| copier.copy(item));
                (datum.name.clone(), items.collect())
            })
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
            costume: Value::from(sprite.costume_names[look.costume]).to_text(),
            costume_number: look.costume + 1,
            layer: self.instances.back_to_front().position(|other| other == id).unwrap_or(0),
            bubble: instance.bubble.shown().map_or_else(String::new, |(_, text)| text.to_owned()),
        }
    }

    fn picture(&mut self) -> Vec<u8> {
        let instances = self.instances.back_to_front().map(|instance| &self.instances[instance]);
        let targets: Vec<_> = instances.map(|instance| (instance.look, instance.bubble.shown())).collect();
        self.stage.picture(&targets)
    }

    /// The block to show to someone whose run was cut short.
    fn culprit(&self, cut: Cut) -> Option<BlockId> {
        let block_at = |pc: Pc| self.program.code.places[pc as usize].block;
        let is_in_turn = self.thread != super::Handle::default();
        match cut {
            Cut::NeedsAnswer if !is_in_turn => self.world.asking_at().map(block_at),
            Cut::NeedsAnswer | Cut::ForbiddenRandom | Cut::Memory => is_in_turn.then(|| block_at(self.stopped_at)),
            Cut::Steps | Cut::Frames | Cut::Interrupted => {
                // A thread that only waits for others is not the one at fault.
                let running = is_in_turn.then_some((self.stopped_at, &*self.stack));
                let others = self.threads.alive().map(|thread| (thread.stopped_at, self.calls_of(thread)));
                let places: Vec<_> = running.into_iter().chain(others).collect();
                let likeliest = |(pc, stack): &(Pc, &[Value])| {
                    self.loops_around(*pc, stack).min_by_key(|it| std::cmp::Reverse(it.kind))
                };
                let endless = places.iter().filter_map(likeliest).min_by_key(|it| std::cmp::Reverse(it.kind));
                let call = || places.iter().find_map(|(_, stack)| callers(&self.program.code, stack).next());
                let waiting = || places.last().map(|(pc, _)| *pc);
                endless.map(|it| it.block).or_else(|| call().map(|site| site.pc).or_else(waiting).map(block_at))
            }
        }
    }

    /// A waiting thread's stack without the window on top.
    pub(super) fn calls_of<'t>(&self, thread: &'t super::threads::Thread) -> &'t [Value] {
        let pc = match thread.resume {
            Resume::Start(_) => return &[],
            Resume::At(pc) => pc,
            Resume::Wake(_) => thread.stopped_at,
        };
        &thread.stack[..thread.stack.len().saturating_sub(self.window_at(pc).len())]
    }

    /// Innermost first, through the nearest few calls.
    pub(super) fn loops_around(&self, pc: Pc, stack: &[Value]) -> impl Iterator<Item = Loop> {
        const NEAREST_CALLS: usize = 32;
        let code = &self.program.code;
        let places = std::iter::once(pc).chain(callers(code, stack).take(NEAREST_CALLS).map(|site| site.pc));
        let find = |number: Option<u32>| number.map(|number| code.loops[number as usize]);
        places.flat_map(move |pc| {
            std::iter::successors(find(code.places[pc as usize].in_loop), move |inner| find(inner.outer))
        })
    }
}
