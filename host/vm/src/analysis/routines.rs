//! Which instruction starts which routines, and whether those run in a sprite itself or in its clones.

use std::collections::HashMap;

use greenflag_project::Opcode;

use super::Graph;
use crate::Program;
use crate::bytecode::{Instruction, Pc, PrimitiveSite, Slot, SlotKind};
use crate::program::Trigger;
use crate::value::{Digits, Value};

/// Routines that start together form a *group*: a custom block alone, or all scripts under one kind of hat.
pub(crate) struct Routines {
    /// The routines of each group.
    members: Vec<Vec<u32>>,
    /// The groups are numbered by routine, then by trigger, then by the sprite that is cloned, and three follow.
    first_trigger: u32,
    first_clone: u32,
    /// By routine: whether it can run in its sprite itself, and in a clone.
    runs_in: Vec<[bool; 2]>,
    /// By sprite: whether it has a `pen down` block, without which its moves draw nothing.
    pub(super) has_pen: Vec<bool>,
    /// The scripts that the player starts, and those under hats that test a condition in every frame.
    pub(crate) started_by_player: Vec<u32>,
    pub(crate) started_by_condition: Vec<u32>,
    /// The scripts under a click's hat.
    pub(crate) started_by_click: Vec<u32>,
}

/// The groups for blocks that work out what they start.
#[derive(Clone, Copy)]
enum Unknown {
    Message,
    Backdrop,
    Clone,
}

impl Routines {
    pub(super) fn of(program: &Program) -> Self {
        let count = program.code.routines.len();
        let mut routines = Self {
            members: (0..count as u32).map(|routine| vec![routine]).collect(),
            first_trigger: count as u32,
            first_clone: (count + program.triggers.len()) as u32,
            runs_in: vec![[true; 2]; count],
            has_pen: vec![false; program.sprites.len()],
            started_by_player: Vec::new(),
            started_by_condition: Vec::new(),
            started_by_click: Vec::new(),
        };
        routines.members.resize(count + program.triggers.len() + program.sprites.len() + 3, Vec::new());
        let triggers: HashMap<_, _> = program.triggers.iter().map(|(trigger, id)| (id.number, trigger)).collect();
        let mut started_by_flag = Vec::new();
        for (index, sprite) in program.sprites.iter().enumerate() {
            for &(id, routine) in &sprite.scripts {
                let own = routines.first_trigger + id.number;
                let groups = match triggers[&id.number] {
                    Trigger::Message(_) => [own, routines.unknown(Unknown::Message)],
                    Trigger::Backdrop(_) => [own, routines.unknown(Unknown::Backdrop)],
                    Trigger::Clone => {
                        routines.runs_in[routine as usize] = [false, true];
                        [routines.first_clone + index as u32, routines.unknown(Unknown::Clone)]
                    }
                    Trigger::Flag => {
                        routines.runs_in[routine as usize] = [true, false];
                        started_by_flag.push(routine);
                        continue;
                    }
                    Trigger::Touching | Trigger::GreaterThan => {
                        routines.started_by_condition.push(routine);
                        continue;
                    }
                    trigger @ (Trigger::Key(_) | Trigger::SpriteClick | Trigger::StageClick) => {
                        routines.started_by_player.push(routine);
                        routines.started_by_click.extend((!matches!(trigger, Trigger::Key(_))).then_some(routine));
                        continue;
                    }
                };
                for group in groups {
                    routines.members[group as usize].push(routine);
                }
            }
        }
        routines.narrow_runs_in(program, &started_by_flag);
        for (pc, _) in program.code.primitive_sites().filter(|(_, site)| site.opcode == Opcode::PenDown) {
            routines.has_pen[program.code.sprite_at(pc)] = true;
        }
        routines
    }

