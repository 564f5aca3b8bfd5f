//! Fills slots: with literals, menus and reporters.

use greenflag_project::table::{Slot, SlotKind};
use greenflag_project::{Block, BlockKind, Category, Field, Input, Opcode, ParameterKind, Scalar, Shape};

use crate::declarations::{self, TRAIL, reserved};
use crate::statements::ScriptGenerator;
use crate::{KEYS, Profile};

use Opcode as O;

/// How long a value may be, so that texts cannot double from round to round.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// It is shown, compared or measured, but not kept.
    Any,
    /// It is kept, so it is at most a little longer than one value that is kept already.
    Stored,
    /// It does not depend on the length of anything kept.
    Short,
}

/// What a slot of a hand-picked block gets.
pub(crate) enum Fill {
    Input(Input),
    Field(Field),
}

impl From<Input> for Fill {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}

impl From<Field> for Fill {
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}

impl From<Block> for Fill {
    fn from(block: Block) -> Self {
        reporter(block).into()
    }
}

impl From<Vec<Block>> for Fill {
    fn from(blocks: Vec<Block>) -> Self {
        Input::Stack(blocks).into()
    }
}

impl From<&str> for Fill {
    fn from(text: &str) -> Self {
        Input::Literal(text.into()).into()
    }
}

/// A block with its slots filled in the table's order. Empty conditions and mouths get no entry, as in the editor.
pub(crate) fn make(opcode: Opcode, fills: impl IntoIterator<Item = Fill>) -> Block {
    let mut block = Block::new(BlockKind::Builtin(opcode));
    for (slot, fill) in opcode.slots().iter().zip(fills) {
        match fill {
            Fill::Input(Input::Empty) => {}
            Fill::Input(Input::Stack(blocks)) if blocks.is_empty() => {}
            Fill::Input(input) => block.inputs.push((slot.name.into(), input)),
            Fill::Field(field) => block.fields.push((slot.name.into(), field)),
        }
    }
    block
}

pub(crate) fn reporter(block: Block) -> Input {
    Input::Reporter(Box::new(block))
}

pub(crate) fn read(variable: Field) -> Block {
    make(O::Variable, [variable.into()])
}

/// The blocks that [`Profile::Scripts`] leaves out, for the reasons given there.
fn is_beyond_judging(opcode: Opcode) -> bool {
    opcode.extension().is_some()
        || matches!(
            opcode,
            O::Random
                | O::Online
                | O::Current
                | O::DaysSince2000
                | O::Touching
                | O::WhenTouching
                | O::TouchingColor
                | O::ColorTouchingColor
                | O::Bounce
                | O::SwitchBackdropAndWait
        )
}

