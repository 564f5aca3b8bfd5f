//! Lists the edits of a project. Each file has one family of them.

mod literals;
mod missing;
mod moves;
mod operators;
mod references;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use greenflag_project::{Block, BlockId, Category, Field, Input, Opcode, Project, Script, Shape, Target};

pub(crate) use self::scripts::join_to_the_one_before;
use crate::blocks::{self, as_number, literal_text};
use crate::edit::{Change, Edit, Slip};

/// How many variables, lists, numbers or texts are tried in the place of one.
const MOST_ALTERNATIVES: usize = 12;
/// A slip in more places than this is a habit that no pointer explains.
const MOST_PLACES: usize = 8;

/// What a failing test wanted to see. An edit may take its words and numbers from there.
#[derive(Default)]
pub(crate) struct Wanted {
    pub texts: Vec<String>,
    pub numbers: Vec<f64>,
    pub colors: Vec<String>,
}

/// The likeliest first. Only the statements and hats that `is_suspect` accepts are edited.
pub(crate) fn all(project: &Project, wanted: &Wanted, is_suspect: &dyn Fn(BlockId) -> bool) -> Vec<Edit> {
    let facts = ProjectFacts::of(project);
    let mut edits = Vec::new();
    for target in project.targets() {
        let (variables, lists) = facts.data_in_reach(project.stage(), target);
        for (place, script) in
            target.scripts.iter().enumerate().filter(|(_, script)| script.top_level || script.definition().is_some())
        {
            let scope = Scope { project, facts: &facts, wanted, target, script, variables: &variables, lists: &lists };
            scripts::edits(&mut Maker { scope: &scope, statement: &script.blocks[0], edits: &mut edits }, place);
            if script.hat().is_some() {
                visit(&scope, &script.blocks, &[], is_suspect, &mut edits);
            }
        }
    }
    edits.extend(repeated(&edits));
    edits.sort_by_key(|edit| edit.cost);
    edits
}

fn visit(
    scope: &Scope<'_>,
    stack: &[Block],
    enclosing: &[&Block],
    is_suspect: &dyn Fn(BlockId) -> bool,
    edits: &mut Vec<Edit>,
) {
    for (place, statement) in stack.iter().enumerate() {
        if is_suspect(statement.id) {
            let maker = &mut Maker { scope, statement, edits };
            for block in blocks::line(statement).filter(|block| block.is_supported()) {
                literals::edits(maker, block);
                references::edits(maker, block);
                operators::edits(maker, block);
            }
            if statement.shape() != Shape::Hat {
                let position = Position { stack, place, enclosing };
                moves::edits(maker, position);
                missing::edits(maker, position);
            }
        }
        for mouth in blocks::mouths(statement) {
            visit(
                scope,
                statement.stack(mouth),
                &[&[statement], &enclosing[..enclosing.len().min(2)]].concat(),
                is_suspect,
                edits,
            );
        }
    }
}

/// For each slip that can be undone in several places, the edit that does so in all.
fn repeated(edits: &[Edit]) -> Vec<Edit> {
    let mut by_signature = BTreeMap::<&str, Vec<&Edit>>::new();
    for edit in edits.iter().filter(|edit| !edit.signature.is_empty()) {
        by_signature.entry(&edit.signature).or_default().push(edit);
    }
    let groups = by_signature.into_values().filter(|group| (2..=MOST_PLACES).contains(&group.len()));
    let joined = |group: Vec<&Edit>| Edit {
        cost: group[0].cost + 1,
        other_places: group[1..].iter().map(|edit| edit.at).collect(),
        changes: group.iter().flat_map(|edit| edit.changes.clone()).collect(),
        ..group[0].clone()
    };
    groups.map(joined).collect()
}

struct ProjectFacts {
    numbers: Vec<f64>,
    texts: Vec<String>,
    opcodes: BTreeSet<Opcode>,
    /// The names of the variables and lists that any block reads, and that any writes.
    read: BTreeSet<String>,
    written: BTreeSet<String>,
}

