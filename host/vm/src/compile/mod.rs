//! Project to bytecode.

mod conditions;
mod data;
mod emitter;
mod joins;
mod primitives;
mod procedures;
mod reporters;
mod statements;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use greenflag_project::{Block, Messages, Opcode, Project, Script, Target, utf16};
use greenflag_stage::CostumeStore;

use crate::Engine;
use crate::blocks;
use crate::bytecode::{Instruction, Probe, Slot, SlotKind, Wake};
use crate::native::NativeCode;
use crate::program::{ByName, Program, Sprite, Trigger, TriggerId};
use crate::value::Constant;
use data::DataLayout;
use emitter::Emitter;
use procedures::Procedures;

pub(crate) fn compile(project: &Project, instrumented: bool) -> Program {
    let mut out = Emitter::default();
    out.code.progress = out.slot(SlotKind::Variable, Constant::ZERO);
    let has_reacted = out.slot(SlotKind::Variable, Constant::boolean(false));
    let data = DataLayout::declare(project, &mut out);
    let mut compiler = Compiler {
        out,
        data,
        messages: Messages::new(&project.stage().messages),
        procedures: Procedures::default(),
        triggers: BTreeMap::new(),
        scope: Scope::default(),
        has_reacted,
        instrumented,
    };
    let scripts: Vec<_> =
        project.targets().iter().enumerate().map(|(index, target)| compiler.target(index, target)).collect();

    let mut messages = ByName::new();
    for message in &project.stage().messages {
        let trigger = compiler.trigger(Trigger::Message(message.name.to_uppercase()));
        messages.entry(utf16(&message.name.to_lowercase()).collect()).or_insert(trigger);
    }
    let sprites = (project.targets().iter().zip(scripts).enumerate())
        .map(|(index, (target, scripts))| compiler.sprite(index, target, scripts))
        .collect();
    let (code, mut start) = compiler.out.finish();
    start.tempo = project.stage().tempo;
    Program {
        native: NativeCode::new(code.routines.len()),
        code,
        start,
        sprites,
        sprites_by_name: first_by_name(project.targets().iter().map(|target| target.name.as_str()).enumerate().skip(1)),
        triggers: compiler.triggers,
        messages,
        costumes: CostumeStore::new(project).into(),
        observed_blocks: instrumented.then(|| project.block_ids()),
        engine: Engine::default(),
        analysis: OnceLock::new(),
        data_by_name: OnceLock::new(),
    }
}

fn first_by_name<'a>(names: impl Iterator<Item = (usize, &'a str)>) -> ByName<usize> {
    let mut map = ByName::new();
    for (index, name) in names {
        map.entry(utf16(name).collect()).or_insert(index);
    }
    map
}

struct Compiler<'p> {
    out: Emitter<'p>,
    data: DataLayout<'p>,
    messages: Messages<'p>,
    /// Those of the target being compiled.
    procedures: Procedures<'p>,
    triggers: BTreeMap<Trigger, TriggerId>,
    scope: Scope<'p>,
    /// Whether a branch has run in this round of a polling loop.
    has_reacted: Slot,
    instrumented: bool,
}

/// Where in a routine the compiler is.
#[derive(Default)]
struct Scope<'p> {
    routine: u32,
    /// `None` in a script.
    parameters: Option<BTreeMap<&'p str, Slot>>,

    /// How many C-blocks are open.
    depth: u32,
    /// Whether there are only `if`s between here and a loop that holds nothing else.
    is_polling: bool,
    /// Whether this is inside a condition that is known to have no side effect.
    may_be_skipped: bool,
}

impl<'p> Compiler<'p> {
    /// Returns the target's scripts.
    fn target(&mut self, index: usize, target: &'p Target) -> Vec<(TriggerId, u32)> {
        self.data.enter(index);
        self.out.sprite = index;
        self.procedures = Procedures::declare(target, &mut self.out);
        for (routine, script) in self.procedures.bodies() {
            self.procedure(routine, script);
        }
        let mut scripts: Vec<_> = target.scripts.iter().filter_map(|script| self.script(script)).collect();
        scripts.sort_by_key(|(trigger, _)| *trigger);
        scripts
    }

    fn script(&mut self, script: &'p Script) -> Option<(TriggerId, u32)> {
        let (hat, body) = script.blocks.split_first().filter(|_| script.top_level)?;
        let trigger = self.trigger(trigger_of(hat)?);
        let routine = self.out.declare_routine(0, body, false);
        self.scope = Scope { routine, ..Scope::default() };
        self.out.begin_routine(routine, hat.id);
        let charge = self.out.begin_charge();
        if hat.opcode().and_then(blocks::find).is_some() {
            let now = self.primitive(hat, None, Wake::InCaller);
            let before = self.data.hidden_local(&mut self.out);
            self.out.emit(Instruction::Edge { now, before });
        }
        self.observe(Probe::Ran);
        let end = self.out.label();
        self.statements(body, Wake::At(end));
        self.out.place(end);
        self.out.emit(Instruction::Finish);
        self.out.end_charge(charge);
        self.out.end_routine(routine);
        Some((trigger, routine))
    }

    fn trigger(&mut self, trigger: Trigger) -> TriggerId {
        let id = TriggerId { number: self.triggers.len() as u32, restarts: trigger.restarts() };
        *self.triggers.entry(trigger).or_insert(id)
    }

    fn observe(&mut self, probe: Probe) {
        if self.instrumented {
            self.out.observe(probe);
        }
    }

    fn sprite(&mut self, index: usize, target: &Target, scripts: Vec<(TriggerId, u32)>) -> Sprite {
        let data = self.data.take(index);
        let costume_names = || target.costumes.iter().map(|costume| costume.name.as_str());
        Sprite {
            name: target.name.clone(),
            placement: target.placement,
            costume: target.costume,
            volume: target.volume,
            costume_names: costume_names().map(|name| self.out.start.pool.text(name)).collect(),
            costumes_by_name: first_by_name(costume_names().enumerate()),
            sound_lengths: target.sounds.iter().map(|sound| 1000.0 * sound.samples / sound.rate).collect(),
            sounds_by_name: first_by_name(target.sounds.iter().map(|sound| sound.name.as_str()).enumerate()),
            variables_by_name: first_by_name(data.variables.iter().map(|datum| (datum.place, datum.name.as_str()))),
            locals: data.locals,
            variables: data.variables,
            lists: data.lists,
            scripts,
        }
    }
}

fn trigger_of(hat: &Block) -> Option<Trigger> {
    let choice = |field| hat.field(field).map(|field| field.value.to_uppercase());
    Some(match hat.opcode()? {
        Opcode::WhenFlagClicked => Trigger::Flag,
        Opcode::WhenSpriteClicked => Trigger::SpriteClick,
        Opcode::WhenStageClicked => Trigger::StageClick,
        Opcode::WhenCloned => Trigger::Clone,
        Opcode::WhenTouching => Trigger::Touching,
        Opcode::WhenGreaterThan => Trigger::GreaterThan,
        Opcode::WhenKeyPressed => Trigger::Key(choice("KEY_OPTION")?),
        Opcode::WhenBackdropSwitches => Trigger::Backdrop(choice("BACKDROP")?),
        Opcode::WhenReceived => Trigger::Message(choice("BROADCAST_OPTION")?),
        _ => return None,
    })
}
