//! Programs whose variables keep one kind of value for hundreds of rounds, and then sometimes get another.
//!
//! Native code is made for the kinds that it has met, so these reach its quick paths and the ways out of them.

use std::fmt::Write;

use crate::random::Random;

const MAX_NESTING: usize = 3;
/// The most rounds that the loops and calls of one statement make.
const MAX_COST: usize = 40;

/// What a variable, list or input usually holds. Its name starts with the letter.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Fraction,
    Word,
    Boolean,
    Mixed,
}

const KINDS: [(usize, Kind); 5] =
    [(8, Kind::Whole), (2, Kind::Fraction), (3, Kind::Word), (2, Kind::Boolean), (2, Kind::Mixed)];

impl Kind {
    fn letter(self) -> char {
        ['w', 'f', 't', 'b', 'm'][self as usize]
    }

    /// In these, `W`, `F`, `T`, `B` and `M` stand for any value of that kind, `N` for a small number and `L` for a
    /// list of this kind.
    #[rustfmt::skip]
    fn reporters(self) -> &'static [&'static str] {
        match self {
            Self::Whole => &[
                "(W + W)", "(W - W)", "(W + N)", "(W * N)", "((W * W) mod (1009))", "(W mod N)", "(W mod (16))",
                "(W mod (-7))", "(W mod (W + (1)))", "([floor v] of (W / N))", "((W * (6)) / (3))", "(round F)",
                "([abs v] of W)", "(item W of L)", "(item ((W mod (8)) + (1)) of L)", "(item N of L)", "(length of L)",
                "(length of M)", "(letter N of W)", "(join N (W mod (10)))", "(B + W)", "(M * (1))",
                "(item # of W in L)", "(((W * (1103515245)) + (12345)) mod (2147483648))", "(W * (-1))",
                "(pick random (turn) to (turn))", "(pick random (2.0) to (2))",
            ],
            Self::Fraction => &[
                "(F + F)", "(F - W)", "(F * (0.5))", "(W / N)", "(W / (4))", "(F mod (2.5))", "(F mod (-1.5))",
                "([sqrt v] of W)", "([ceiling v] of F)", "(item ((W mod (8)) + (1)) of L)", "(x position)",
            ],
            Self::Word => &[
                "(letter ((W mod (7)) + (1)) of [aBcя1 é])", "(letter W of T)", "(item ((W mod (8)) + (1)) of L)",
                "(join (letter (1) of T) (W mod (3)))", "(join [a rather long word ] (W mod (2)))", "(item W of L)",
            ],
            Self::Boolean => &[
                "<W < W>", "<W > N>", "<W = W>", "<(W mod (2)) = (0)>", "<W = N>", "<F < W>", "<T = T>", "<T < T>",
                "<T = [a]>", "<M = M>", "<M > W>", "<M = []>", "<M = (0)>", "<B and B>", "<B or B>", "<not B>",
                "<B or <>>", "<[aeiou1] contains T?>", "<[ws v] contains W?>", "<B = [true]>", "<W = (turn)>",
            ],
            Self::Mixed => &["W", "W", "T", "F", "B", "[]", "(item W of L)", "(item M of [ws v])"],
        }
    }

    fn literals(self) -> &'static [&'static str] {
        match self {
            Self::Whole => &["(0)", "(1)", "(2)", "(3)", "(8)", "(-1)", "(100)", "(-40)", "(3000000000)"],
            Self::Fraction => &["(0.5)", "(-2.25)", "(0.1)", "(7)"],
            Self::Word => &["[a]", "[B]", "[яд]", "[ЯД]", "[a rather long word 1]", "[]"],
            Self::Boolean => &["<(1) = (1)>", "<(1) = (2)>"],
            Self::Mixed => &["(0)", "[]", "[a]", "[ ]", "[07]"],
        }
    }
}

#[rustfmt::skip]
const SURPRISES: &[&str] = &[
    "[]", "[abc]", "[last]", "(0.5)", "(-3)", "((0) * (-1))", "((0) / (0))", "((1) / (0))", "(1e15)", "(2147483648)",
    "(9007199254740991)", "(1e300)", "<(1) = (1)>", "(join [1] [2])", "(join [a] (turn))", "[ 4]", "[0x10]",
];

struct CustomBlock {
    inputs: Vec<Kind>,
    /// The rounds that one call makes.
    cost: usize,
}

struct Writer<'a> {
    random: &'a mut Random,
    text: String,
    blocks: Vec<CustomBlock>,
    /// Those of the script being written.
    inputs: Vec<Kind>,
    cost: usize,
    is_small: bool,
    loops: usize,
}