    /// Leaves out the scripts that nothing starts, and lets each custom block run where its callers do.
    fn narrow_runs_in(&mut self, program: &Program, started_by_flag: &[u32]) {
        let code = &program.code;
        let starts: Vec<_> = (0..code.instructions.len() as Pc)
            .filter_map(|pc| Some((code.routine_at(pc) as u32, self.group_started_at(program, pc)?)))
            .collect();
        let memberships =
            (0..).zip(&self.members).flat_map(|(group, members)| members.iter().map(move |member| (group, *member)));
        let roots = [started_by_flag, &self.started_by_player, &self.started_by_condition].concat();
        let is_used = Graph::new(self.groups(), starts.iter().copied().chain(memberships)).reach(roots);
        let calls = Graph::new(self.groups(), starts.iter().copied().filter(|(_, group)| *group < self.first_trigger));
        let scripts = program.sprites.iter().flat_map(|sprite| &sprite.scripts).map(|(_, routine)| *routine);
        let [original, clone] = [0, 1].map(|place| {
            let runs_there = |script: &u32| is_used[*script as usize] && self.runs_in[*script as usize][place];
            calls.reach(scripts.clone().filter(runs_there))
        });
        self.runs_in = (0..code.routines.len()).map(|routine| [original[routine], clone[routine]]).collect();
    }

    pub(crate) fn groups(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn members(&self, group: u32) -> &[u32] {
        &self.members[group as usize]
    }

    fn unknown(&self, kind: Unknown) -> u32 {
        self.members.len() as u32 - 1 - kind as u32
    }

    /// Whether the routine can run in its sprite itself, and in a clone.
    pub(crate) fn runs_in(&self, routine: usize) -> [bool; 2] {
        self.runs_in[routine]
    }

    /// The instructions of the routines that something can start.
    pub(super) fn usable_code<'p>(&'p self, program: &'p Program) -> impl Iterator<Item = Pc> + 'p {
        let routines = program.code.routines.iter().zip(&self.runs_in);
        routines.filter(|(_, places)| places.contains(&true)).flat_map(|(routine, _)| routine.code.clone())
    }

    /// The group that an instruction calls or starts.
    pub(crate) fn group_started_at(&self, program: &Program, pc: Pc) -> Option<u32> {
        if let Instruction::Call { site } = program.code.instructions[pc as usize] {
            return Some(program.code.calls[site as usize].callee);
        }
        let site = program.code.primitive_at(pc)?;
        match site.opcode {
            Opcode::Broadcast | Opcode::BroadcastAndWait => {
                Some(site.message.map_or(self.unknown(Unknown::Message), |id| self.first_trigger + id.number))
            }
            Opcode::SwitchBackdrop | Opcode::SwitchBackdropAndWait | Opcode::NextBackdrop => {
                self.backdrop_group(program, site)
            }
            Opcode::CreateClone => match named_by(program, pc, site.operands[0]) {
                Named::Sprite(sprite) => Some(self.first_clone + sprite as u32),
                Named::Unknown => Some(self.unknown(Unknown::Clone)),
                Named::Nothing => None,
            },
            _ => None,
        }
    }

    fn backdrop_group(&self, program: &Program, site: &PrimitiveSite) -> Option<u32> {
        let is_backdrop = |name: &Value| {
            name.as_string().is_some_and(|units| program.sprites[0].costumes_by_name.contains_key(units))
        };
        let Some(name) = constant_in(program, site.operands[0]).filter(is_backdrop) else {
            return Some(self.unknown(Unknown::Backdrop));
        };
        let trigger = program.triggers.get(&Trigger::Backdrop(name.to_text().to_uppercase()))?;
        Some(self.first_trigger + trigger.number)
    }
}

/// Whom a slot such as that of `touching` names.
#[derive(Clone, Copy)]
pub(super) enum Named {
    Sprite(usize),
    /// The block works the name out.
    Unknown,
    /// The edge, the pointer, or a sprite that isn't there.
    Nothing,
}

pub(super) fn named_by(program: &Program, pc: Pc, operand: Slot) -> Named {
    match constant_in(program, operand) {
        None => Named::Unknown,
        Some(name) if name.spells("_myself_") => Named::Sprite(program.code.sprite_at(pc)),
        Some(name) if name.spells("_stage_") => Named::Sprite(0),
        Some(name) => {
            let sprite = program.sprites_by_name.get(name.to_units(&mut Digits::new()));
            sprite.map_or(Named::Nothing, |sprite| Named::Sprite(*sprite))
        }
    }
}

pub(super) fn constant_in(program: &Program, slot: Slot) -> Option<Value> {
    (program.code.slot_kinds[slot as usize] == SlotKind::Constant)
        .then(|| program.start.pool.copy(program.start.slots[slot as usize]))
}
