//! Gives phrases their meaning as blocks.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::Budget;
use super::error::Failure;
use super::marks::{Marks, Role};
use super::mistake::{Mistake, Outline};
use super::names::Names;
use super::phrase::{Item, ItemKind, Phrase, signature_of};
use super::same_words;
use crate::table::SlotKind;
use crate::text::escape::unescape;
use crate::text::vocabulary::{Entry, Key};
use crate::{Block, BlockKind, Call, Category, DataKind, Definition, Field, Input, Opcode, Parameter, ParameterKind};

/// Reads the blocks of one target.
pub(super) struct Reader<'r, 'l> {
    pub(super) names: &'r mut Names,
    pub(super) budget: &'r mut Budget<'l>,
    pub(super) target: usize,
    /// The parameters of the script's `define`.
    pub(super) parameters: BTreeSet<String>,
    /// The line being read.
    pub(super) line: &'r str,
    /// A pattern has gaps, and declares none of the variables that it names.
    pub(super) is_pattern: bool,
}

/// Declares the variables and lists that a phrase names in its menus, so that `(name)` finds them from anywhere.
pub(super) fn declare_data(names: &mut Names, target: usize, phrase: &Phrase<'_>) {
    if phrase.slots().any(|item| item.choice().is_some())
        && let Some(Entry { opcode, implied: None, .. }) = same_words::builtin(phrase, &phrase.key(), names)
    {
        for (slot, item) in opcode.slots().iter().zip(phrase.slots()) {
            if let Some(kind) = DataKind::of(slot.kind)
                && let Some(name) = names.chosen_by(item)
            {
                names.find_or_declare(target, kind, &name);
            }
        }
    }
    for item in &phrase.items {
        match &item.kind {
            ItemKind::Block(inner) => declare_data(names, target, inner),
            ItemKind::RoundMenu(name) => names.keep_spacing_of(name),
            _ => {}
        }
    }
}

impl DataKind {
    pub(super) fn of(slot: SlotKind) -> Option<Self> {
        match slot {
            SlotKind::VariableField => Some(Self::Variable),
            SlotKind::ListField => Some(Self::List),
            _ => None,
        }
    }
}

impl Reader<'_, '_> {
    pub(super) fn block(&mut self, phrase: &Phrase<'_>, depth: usize) -> Result<Block, Failure> {
        self.budget.spend_block(depth)?;
        if let Some(block) = self.named_reporter(phrase) {
            return Ok(block);
        }
        let key = phrase.key();
        let entry = same_words::builtin(phrase, &key, self.names).filter(|entry| !self.is_slip(*entry, phrase, &key));
        if let Some(signature) = self.called(phrase, &key, entry) {
            return self.call(signature, phrase, depth);
        }
        match entry {
            Some(entry) => self.builtin(entry, phrase, depth),
            None => self
                .foreign(phrase, depth)?
                .or_else(|| self.undeclared_variable(phrase))
                .ok_or_else(|| self.unknown(phrase, &key)),
        }
    }