/// A text project.
pub(crate) fn program(random: &mut Random) -> String {
    let mut writer = Writer {
        random,
        text: String::new(),
        blocks: Vec::new(),
        inputs: Vec::new(),
        cost: 1,
        is_small: false,
        loops: 0,
    };
    for _ in 0..writer.random.between(1, 6) {
        writer.custom_block();
    }
    writer.main();
    writer.text
}

impl Writer<'_> {
    fn line(&mut self, pattern: &str, kind: Kind) {
        let line = self.expand(pattern, kind, self.depth());
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    /// Fills in the capital letters that [`Kind::reporters`] describes, outside texts. `V` is a value of the kind.
    fn expand(&mut self, pattern: &str, kind: Kind, depth: usize) -> String {
        let mut is_in_text = false;
        let expand = |letter: char| {
            is_in_text = letter == '[' || is_in_text && letter != ']';
            match letter {
                _ if is_in_text => letter.into(),
                'N' => format!("({})", self.random.between(1, 9)),
                'L' => format!("[{}s v]", kind.letter()),
                'V' => self.value(kind, depth),
                _ => match KINDS.iter().find(|(_, it)| it.letter().to_ascii_uppercase() == letter) {
                    Some((_, kind)) => self.value(*kind, depth),
                    None => letter.into(),
                },
            }
        };
        pattern.chars().map(expand).collect()
    }

    fn depth(&self) -> usize {
        if self.is_small { 1 } else { 3 }
    }

    fn variable(&mut self, kind: Kind) -> String {
        format!("{}{}", kind.letter(), self.random.between(1, if kind == Kind::Whole { 5 } else { 2 }))
    }

    fn value(&mut self, kind: Kind, depth: usize) -> String {
        let inputs: Vec<_> = (0..self.inputs.len()).filter(|index| self.inputs[*index] == kind).collect();
        match self.random.between(0, 9) {
            0 => (*self.random.pick(kind.literals())).to_owned(),
            1..=5 if !inputs.is_empty() => input(kind, *self.random.pick(&inputs)),
            _ if depth > 0 && self.random.percent(if kind == Kind::Boolean { 90 } else { 25 + 12 * depth }) => {
                let pattern = *self.random.pick(kind.reporters());
                self.expand(pattern, kind, depth - 1)
            }
            6 if kind == Kind::Whole => "(turn)".to_owned(),
            _ => format!("({})", self.variable(kind)),
        }
    }

    fn custom_block(&mut self) {
        self.inputs = (0..self.random.between(0, 3)).map(|_| self.random.weighted(&KINDS)).collect();
        let inputs: Vec<_> = self.inputs.iter().enumerate().map(|(index, kind)| input(*kind, index)).collect();
        let warp = if self.random.percent(70) { " // run without screen refresh" } else { "" };
        self.line(&format!("\ndefine step{} (depth) {}{warp}", self.blocks.len(), inputs.join(" ")), Kind::Whole);
        self.cost = 1;
        // Only a short block without loops is inlined.
        self.is_small = self.random.percent(60);
        self.stack(usize::from(self.is_small), 1);
        if self.cost <= MAX_COST / 4 && self.random.percent(25) {
            self.line("if <(depth) > (0)> then", Kind::Whole);
            self.call(self.blocks.len(), &self.inputs.clone(), "((depth) - (1))");
            self.stack(MAX_NESTING, 1);
            self.line("end", Kind::Whole);
            self.cost *= 4;
        }
        self.is_small = false;
        self.blocks.push(CustomBlock { inputs: std::mem::take(&mut self.inputs), cost: self.cost });
    }

    fn call(&mut self, block: usize, inputs: &[Kind], depth: &str) {
        let inputs: Vec<_> = inputs.iter().map(|kind| kind.letter().to_ascii_uppercase().to_string()).collect();
        self.line(&format!("step{block} {depth} {}", inputs.join(" ")), Kind::Whole);
    }

    fn main(&mut self) {
        self.line("\ndefine append (text) (tail)\nset [trail v] to (join (text) (tail))", Kind::Whole);
        self.line("\ndefine prepend (text) (head)\nset [trail v] to (join (letter (1) of (head)) (text))", Kind::Whole);
        self.line("\ndefine all // run without screen refresh", Kind::Whole);
        let rounds = self.random.between(30, 300);
        self.line(&format!("repeat ({rounds})\nchange [turn v] by (1)"), Kind::Whole);
        for _ in 0..self.random.between(0, 3) {
            let kind = self.random.weighted(&KINDS);
            let (round, surprise) = (self.random.between(5, rounds), *self.random.pick(SURPRISES));
            let change = if self.random.percent(60) {
                format!("set [{} v] to", self.variable(kind))
            } else {
                "replace item N of L with".to_owned()
            };
            self.line(&format!("if <(turn) = ({round})> then\n{change} {surprise}\nend"), kind);
        }
        for _ in 0..2 {
            self.stack(0, 1);
        }
        self.line("end\n\nwhen green flag clicked", Kind::Whole);
        for (_, kind) in KINDS {
            for index in 1..=8 {
                let literal = *self.random.pick(kind.literals());
                self.line(&format!("add {literal} to L\nset [{}{} v] to {literal}", kind.letter(), index % 6), kind);
            }
        }
        self.line("set [turn v] to (0)\nset [trail v] to []\nset [sum v] to (0)\nall\nsay (sum)", Kind::Whole);
    }

    fn stack(&mut self, nesting: usize, rounds: usize) {
        for _ in 0..self.random.between(1, 4) {
            self.statement(nesting, rounds);
        }
    }

    fn statement(&mut self, nesting: usize, rounds: usize) {
        let kind = self.random.weighted(&KINDS);
        let (name, nests) = (self.variable(kind), nesting < MAX_NESTING);
        let pattern = match self.random.between(0, 27) {
            0..=4 if nests => {
                self.line("if B then", kind);
                self.stack(nesting + 1, rounds);
                match self.random.between(0, 9) {
                    0..=3 => {
                        self.line("else", kind);
                        self.stack(nesting + 1, rounds);
                    }
                    4 if !self.inputs.is_empty() => self.line("stop [this script v]", kind),
                    _ => {}
                }
                "end".to_owned()
            }
            5..=7 if nests && !self.is_small && 4 * rounds <= MAX_COST => return self.repetition(nesting, rounds),
            8..=12 if !self.blocks.is_empty() => {
                let block = self.random.between(0, self.blocks.len() - 1);
                let cost = self.blocks[block].cost * rounds;
                if cost <= MAX_COST {
                    self.cost += cost;
                    self.call(block, &self.blocks[block].inputs.clone(), "((turn) mod (4))");
                }
                return;
            }
            13 | 14 => format!("change [{} v] by N", self.variable(Kind::Whole)),
            15 | 16 => "replace item ((W mod (8)) + (1)) of L with V".to_owned(),
            17 => (*self.random.pick(&[
                "add V to L\ndelete (1) of L",
                "add V to L\ndelete (length of L) of L",
                "insert V at N of L\ndelete (9) of L",
                "replace item W of L with V",
            ]))
            .to_owned(),
            18 | 23 => (*self.random.pick(&[
                "set [trail v] to (join (trail) (letter (1) of V))",
                "set [trail v] to (join (W mod (10)) (trail))",
                "set [copy v] to (trail)\nset [trail v] to (join (copy) (letter (1) of V))",
                "replace item (2) of [ts v] with (join (item (2) of [ts v]) [x])\nreplace item N of [ts v] with [y]",
                "append (trail) (letter (1) of V)",
                "prepend (trail) (W mod (11))",
                "append T [x]",
                "if <(length of (trail)) > (70)> then\nset [t1 v] to (trail)\nset [trail v] to []\nend",
            ]))
            .to_owned(),
            19..=21 => "set [sum v] to ((((sum) * (31)) + (length of (join V []))) mod (99991))".to_owned(),
            22 => "set [sum v] to ((((sum) * (31)) + (W mod (1000))) mod (99991))".to_owned(),
            _ if kind == Kind::Whole && self.random.percent(70) => format!("set [{name} v] to (W mod (100))"),
            _ => format!("set [{name} v] to V"),
        };
        self.line(&pattern, kind);
    }

    fn repetition(&mut self, nesting: usize, rounds: usize) {
        let most = self.random.between(2, (MAX_COST / rounds).min(12));
        self.loops += 1;
        self.cost += rounds * most;
        let counter = format!("i{}", self.loops);
        let head = match self.random.between(0, 3) {
            0 => format!("repeat ({most})"),
            1 => format!("repeat (W mod ({most}))"),
            2 => format!("for each [{} v] in ({most})", self.variable(Kind::Whole)),
            _ => format!(
                "set [{counter} v] to (0)\nrepeat until <({counter}) > ({most})>\nchange [{counter} v] by (1)\nset [{} v] to ({counter})",
                self.variable(Kind::Whole)
            ),
        };
        self.line(&head, Kind::Whole);
        if self.random.percent(25) {
            let (whole, fraction) = (self.variable(Kind::Whole), self.variable(Kind::Fraction));
            self.line(
                &format!("change [{whole} v] by N\nset [{fraction} v] to ((({whole}) / N) - ({fraction}))"),
                Kind::Whole,
            );
        } else {
            self.stack(nesting + 1, rounds * most);
        }
        self.line("end", Kind::Whole);
    }
}

fn input(kind: Kind, index: usize) -> String {
    if kind == Kind::Boolean { format!("<in{index}>") } else { format!("(in{index})") }
}
