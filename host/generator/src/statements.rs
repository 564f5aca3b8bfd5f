//! Writes one target's scripts.

use greenflag_project::{
    Block, BlockKind, Call, Category, Definition, Field, Input, Opcode, ParameterKind, Script, Shape,
};

use crate::Profile;
use crate::declarations::{self, Declarations, FUEL, LOG, ROUND, TRAIL, reserved};
use crate::random::Random;
use crate::reporters::{Length, make, read};

use Opcode as O;

const MAX_NESTING: usize = 4;

pub(crate) struct ScriptGenerator<'a> {
    pub(crate) random: &'a mut Random,
    pub(crate) declarations: &'a Declarations,
    pub(crate) target: usize,
    pub(crate) profile: Profile,
    pub(crate) definitions: Vec<Definition>,
    /// The custom block whose script is being written.
    pub(crate) definition: Option<usize>,
    /// For each custom block written so far, the most rounds that one call of it makes.
    costs: Vec<usize>,
    /// Whether other scripts can start the one being written.
    can_be_started: bool,
    /// The most rounds so far in the script being written.
    cost: usize,
    /// Numbers the entries of the log.
    log_entries: usize,
}

/// Where in a script a block goes.
#[derive(Clone, Copy)]
struct Place {
    nesting: usize,
    /// How often the loops around it go round.
    rounds: usize,
}

#[derive(Clone, Copy)]
enum Family {
    Log,
    Data,
    Branch,
    Loop,
    Call,
    Wait,
    Start,
    Stop,
    Palette,
}

impl<'a> ScriptGenerator<'a> {
    pub(crate) fn new(random: &'a mut Random, declarations: &'a Declarations, target: usize, profile: Profile) -> Self {
        let count = random.between(0, 3);
        let definitions = declarations::definitions(random, count, if profile == Profile::Loops { 70 } else { 40 });
        let (definition, costs) = (None, Vec::new());
        Self {
            random,
            declarations,
            target,
            profile,
            definitions,
            definition,
            costs,
            can_be_started: true,
            cost: 1,
            log_entries: 0,
        }
    }

    pub(crate) fn scripts(mut self) -> Vec<Script> {
        let mut scripts = Vec::new();
        for index in 0..self.definitions.len() {
            self.definition = Some(index);
            scripts.push(self.script(Block::new(BlockKind::Define(Box::new(self.definitions[index].clone())))));
            self.costs.push(self.cost);
        }
        self.definition = None;
        let most = if self.profile == Profile::Loops { 2 } else { 4 };
        for index in 0..self.random.between(self.target.min(1), most) {
            let opcode = if index == 0 { O::WhenFlagClicked } else { self.hat() };
            self.can_be_started = matches!(opcode, O::WhenReceived | O::WhenCloned | O::WhenBackdropSwitches);
            let hat = self.filled(opcode, 1);
            let script = self.script(hat);
            scripts.insert(self.random.between(0, scripts.len()), script);
        }
        scripts
    }

    fn hat(&mut self) -> Opcode {
        let any = self.opcode(|opcode| opcode.shape() == Shape::Hat && opcode != O::Define);
        self.random.weighted(&[
            (2, O::WhenFlagClicked),
            (4, O::WhenReceived),
            (2 * self.target.min(1), O::WhenCloned),
            (4, any),
        ])
    }

    fn script(&mut self, hat: Block) -> Script {
        self.cost = 1;
        let mut blocks = vec![hat];
        blocks.extend(self.stack(Place { nesting: 0, rounds: 1 }));
        Script { blocks, top_level: true }
    }

    fn stack(&mut self, place: Place) -> Vec<Block> {
        let length = match place.nesting {
            _ if self.random.percent(3) => 0,
            0 => self.random.between(2, 7),
            _ => self.random.between(1, 3),
        };
        let mut blocks = Vec::new();
        for _ in 0..length {
            blocks.extend(self.statement(place));
            if blocks.last().is_some_and(|block: &Block| block.shape() == Shape::Cap) {
                break;
            }
        }
        blocks
    }

    fn statement(&mut self, place: Place) -> Vec<Block> {
        use Family::{Branch, Call, Data, Log, Loop, Palette, Start, Stop, Wait};
        let nests = usize::from(place.nesting < MAX_NESTING);
        let weights = match self.profile {
            Profile::Loops if place.rounds > 1 => [2, 110, 24 * nests, 14 * nests, 14, 0, 0, 1, 1],
            Profile::Loops => [10, 25, 5 * nests, 45 * nests, 15, 1, 2, 1, 1],
            _ => [22, 14, 8 * nests, 9 * nests, 9, 9, 10, 3, 16],
        };
        let families: Vec<_> =
            weights.into_iter().zip([Log, Data, Branch, Loop, Call, Wait, Start, Stop, Palette]).collect();
        match self.random.weighted(&families) {
            Log => vec![self.log()],
            Data => vec![self.data()],
            Branch => vec![self.branch(place)],
            Loop => self.repetition(place),
            Call => self.call(place),
            Wait => vec![self.wait()],
            Start => self.start(place),
            Stop => vec![self.stop()],
            Palette => self.palette(),
        }
    }