impl ScriptGenerator<'_> {
    /// Any allowed block of the table for which `fits` holds.
    pub(crate) fn opcode(&mut self, fits: impl Fn(Opcode) -> bool) -> Opcode {
        let allowed = |opcode: &Opcode| self.profile == Profile::Everything || !is_beyond_judging(*opcode);
        let opcodes: Vec<_> = Opcode::ALL.iter().copied().filter(allowed).filter(|opcode| fits(*opcode)).collect();
        *self.random.pick(&opcodes)
    }

    /// A block without mouths, with reporters nested up to `depth` in its slots.
    pub(crate) fn filled(&mut self, opcode: Opcode, depth: usize) -> Block {
        let fills: Vec<_> = opcode.slots().iter().map(|slot| self.fill(opcode, *slot, depth)).collect();
        make(opcode, fills)
    }

    fn fill(&mut self, opcode: Opcode, slot: Slot, depth: usize) -> Fill {
        let stores = matches!(opcode, O::SetVariable | O::AddToList | O::InsertItem | O::ReplaceItem);
        match slot.kind {
            SlotKind::VariableField => self.declarations.variable(self.random, self.target).into(),
            SlotKind::ListField => self.declarations.list(self.random, self.target).into(),
            SlotKind::MessageField => self.declarations.message(self.random).into(),
            SlotKind::Field => Field::new(&self.choice(opcode, slot)).into(),
            SlotKind::MessageMenu | SlotKind::Menu(_) => self.menu(opcode, slot, depth).into(),
            SlotKind::Condition => self.condition(depth).into(),
            SlotKind::Branch => Input::Empty.into(),
            SlotKind::Text => self.value(depth, if stores { Length::Stored } else { Length::Any }).into(),
            SlotKind::Color if self.random.percent(60) => {
                (*self.random.pick(&["#ff0000", "#0088ff", "#cccccc"])).into()
            }
            _ if matches!(slot.name, "SECS" | "DURATION" | "BEATS") || opcode == O::WhenGreaterThan => {
                self.duration().into()
            }
            _ if slot.name == "INDEX" && self.random.percent(70) => self.index(depth).into(),
            _ => self.number(depth).into(),
        }
    }

    pub(crate) fn duration(&mut self) -> Input {
        if self.random.percent(10) {
            return reporter(make(O::Divide, [self.count(5).into(), "20".into()]));
        }
        Input::Literal((*self.random.pick(&["0", "0", "0.01", "0.033", "0.05", "0.1", "0.2", "-1", "", "abc"])).into())
    }

    /// A number of rounds: at most `most`, however it is computed.
    pub(crate) fn count(&mut self, most: usize) -> Input {
        match self.random.between(0, 9) {
            0 => reporter(make(O::Mod, [self.number(1).into(), most.to_string().as_str().into()])),
            1 => Input::Literal((*self.random.pick(&["0", "-1", "0.5", "1.49", "1.5", "", "abc", " 2 "])).into()),
            _ => Input::Literal(Scalar::Text(self.random.between(most.div_ceil(3), most).to_string())),
        }
    }

    fn index(&mut self, depth: usize) -> Input {
        match self.random.between(0, 9) {
            0 => Input::Literal((*self.random.pick(&["last", "last", "all", "LAST"])).into()),
            1 if self.profile == Profile::Everything => Input::Literal((*self.random.pick(&["random", "any"])).into()),
            2..=4 if depth > 0 => reporter(make(O::Mod, [self.number(depth - 1).into(), "9".into()])),
            _ => Input::Literal(Scalar::Text(self.random.between(1, 4).to_string())),
        }
    }

    fn menu(&mut self, opcode: Opcode, slot: Slot, depth: usize) -> Input {
        let field = match slot.kind {
            SlotKind::MessageMenu => self.declarations.message(self.random),
            _ => Field::new(&self.choice(opcode, slot)),
        };
        match self.random.between(0, 9) {
            0 => reporter(make(O::Join, [field.value.as_str().into(), "".into()])),
            // A computed sprite could be the stage, whose reserved variables must not be copied.
            1 if opcode != O::PropertyOf => reporter(self.value_block(depth.min(1), Length::Any)),
            _ => Input::Menu(field),
        }
    }

    fn choice(&mut self, opcode: Opcode, slot: Slot) -> String {
        let (targets, own) = (&self.declarations.targets, &self.declarations.targets[self.target]);
        let mut choices: Vec<&str> = opcode.menu_values(slot).collect();
        match slot.name {
            "KEY_OPTION" => choices = KEYS.into_iter().chain(["any", "enter"]).collect(),
            "COSTUME" => choices.extend(own.costumes.iter().map(|it| it.name.as_str()).chain(["previous costume"])),
            "BACKDROP" => {
                choices.extend(targets[0].costumes.iter().map(|it| it.name.as_str()));
                choices.extend(["next backdrop", "random backdrop"]);
            }
            "SOUND_MENU" => choices.extend(own.sounds.iter().map(|it| it.name.as_str()).chain(["1"])),
            "TO" | "TOWARDS" | "CLONE_OPTION" | "TOUCHINGOBJECTMENU" | "DISTANCETOMENU" | "OBJECT" => {
                choices.extend(choices.clone());
                choices.extend(targets[1..].iter().map(|sprite| sprite.name.as_str()));
            }
            "PROPERTY" => {
                choices.extend(["x position", "y position", "direction", "costume #", "costume name", "size"]);
                choices.extend(["volume", "backdrop #", "backdrop name"]);
                let variables = targets.iter().flat_map(|target| &target.variables).map(|it| it.name.as_str());
                choices.extend(variables.filter(|name| !declarations::is_reserved(name)));
            }
            _ if choices.is_empty() => choices.extend(["1", "5", "30"]),
            _ => {}
        }
        choices
            .retain(|choice| self.profile == Profile::Everything || !matches!(*choice, "_random_" | "random backdrop"));
        (*self.random.pick(&choices)).to_owned()
    }

    pub(crate) fn number(&mut self, depth: usize) -> Input {
        if depth > 0 && self.random.percent(60) {
            let is_arithmetic = self.random.percent(if self.profile == Profile::Loops { 50 } else { 20 });
            return reporter(if is_arithmetic {
                self.arithmetic(depth - 1)
            } else {
                self.value_block(depth - 1, Length::Any)
            });
        }
        let is_tame = self.profile == Profile::Loops && self.random.percent(85);
        Input::Literal(if is_tame { self.random.small_number() } else { self.random.number() })
    }

    pub(crate) fn value(&mut self, depth: usize, length: Length) -> Input {
        if depth > 0 && self.random.percent(70) {
            return reporter(self.value_block(depth - 1, length));
        }
        let is_tame = self.profile == Profile::Loops && self.random.percent(60);
        Input::Literal(if is_tame { self.random.small_number() } else { self.random.value() })
    }

    pub(crate) fn condition(&mut self, depth: usize) -> Input {
        match self.random.between(0, 29) {
            0 => Input::Empty,
            1 | 2 => reporter(self.value_block(depth.saturating_sub(1), Length::Any)),
            _ => reporter(self.boolean_block(depth.saturating_sub(1))),
        }
    }

    fn boolean_block(&mut self, depth: usize) -> Block {
        let opcode = match self.random.between(0, 9) {
            0 | 1 if depth > 0 => *self.random.pick(&[O::And, O::Or, O::Not]),
            2 => *self.random.pick(&[O::Contains, O::ListContains]),
            3 => self.opcode(|opcode| {
                opcode.shape() == Shape::Boolean
                    && matches!(opcode.category(), Category::Sensing | Category::Extension(_))
            }),
            _ => {
                let opcode = *self.random.pick(&[O::Equals, O::LessThan, O::GreaterThan]);
                return make(
                    opcode,
                    [self.value_block(depth, Length::Any).into(), self.value(depth, Length::Any).into()],
                );
            }
        };
        self.filled(opcode, depth)
    }

    fn arithmetic(&mut self, depth: usize) -> Block {
        let opcode = self.random.weighted(&[
            (6, O::Add),
            (4, O::Subtract),
            (4, O::Multiply),
            (3, O::Divide),
            (4, O::Mod),
            (2, O::Round),
            (4, O::MathFunction),
        ]);
        self.filled(opcode, depth)
    }

    pub(crate) fn value_block(&mut self, depth: usize, length: Length) -> Block {
        let senses = if self.profile == Profile::Loops { 1 } else { 14 };
        match self.random.between(0, 79 + senses) {
            0..=37 if length == Length::Short => self.arithmetic(depth),
            0..=19 => read(self.declarations.variable(self.random, self.target)),
            20..=29 => self.parameter().unwrap_or_else(|| read(self.declarations.variable(self.random, self.target))),
            30..=37 => self.filled(O::Item, depth.max(1)),
            38..=55 => self.arithmetic(depth),
            56..=61 => self.join(depth, length),
            62..=70 => {
                let opcode = *self.random.pick(&[O::LetterOf, O::LetterOf, O::Length, O::ItemNumber, O::ListLength]);
                self.filled(opcode, depth)
            }
            71..=73 if length == Length::Any => self.filled(O::ListContents, 0),
            74 if length == Length::Any => read(reserved(TRAIL)),
            71..=78 => self.boolean_block(depth),
            79 => {
                // Only between equal bounds is there no chance in it.
                let bound = self.random.number();
                make(O::Random, [Input::Literal(bound.clone()).into(), Input::Literal(bound).into()])
            }
            _ => self.sense(depth, length),
        }
    }

    /// A reporter that reads the state of the world.
    fn sense(&mut self, depth: usize, length: Length) -> Block {
        let opcode = match self.random.between(0, 9) {
            0 | 1 if length != Length::Short => O::PropertyOf,
            2 | 3 => *self.random.pick(&[O::Timer, O::Answer]),
            _ => self.opcode(|opcode| {
                let computes = matches!(
                    opcode.category(),
                    Category::Operators | Category::Variables | Category::Lists | Category::Custom
                );
                opcode.shape() == Shape::Reporter && opcode != O::PropertyOf && (!computes || opcode == O::Random)
            }),
        };
        self.filled(opcode, depth)
    }

    fn join(&mut self, depth: usize, length: Length) -> Block {
        let mut lengths = match length {
            Length::Any => [Length::Any; 2],
            Length::Stored if self.profile != Profile::Loops => [Length::Stored, Length::Short],
            Length::Stored | Length::Short => [Length::Short; 2],
        };
        lengths.rotate_left(self.random.between(0, 1));
        make(O::Join, lengths.map(|length| self.value(depth, length).into()))
    }

    /// A parameter of the script's own `define`, and now and then one that it lacks.
    fn parameter(&mut self) -> Option<Block> {
        let (name, kind) = if self.random.percent(4) {
            (self.random.name("n"), *self.random.pick(&[ParameterKind::Value, ParameterKind::Boolean]))
        } else {
            let parameters = &self.definitions[self.definition?].parameters;
            let parameter = (!parameters.is_empty()).then(|| self.random.pick(parameters))?;
            (parameter.name.clone(), parameter.kind)
        };
        Some(make(kind.reporter(), [Field::new(&name).into()]))
    }
}