    /// `items` are those after the word `define`.
    pub(super) fn definition(&mut self, items: &[Item<'_>], warp: bool) -> Result<Block, Failure> {
        self.budget.spend_block(0)?;
        let mut parameters = Vec::new();
        for (index, item) in items.iter().filter(|item| item.word().is_none()).enumerate() {
            let name = match &item.kind {
                ItemKind::Text(name) => Some(name.clone()),
                ItemKind::Number(name) => Some(Cow::from(*name)),
                ItemKind::EmptyCondition => Some(Cow::from("")),
                // A name may have brackets of its own, like `(time (s))`.
                ItemKind::Block(phrase) => phrase.name().or_else(|| {
                    let inside = &self.line[item.span.start + 1..item.span.end - 1];
                    phrase
                        .items
                        .first()?
                        .word()
                        .filter(|_| phrase.marks == Marks::default())
                        .map(|_| unescape(inside.trim()))
                }),
                _ => None,
            };
            let name = name.ok_or_else(|| Mistake::BadParameter.at(&item.span))?;
            self.names.note_value(&name);
            let kind = item.parameter_kind();
            let default = Some(kind.usual_default());
            parameters.push(Parameter { id: parameter_id(index), name: name.into_owned(), kind, default });
        }
        self.parameters = parameters.iter().map(|parameter| parameter.name.clone()).collect();
        Ok(Block::new(BlockKind::Define(Box::new(Definition { signature: signature_of(items), parameters, warp }))))
    }

    /// A parameter, variable or list, if the phrase names one.
    fn named_reporter(&mut self, phrase: &Phrase<'_>) -> Option<Block> {
        let is_round = phrase.outline == Outline::Round;
        let name = if phrase.outline == Outline::Line { None } else { phrase.name() }?;
        let parameter = if is_round { Opcode::Parameter } else { Opcode::BooleanParameter };
        let (names, target) = (&mut *self.names, self.target);
        let (opcode, field) = match phrase.marks.category {
            _ if phrase.marks.role == Some(Role::Call) => return None,
            Some(Category::Custom) => (parameter, Field::new(&name)),
            Some(Category::Variables) => (Opcode::Variable, names.find_or_declare(target, DataKind::Variable, &name)),
            Some(Category::Lists) => (Opcode::ListContents, names.find_or_declare(target, DataKind::List, &name)),
            None if phrase.marks.role == Some(Role::Extension) => return None,
            None if self.parameters.contains(name.as_ref()) => (parameter, Field::new(&name)),
            None if is_round => match names.find(target, DataKind::Variable, &name) {
                Some(field) => (Opcode::Variable, field),
                None => (Opcode::ListContents, names.find(target, DataKind::List, &name)?),
            },
            _ => return None,
        };
        Some(Block::named_reporter(opcode, field))
    }

    /// Whether an unmarked `(distance)` or the like is far likelier a variable or parameter that is misspelled or out
    /// of reach than an extension's reporter.
    fn is_slip(&self, entry: Entry, phrase: &Phrase<'_>, key: &Key) -> bool {
        entry.opcode.extension().is_some()
            && phrase.outline != Outline::Line
            && phrase.marks.category.is_none()
            && (self.names.has_value_worded(key) || self.undeclared_variable(phrase).is_some())
    }

    /// In a pattern, any `(name)` can be one.
    fn undeclared_variable(&self, phrase: &Phrase<'_>) -> Option<Block> {
        let name = (self.is_pattern && phrase.outline == Outline::Round).then(|| phrase.name())??;
        Some(Block::named_reporter(Opcode::Variable, Field::new(&name)))
    }

    /// Whether it has `:: custom` and the words of a custom block, whose own name may start with `define`.
    pub(super) fn is_marked_call(&self, phrase: &Phrase<'_>) -> bool {
        phrase.marks.category == Some(Category::Custom) && self.names.called(self.target, "", &phrase.key()).is_some()
    }

    /// The signature that a phrase calls. With `:: custom` it needs no definition, and only so can it give a value.
    fn called(&self, phrase: &Phrase<'_>, key: &Key, builtin: Option<Entry>) -> Option<String> {
        let mark = phrase.marks.category;
        let is_marked = mark == Some(Category::Custom);
        let is_builtin = |entry: Entry| match mark {
            _ if !entry.yields_to_custom_block() => true,
            Some(category) => entry.is_alias() || category == entry.opcode.category(),
            None => false,
        };
        if builtin.is_some_and(is_builtin) || (phrase.outline != Outline::Line && !is_marked) {
            return None;
        }
        let written = signature_of(&phrase.items);
        self.names.called(self.target, &written, key).map(str::to_owned).or(is_marked.then_some(written))
    }

    fn call(&mut self, signature: String, phrase: &Phrase<'_>, depth: usize) -> Result<Block, Failure> {
        self.budget.spend_copy(&signature)?;
        let slots = phrase.slots().count();
        let (mut parameter_ids, mut inputs) = (Vec::with_capacity(slots), Vec::with_capacity(slots));
        for (index, (kind, item)) in ParameterKind::all_in(&signature).zip(phrase.slots()).enumerate() {
            parameter_ids.push(parameter_id(index));
            inputs.extend(self.value(kind.slot_kind(), item, depth)?.map(|input| (parameter_id(index).into(), input)));
        }
        let returns = match phrase.outline {
            Outline::Line => None,
            Outline::Round => Some(ParameterKind::Value),
            Outline::Pointed => Some(ParameterKind::Boolean),
        };
        Ok(Block { inputs, ..Block::new(BlockKind::Call(Box::new(Call { signature, parameter_ids, returns }))) })
    }

    fn builtin(&mut self, entry: Entry, phrase: &Phrase<'_>, depth: usize) -> Result<Block, Failure> {
        let Entry { opcode, implied, .. } = entry;
        let mut block = Block::new(BlockKind::Builtin(opcode));
        let fields = opcode.slots().iter().filter(|slot| slot.kind.is_field()).count();
        block.fields.reserve_exact(fields);
        block.inputs.reserve_exact(opcode.slots().len() - fields);
        let mut slots = opcode.slots().iter();
        if let Some(choice) = implied {
            block.fields.extend(slots.next().map(|slot| (slot.name.into(), Field::new(choice))));
        }
        for (slot, item) in slots.zip(phrase.slots()) {
            if slot.kind.is_field() {
                let is_marked = phrase.marks.category.is_some();
                block.fields.push((slot.name.into(), self.field(opcode, *slot, item, is_marked)?));
            } else if let Some(input) = self.input(opcode, *slot, item, depth)? {
                block.inputs.push((slot.name.into(), input));
            }
        }
        Ok(block)
    }

    /// An unknown block or an extension's, written as `prefix_opcode NAME: (value) :: extension`.
    fn foreign(&mut self, phrase: &Phrase<'_>, depth: usize) -> Result<Option<Block>, Failure> {
        let opcode = phrase.items.first().and_then(Item::word).filter(|_| phrase.marks.role == Some(Role::Extension));
        let Some(opcode) = opcode.filter(|name| name.contains('_')) else {
            return Ok(None);
        };
        let mut block = Block::new(match Opcode::from_name(opcode) {
            None => BlockKind::Unknown(opcode.into()),
            Some(known) if known.extension().is_some() || known == Opcode::Online => BlockKind::Builtin(known),
            Some(_) => return Ok(None),
        });
        let slots = block.opcode().map_or(&[][..], Opcode::slots);
        for pair in phrase.items[1..].chunks(2) {
            let Some((name, item)) = pair[0].word().and_then(|word| word.strip_suffix(':')).zip(pair.get(1)) else {
                return Ok(None);
            };
            let is_square = matches!(item.kind, ItemKind::SquareMenu(_));
            let is_field = slots.iter().find(|slot| slot.name == name).map_or(is_square, |slot| slot.kind.is_field());
            let name = Cow::Owned(name.to_owned());
            match &item.kind {
                ItemKind::Word(_) => return Ok(None),
                ItemKind::SquareMenu(choice) | ItemKind::RoundMenu(choice) if is_field => {
                    block.fields.push((name, Field::new(choice)));
                }
                ItemKind::SquareMenu(choice) | ItemKind::RoundMenu(choice) => {
                    block.inputs.push((name, Input::Menu(Field::new(choice))));
                }
                _ => block.inputs.extend(self.value(SlotKind::Text, item, depth)?.map(|input| (name, input))),
            }
        }
        Ok(Some(block))
    }

    /// The word in `(word)`, if it names no parameter, variable or list.
    pub(super) fn free_word<'i>(&self, item: &'i Item<'_>) -> Option<&'i str> {
        let ItemKind::Block(phrase) = &item.kind else { return None };
        let [only] = &phrase.items[..] else { return None };
        let is_free = |name: &&str| {
            let finds = |kind| self.names.find(self.target, kind, name).is_some();
            !self.parameters.contains(*name) && !finds(DataKind::Variable) && !finds(DataKind::List)
        };
        only.word().filter(|_| phrase.outline == Outline::Round && phrase.marks.category.is_none()).filter(is_free)
    }
}

fn parameter_id(index: usize) -> String {
    format!("input-{index}")
}