    fn log(&mut self) -> Block {
        self.log_entries += 1;
        let mark = format!("{}.{} ", self.target, self.log_entries);
        let length = if self.profile == Profile::Loops { Length::Stored } else { Length::Any };
        let value = if self.random.percent(25) { make(O::Timer, []) } else { self.value_block(2, length) };
        make(O::AddToList, [make(O::Join, [mark.as_str().into(), value.into()]).into(), reserved(LOG).into()])
    }

    fn data(&mut self) -> Block {
        let opcode = self.random.weighted(&[
            (12, O::SetVariable),
            (8, O::ChangeVariable),
            (4, O::AddToList),
            (4, O::ReplaceItem),
            (2, O::InsertItem),
            (3, O::DeleteItem),
            (1, O::DeleteAll),
            (1, O::Join),
        ]);
        if opcode != O::Join {
            return self.filled(opcode, 3);
        }
        let letter = self.filled(O::LetterOf, 1);
        let longer = make(O::Join, [read(reserved(TRAIL)).into(), letter.into()]);
        make(O::SetVariable, [reserved(TRAIL).into(), longer.into()])
    }

    fn branch(&mut self, place: Place) -> Block {
        let inner = Place { nesting: place.nesting + 1, ..place };
        match self.random.between(0, 19) {
            0 => make(O::AllAtOnce, [self.stack(inner).into()]),
            1..=8 => make(O::IfElse, [self.condition(3).into(), self.stack(inner).into(), self.stack(inner).into()]),
            _ => make(O::If, [self.condition(3).into(), self.stack(inner).into()]),
        }
    }

    fn most_rounds(&self) -> usize {
        if self.profile == Profile::Loops { 4_000 } else { 24 }
    }

    fn repetition(&mut self, place: Place) -> Vec<Block> {
        let wanted = if self.profile == Profile::Loops { *self.random.pick(&[4, 30, 200, 1500]) } else { 4 };
        let most = wanted.min(self.most_rounds() / place.rounds).max(1);
        let inner = Place { nesting: place.nesting + 1, rounds: place.rounds * most };
        self.cost = self.cost.max(inner.rounds);
        let mut body = self.stack(inner);
        match self.random.between(0, 9) {
            0..=4 => vec![make(O::Repeat, [self.count(most).into(), body.into()])],
            5 => {
                // The body may set the variable, but the loop keeps its own count.
                let variable = self.declarations.variable(self.random, self.target);
                vec![make(O::ForEach, [variable.into(), self.count(most).into(), body.into()])]
            }
            6 if self.profile != Profile::Loops && self.definition.is_none() => {
                let wait = make(O::Wait, [self.duration().into()]);
                body.insert(self.random.between(0, body.len().saturating_sub(1)), wait);
                vec![make(O::Forever, [body.into()])]
            }
            _ => self.conditional_loop(most, body),
        }
    }

    /// All such loops count in one variable that only grows, so each of them ends.
    fn conditional_loop(&mut self, most: usize, mut body: Vec<Block>) -> Vec<Block> {
        let round = || read(reserved(ROUND));
        let phase = make(O::Mod, [round().into(), (most + 1).to_string().as_str().into()]);
        let mut is_done = make(O::Equals, [phase.into(), "0".into()]);
        let is_late = make(O::GreaterThan, [round().into(), (5 * self.most_rounds()).to_string().as_str().into()]);
        is_done = make(O::Or, [is_done.into(), is_late.into()]);
        if self.random.percent(20) {
            is_done = make(O::Or, [self.condition(2).into(), is_done.into()]);
        }
        let count = || make(O::ChangeVariable, [reserved(ROUND).into(), "1".into()]);
        body.insert(0, count());
        if self.random.percent(25) {
            return vec![count(), make(O::While, [make(O::Not, [is_done.into()]).into(), body.into()])];
        }
        vec![count(), make(O::RepeatUntil, [is_done.into(), body.into()])]
    }

