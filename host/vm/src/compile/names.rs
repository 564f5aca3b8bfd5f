//! Finds variables, lists and messages as Scratch does: by id, then by name, the target's own before the stage's.

use std::collections::HashMap;

use greenflag_project::{Field, Project};

use super::emitter::Emitter;
use crate::bytecode::{Instruction, ListId, Slot, SlotKind};
use crate::program::Datum;
use crate::value::{Constant, Literal};

pub(super) struct Names<'p> {
    project: &'p Project,
    targets: Vec<TargetData<'p>>,
    current: usize,
    sprites: HashMap<&'p str, usize>,
    messages: HashMap<&'p str, &'p str>,
}

#[derive(Default)]
pub(super) struct TargetData<'p> {
    pub(super) locals: Vec<Slot>,
    pub(super) variables: Vec<Datum<usize>>,
    pub(super) lists: Vec<Datum<ListId>>,
    variable_index: Index<'p>,
    list_index: Index<'p>,
}

#[derive(Default)]
struct Index<'p> {
    by_id: HashMap<&'p str, usize>,
    by_name: HashMap<&'p str, usize>,
}

impl<'p> Index<'p> {
    fn add(&mut self, id: Option<&'p str>, name: &'p str, position: usize) {
        self.by_id.extend(id.map(|id| (id, position)));
        self.by_name.entry(name).or_insert(position);
    }
}

impl<'p> TargetData<'p> {
    fn local(&mut self, start: impl Into<Literal>, out: &mut Emitter<'_>) -> usize {
        self.locals.push(out.slot(SlotKind::Named, start));
        self.locals.len() - 1
    }

    fn add_variable(&mut self, id: Option<&'p str>, name: &'p str, start: Option<Literal>, out: &mut Emitter<'_>) {
        let place = self.local(start.unwrap_or(Constant::ZERO.into()), out);
        let created = start.is_none().then(|| self.local(Constant::ZERO, out));
        self.variable_index.add(id, name, self.variables.len());
        self.variables.push(Datum { name: name.to_owned(), place, created });
    }

    fn add_list(&mut self, id: Option<&'p str>, name: &'p str, items: Option<Vec<Literal>>, out: &mut Emitter<'_>) {
        let created = items.is_none().then(|| self.local(Constant::ZERO, out));
        self.list_index.add(id, name, self.lists.len());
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

impl<'p> Names<'p> {
    pub(super) fn declare(project: &'p Project, out: &mut Emitter<'_>) -> Self {
        let mut targets = Vec::new();
        for target in project.targets() {
            let mut data = TargetData::default();
            for variable in &target.variables {
                let start = out.start.pool.scalar(&variable.value);
                data.add_variable(Some(&variable.id), &variable.name, Some(start), out);
            }
            for list in &target.lists {
                let items = list.items.iter().map(|item| out.start.pool.scalar(item)).collect();
                data.add_list(Some(&list.id), &list.name, Some(items), out);
            }
            targets.push(data);
        }
        let sprites = project.targets().iter().enumerate().skip(1).rev();
        let messages = project.stage().messages.iter();
        Self {
            project,
            targets,
            current: 0,
            sprites: sprites.map(|(index, sprite)| (sprite.name.as_str(), index)).collect(),
            messages: messages.map(|message| (message.id.as_str(), message.name.as_str())).collect(),
        }
    }

    pub(super) fn enter(&mut self, target: usize) {
        self.current = target;
    }

    pub(super) fn take(&mut self, target: usize) -> TargetData<'p> {
        std::mem::take(&mut self.targets[target])
    }

    /// A slot that clones inherit and have their own of, like a variable.
    pub(super) fn hidden_local(&mut self, out: &mut Emitter<'_>) -> Slot {
        let data = &mut self.targets[self.current];
        let local = data.local(Constant::ZERO, out);
        data.locals[local]
    }

    pub(super) fn variable(&mut self, field: &'p Field, out: &mut Emitter<'_>) -> Slot {
        let (target, position) = self.find(field, |data| &data.variable_index).unwrap_or_else(|| {
            let data = &mut self.targets[self.current];
            data.add_variable(field.id.as_deref(), &field.value, None, out);
            (self.current, data.variables.len() - 1)
        });
        let data = &self.targets[target];
        data.mark_created(data.variables[position].created, out);
        data.locals[data.variables[position].place]
    }

    pub(super) fn list(&mut self, field: &'p Field, out: &mut Emitter<'_>) -> ListId {
        let (target, position) = self.find(field, |data| &data.list_index).unwrap_or_else(|| {
            let data = &mut self.targets[self.current];
            data.add_list(field.id.as_deref(), &field.value, None, out);
            (self.current, data.lists.len() - 1)
        });
        let data = &self.targets[target];
        data.mark_created(data.lists[position].created, out);
        data.lists[position].place
    }

    pub(super) fn declares_variable(&self, field: &Field) -> bool {
        let found = self.find(field, |data| &data.variable_index);
        found.is_some_and(|(target, position)| self.targets[target].variables[position].created.is_none())
    }

    pub(super) fn declares_list(&self, field: &Field) -> bool {
        let found = self.find(field, |data| &data.list_index);
        found.is_some_and(|(target, position)| self.targets[target].lists[position].created.is_none())
    }

    /// The target and the index in its locals of what `(name) of (object)` reads, if that is a declared variable.
    pub(super) fn variable_of(&self, object: &str, name: &str) -> Option<(usize, usize)> {
        let target = if object == "_stage_" { 0 } else { *self.sprites.get(object)? };
        let position = *self.targets[target].variable_index.by_name.get(name)?;
        let is_declared = position < self.project.targets()[target].variables.len();
        is_declared.then(|| (target, self.targets[target].variables[position].place))
    }

    /// The name of the stage's message with this id.
    pub(super) fn message(&self, id: &str) -> Option<&'p str> {
        self.messages.get(id).copied()
    }

    fn find(
        &self,
        field: &Field,
        index: impl for<'d> Fn(&'d TargetData<'p>) -> &'d Index<'p>,
    ) -> Option<(usize, usize)> {
        let in_scope = || [self.current, 0].into_iter().map(|target| (target, index(&self.targets[target])));
        let by_id = in_scope().find_map(|(target, index)| Some((target, *index.by_id.get(field.id.as_deref()?)?)));
        by_id.or_else(|| in_scope().find_map(|(target, index)| Some((target, *index.by_name.get(&*field.value)?))))
    }
}
