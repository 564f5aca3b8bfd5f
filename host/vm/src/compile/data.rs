//! Gives each variable a slot, and each list a number.

use greenflag_project::{DataKind, DataRef, Field, Input, Names, Opcode, Project, Script};

use super::emitter::Emitter;
use crate::bytecode::{Instruction, ListId, Slot, SlotKind};
use crate::program::Datum;
use crate::value::{Constant, Literal};

pub(super) struct DataLayout<'p> {
    project: &'p Project,
    names: Names,
    targets: Vec<TargetData>,
    current: usize,
    /// By target.
    may_be_cloned: Vec<bool>,
}

/// Its variables and lists are in the order of [`DataRef::index`].
#[derive(Default)]
pub(super) struct TargetData {
    pub(super) locals: Vec<Slot>,
    pub(super) variables: Vec<Datum<usize>>,
    pub(super) lists: Vec<Datum<ListId>>,
}

impl TargetData {
    fn local(&mut self, start: impl Into<Literal>, out: &mut Emitter<'_>) -> usize {
        self.locals.push(out.slot(SlotKind::Variable, start));
        self.locals.len() - 1
    }

    fn add_variable(&mut self, name: &str, start: Option<Literal>, out: &mut Emitter<'_>) {
        let place = self.local(start.unwrap_or(Constant::ZERO.into()), out);
        let created = start.is_none().then(|| self.local(Constant::ZERO, out));
        self.variables.push(Datum { name: name.to_owned(), place, created });
    }

    fn add_list(&mut self, name: &str, items: Option<Vec<Literal>>, out: &mut Emitter<'_>) {
        let created = items.is_none().then(|| self.local(Constant::ZERO, out));
        self.lists.push(Datum { name: name.to_owned(), place: out.start.lists.len() as ListId, created });
        out.start.lists.push(items.unwrap_or_default());
    }

    /// Scratch creates what the file doesn't declare when a block first uses it.
    fn mark_created(&self, created: Option<usize>, out: &mut Emitter<'_>) {
        if let Some(local) = created {
            let from = out.number(1.0);
            out.emit(Instruction::Move { to: self.locals[local], from });
        }
    }
}

impl<'p> DataLayout<'p> {
    pub(super) fn declare(project: &'p Project, out: &mut Emitter<'_>) -> Self {
        let mut targets = Vec::new();
        for target in project.targets() {
            let mut data = TargetData::default();
            for variable in &target.variables {
                let start = out.start.pool.scalar(&variable.value);
                data.add_variable(&variable.name, Some(start), out);
            }
            for list in &target.lists {
                let items = list.items.iter().map(|item| out.start.pool.scalar(item)).collect();
                data.add_list(&list.name, Some(items), out);
            }
            targets.push(data);
        }
        let names = Names::of(project.targets());
        Self { project, may_be_cloned: cloned_targets(project, &names), names, targets, current: 0 }
    }

    pub(super) fn enter(&mut self, target: usize) {
        self.current = target;
    }

    pub(super) fn take(&mut self, target: usize) -> TargetData {
        std::mem::take(&mut self.targets[target])
    }

    /// A slot without a name, of which each clone gets its own copy.
    pub(super) fn hidden_local(&mut self, out: &mut Emitter<'_>) -> Slot {
        let data = &mut self.targets[self.current];
        let local = data.local(Constant::ZERO, out);
        data.locals[local]
    }

    pub(super) fn variable(&mut self, field: &Field, out: &mut Emitter<'_>) -> Slot {
        let (DataRef { owner, index }, is_new) = self.names.find_or_create(self.current, DataKind::Variable, field);
        let data = &mut self.targets[owner];
        if is_new {
            data.add_variable(&field.value, None, out);
        }
        data.mark_created(data.variables[index].created, out);
        data.locals[data.variables[index].place]
    }

    pub(super) fn list(&mut self, field: &Field, out: &mut Emitter<'_>) -> ListId {
        let (DataRef { owner, index }, is_new) = self.names.find_or_create(self.current, DataKind::List, field);
        let data = &mut self.targets[owner];
        if is_new {
            data.add_list(&field.value, None, out);
        }
        data.mark_created(data.lists[index].created, out);
        data.lists[index].place
    }

    pub(super) fn declares_variable(&self, field: &Field) -> bool {
        let found = self.names.find(self.current, DataKind::Variable, field);
        found.is_some_and(|DataRef { owner, index }| index < self.project.targets()[owner].variables.len())
    }

    pub(super) fn declares_list(&self, field: &Field) -> bool {
        let found = self.names.find(self.current, DataKind::List, field);
        found.is_some_and(|DataRef { owner, index }| index < self.project.targets()[owner].lists.len())
    }

    /// The slot of a local of an original sprite, if no clone can ever take its place there.
    pub(super) fn slot_without_clones(&self, owner: usize, local: usize) -> Option<Slot> {
        (!self.may_be_cloned[owner]).then(|| self.targets[owner].locals[local])
    }

    /// The stage or sprite that `of` means by this name.
    pub(super) fn target_named(&self, object: &str) -> Option<usize> {
        self.names.target(object)
    }

    /// The target and the index in its locals of what `(name) of (object)` reads, if that is a declared variable.
    pub(super) fn variable_of(&self, object: &str, name: &str) -> Option<(usize, usize)> {
        let DataRef { owner, index } = self.names.variable_of(self.names.target(object)?, name)?;
        let is_declared = index < self.project.targets()[owner].variables.len();
        is_declared.then(|| (owner, self.targets[owner].variables[index].place))
    }
}

fn cloned_targets(project: &Project, names: &Names) -> Vec<bool> {
    let (mut cloned, mut is_any) = (vec![false; project.targets().len()], false);
    for (index, target) in project.targets().iter().enumerate() {
        for block in target.scripts.iter().flat_map(Script::walk).filter(|it| it.opcode() == Some(Opcode::CreateClone))
        {
            match block.input("CLONE_OPTION") {
                Some(Input::Menu(menu)) if menu.value == "_myself_" => cloned[index] = true,
                Some(Input::Menu(menu)) if let Some(named @ 1..) = names.target(&menu.value) => cloned[named] = true,
                _ => is_any = true,
            }
        }
    }
    cloned.iter().enumerate().map(|(index, is_cloned)| index > 0 && (*is_cloned || is_any)).collect()
}