    fn call(&mut self, place: Place) -> Vec<Block> {
        if self.definitions.is_empty() {
            return vec![self.data()];
        }
        let callee = self.random.between(0, self.definitions.len() - 1);
        let Definition { signature, parameters, .. } = self.definitions[callee].clone();
        let parameter_ids = parameters.iter().map(|parameter| parameter.id.clone()).collect();
        let mut call = Block::new(BlockKind::Call(Box::new(Call { signature, parameter_ids, returns: None })));
        for parameter in parameters {
            let input = match parameter.kind {
                ParameterKind::Boolean if self.random.percent(20) => continue,
                ParameterKind::Boolean => Input::Reporter(Box::new(self.value_block(1, Length::Stored))),
                ParameterKind::Value => self.value(2, Length::Stored),
            };
            call.inputs.push((parameter.id.into(), input));
        }
        let known_cost = self.costs.get(callee).map(|cost| cost * place.rounds);
        match known_cost.filter(|cost| *cost <= self.most_rounds()) {
            Some(cost) => {
                self.cost = self.cost.max(cost);
                vec![call]
            }
            None => self.fuelled(call, self.costs.get(callee).copied().unwrap_or(self.cost)),
        }
    }

    /// The block runs only while there is fuel, and takes more of it the more `rounds` it leads to.
    fn fuelled(&mut self, block: Block, rounds: usize) -> Vec<Block> {
        let take =
            make(O::ChangeVariable, [reserved(FUEL).into(), format!("-{}", rounds.div_ceil(10)).as_str().into()]);
        let compare = |opcode, bound: &str| make(opcode, [read(reserved(FUEL)).into(), bound.into()]);
        if self.random.percent(50) {
            return vec![make(O::If, [compare(O::GreaterThan, "0").into(), vec![take, block].into()])];
        }
        let stop = make(O::Stop, [Field::new("this script").into()]);
        vec![make(O::If, [compare(O::LessThan, "1").into(), vec![stop].into()]), take, block]
    }

    fn wait(&mut self) -> Block {
        let opcode = self.random.weighted(&[
            (8, O::Wait),
            (3, O::Ask),
            (2, O::SayFor),
            (1, O::ThinkFor),
            (1, O::GlideToXy),
            (1, O::PlaySoundUntilDone),
            (1, O::SetVolume),
            (1, O::WaitUntil),
        ]);
        if opcode != O::WaitUntil {
            return self.filled(opcode, 1);
        }
        let is_late = make(O::GreaterThan, [make(O::Timer, []).into(), (*self.random.pick(&["0.05", "0.1"])).into()]);
        make(opcode, [make(O::Or, [self.condition(1).into(), is_late.into()]).into()])
    }

    fn start(&mut self, place: Place) -> Vec<Block> {
        let any = self.opcode(starts_scripts);
        let opcode =
            self.random.weighted(&[(3, O::Broadcast), (3, O::BroadcastAndWait), (2, O::CreateClone), (3, any)]);
        let block = self.filled(opcode, 1);
        if self.can_be_started || place.rounds > 4 { self.fuelled(block, 1) } else { vec![block] }
    }

    fn stop(&mut self) -> Block {
        let others = if self.target == 0 { "other scripts in stage" } else { "other scripts in sprite" };
        let stop =
            match self.random.weighted(&[(1, Some("all")), (3, Some("this script")), (3, Some(others)), (3, None)]) {
                Some(option) => make(O::Stop, [Field::new(option).into()]),
                None => make(O::DeleteClone, []),
            };
        if self.random.percent(50) { make(O::If, [self.condition(2).into(), vec![stop].into()]) } else { stop }
    }

    /// Any other block, and often a record of what it did.
    fn palette(&mut self) -> Vec<Block> {
        let is_plain = |opcode: Opcode| {
            opcode.shape() == Shape::Stack
                && !opcode.has_mouth()
                && !starts_scripts(opcode)
                && !matches!(opcode, O::Call | O::WaitUntil)
        };
        let category = self.opcode(is_plain).category();
        let category = *self.random.pick(&[category, category, Category::Motion, Category::Looks]);
        let opcode = self.opcode(|opcode| is_plain(opcode) && opcode.category() == category);
        let mut blocks = vec![self.filled(opcode, 2)];
        let has_reporters = matches!(category, Category::Motion | Category::Looks | Category::Sound | Category::Music);
        if has_reporters && self.random.percent(50) {
            let reporter = self.opcode(|opcode| opcode.shape() == Shape::Reporter && opcode.category() == category);
            blocks.push(make(O::AddToList, [self.filled(reporter, 0).into(), reserved(LOG).into()]));
        }
        blocks
    }
}

fn starts_scripts(opcode: Opcode) -> bool {
    matches!(
        opcode,
        O::Broadcast
            | O::BroadcastAndWait
            | O::CreateClone
            | O::SwitchBackdrop
            | O::SwitchBackdropAndWait
            | O::NextBackdrop
    )
}