impl ProjectFacts {
    fn of(project: &Project) -> Self {
        let inputs =
            project.blocks().filter(|block| !blocks::is(block, &[Opcode::Ask])).flat_map(|block| &block.inputs);
        let (mut numbers, mut texts) = (Vec::new(), Vec::new());
        for text in inputs.filter_map(|(_, input)| literal_text(input)) {
            match as_number(&text) {
                Some(number) if numbers.len() < MOST_ALTERNATIVES && !numbers.contains(&number) => numbers.push(number),
                None if texts.len() < MOST_ALTERNATIVES && !texts.contains(&text) => texts.push(text),
                _ => {}
            }
        }
        let names =
            |of: fn(&Block) -> Option<&Field>| project.blocks().filter_map(of).map(|it| it.value.clone()).collect();
        let opcodes = project.blocks().filter_map(Block::opcode).collect();
        Self { numbers, texts, opcodes, read: names(blocks::read), written: names(blocks::written) }
    }

    /// The variables and the lists. Those that blocks name come first.
    fn data_in_reach(&self, stage: &Target, target: &Target) -> (Vec<Field>, Vec<Field>) {
        let owners = || std::iter::once(target).chain((!std::ptr::eq(stage, target)).then_some(stage));
        let field = |name: &String, id: &String| Field { value: name.clone(), id: Some(id.clone()) };
        let first = |mut fields: Vec<Field>| {
            fields.sort_by_key(|field| !self.read.contains(&field.value) && !self.written.contains(&field.value));
            fields.truncate(MOST_ALTERNATIVES);
            fields
        };
        (
            first(owners().flat_map(|it| &it.variables).map(|it| field(&it.name, &it.id)).collect()),
            first(owners().flat_map(|it| &it.lists).map(|it| field(&it.name, &it.id)).collect()),
        )
    }

    fn uses(&self, category: Category) -> bool {
        self.opcodes.iter().any(|opcode| opcode.category() == category)
    }
}

/// What the edits of one script can draw on.
struct Scope<'a> {
    project: &'a Project,
    facts: &'a ProjectFacts,
    wanted: &'a Wanted,
    target: &'a Target,
    script: &'a Script,
    variables: &'a [Field],
    lists: &'a [Field],
}

impl Scope<'_> {
    /// The blocks that stand for a value by its name: variables, parameters and `answer`.
    fn named_values(&self) -> Vec<(String, Input)> {
        let variables = self
            .variables
            .iter()
            .map(|it| (it.value.clone(), blocks::reporter(Opcode::Variable, [blocks::choice(it)])));
        let parameters = self.script.definition().into_iter().flat_map(|it| &it.parameters).take(MOST_ALTERNATIVES);
        let parameters = parameters
            .map(|it| (it.name.clone(), blocks::reporter(it.kind.reporter(), [Input::Menu(Field::new(&it.name))])));
        let answer = self
            .facts
            .opcodes
            .contains(&Opcode::Ask)
            .then(|| ("answer".to_owned(), blocks::reporter(Opcode::Answer, [])));
        parameters.chain(variables).chain(answer).collect()
    }
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Position<'a> {
    stack: &'a [Block],
    place: usize,
    /// The nearest few C-blocks around it, the innermost first.
    enclosing: &'a [&'a Block],
}

/// Collects the edits of one statement.
struct Maker<'a> {
    scope: &'a Scope<'a>,
    statement: &'a Block,
    edits: &'a mut Vec<Edit>,
}

impl Maker<'_> {
    fn add(&mut self, slip: Slip, cost: u8, change: Change) -> &mut Edit {
        self.edits.push_mut(Edit { cost, ..Edit::single(slip, self.statement.id, change) })
    }

    fn in_block(&mut self, slip: Slip, cost: u8, block: &Block, change: impl Fn(&mut Block) + 'static) -> &mut Edit {
        self.add(slip, cost, Change::Block(block.id, Rc::new(change)))
    }

    fn in_slot(&mut self, slip: Slip, cost: u8, (block, slot): (&Block, &str), value: Input) -> &mut Edit {
        let slot = slot.to_owned();
        self.in_block(slip, cost, block, move |block| blocks::set_input(block, &slot, value.clone()))
    }

    /// The change gets the stack that `statement` is in, and its place there.
    fn in_stack(
        &mut self,
        slip: Slip,
        cost: u8,
        statement: &Block,
        change: impl Fn(&mut Vec<Block>, usize) + 'static,
    ) -> &mut Edit {
        self.add(slip, cost, Change::Stack(statement.id, Rc::new(change)))
    }
}

impl Edit {
    /// Says which slip it undoes, so that it is also tried together with the others that do.
    fn like(&mut self, signature: std::fmt::Arguments<'_>) -> &mut Self {
        self.signature = signature.to_string().into();
        self
    }

    fn about(&mut self, detail: &str) -> &mut Self {
        self.detail = Some(detail.to_owned());
        self
    }
}
