//! Estimates the memory that compiling a module takes, which its size says little about: one instruction can need
//! 100 kB, and each local can cost again at each branch.
//!
//! The figures are bytes, rounded up from what wasmtime 48 used on x86-64 for the dearest code of each kind.

use std::collections::BTreeSet;

use wasmparser::{FuncValidator, FunctionBody, Operator, Parser, Payload, ValidPayload, Validator, ValidatorResources};

use crate::Failure;
use crate::engine::FEATURES;

/// How many functions are compiled at a time.
pub(crate) const COMPILER_THREADS: usize = 2;

/// What stays of even an empty function until the module is done, and as much again if the host can call it.
const FUNCTION: u64 = 6_200;
const LOCAL: u64 = 64;
/// For each value that an instruction takes or leaves beyond the usual three.
const OPERAND: u64 = 1_500;
const TABLE_TARGET: u64 = 600;
/// At each fork, for each value that may be alive there, and for each other local.
const CARRIED_VALUE: u64 = 150;
const PASSED_LOCAL: u64 = 8;
/// For each path into a label, and each value that may differ between the paths.
const MERGED_VALUE: u64 = 1_000;

/// Validates the module on the way. It gives up in the function that passes `limit`, where validating is dear too.
pub(crate) fn estimate(module: &[u8], limit: u64) -> Result<u64, Failure> {
    let mut validator = Validator::new_with_features(FEATURES);
    let mut kept = module.len() as u64;
    // Wasmtime makes one function that sets up memory, table and globals.
    let mut start_up = 0;
    // At least as many as the functions that the host can call.
    let mut references = 0;
    let mut peaks = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        let bytes = payload.as_section().map_or(0, |(_, range)| range.len() as u64);
        match &payload {
            Payload::TypeSection(_) => kept += 150 * bytes,
            Payload::CustomSection(section) if section.name() == "name" => kept += 8 * bytes,
            Payload::ExportSection(exports) => {
                kept += 4 * bytes + 400 * u64::from(exports.count());
                references += u64::from(exports.count());
            }
            Payload::GlobalSection(_) | Payload::ElementSection(_) => {
                start_up += 3_000 * bytes;
                references += bytes;
            }
            Payload::DataSection(segments) => {
                kept += 4 * bytes;
                start_up += 42_000 * u64::from(segments.count());
            }
            _ => {}
        }
        if let ValidPayload::Func(function, body) = validator.payload(&payload)? {
            let validator = function.into_validator(wasmparser::FuncValidatorAllocations::default());
            let cost = Function::estimate(validator, &body, limit)?;
            peaks.push(cost.peak());
            kept += cost.kept();
            if kept + cost.peak() > limit {
                break;
            }
        }
    }
    kept += FUNCTION * references.min(peaks.len() as u64);
    peaks.push(start_up);
    peaks.sort_unstable();
    Ok(kept + peaks.iter().rev().take(COMPILER_THREADS).sum::<u64>())
}

/// The memory used on one function.
#[derive(Clone, Copy, Default)]
struct Cost {
    instructions: u64,
    /// For following values through its branches.
    values: u64,
}

impl Cost {
    fn peak(self) -> u64 {
        self.instructions + self.values
    }

    /// Its machine code and tables.
    fn kept(self) -> u64 {
        FUNCTION + self.instructions / 30 + self.values / 200
    }
}

/// The count for one function, as far as it has been read.
struct Function {
    validator: FuncValidator<ValidatorResources>,
    cost: Cost,
    forks: u64,
    /// Instructions that set a local.
    writes: u64,
    /// The function's own, then one for each open `block`, `loop` and `if`.
    open_labels: Vec<Label>,
    /// For each label that has ended: the paths into it, and the writes within it.
    merges: Vec<(u64, u64)>,
    /// The locals that have been set since the last fork or merge.
    fresh: BTreeSet<u32>,
    /// Those that are read while not fresh, and so hold a value across one.
    lasting: BTreeSet<u32>,
}

/// A place where paths meet.
#[derive(Default)]
struct Label {
    writes_before: u64,
    /// Apart from the path that runs straight into it.
    branches: u64,
}

impl Function {
    fn estimate(
        mut validator: FuncValidator<ValidatorResources>,
        body: &FunctionBody<'_>,
        limit: u64,
    ) -> wasmparser::Result<Cost> {
        let parameters = u64::from(validator.len_locals());
        validator.read_locals(&mut body.get_binary_reader())?;
        let locals = u64::from(validator.len_locals());
        let mut function = Self {
            validator,
            cost: Cost { instructions: 3 * OPERAND * parameters + LOCAL * locals, values: 0 },
            forks: 0,
            writes: 0,
            open_labels: vec![Label::default()],
            merges: Vec::new(),
            fresh: BTreeSet::new(),
            lasting: BTreeSet::new(),
        };
        let mut reader = body.get_operators_reader()?;
        while !reader.eof() && function.cost.peak() <= limit {
            let (operator, offset) = reader.read_with_offset()?;
            function.count(&operator, body.as_bytes()[offset - body.range().start], offset)?;
            function.validator.op(offset, &operator)?;
        }
        let Self { mut cost, forks, merges, lasting, .. } = function;
        let lasting = lasting.len() as u64;
        cost.values += forks * (CARRIED_VALUE * lasting + PASSED_LOCAL * locals);
        cost.values += merges.iter().map(|&(paths, writes)| MERGED_VALUE * paths * lasting.min(writes)).sum::<u64>();
        Ok(cost)
    }

    fn count(&mut self, operator: &Operator<'_>, opcode: u8, offset: usize) -> wasmparser::Result<()> {
        let (taken, left) = operator.operator_arity(&self.validator.visitor(offset)).unwrap_or_default();
        let operands = OPERAND * u64::from(taken + left).saturating_sub(3);
        let Instruction { cost, forks } = Instruction::of(operator, opcode);
        self.cost.instructions += cost + operands;
        self.cost.values += forks * CARRIED_VALUE * u64::from(self.validator.operand_stack_height());
        self.forks += forks;
        if forks > 0 || matches!(operator, Operator::Else | Operator::End) {
            self.fresh.clear();
        }
        match operator {
            Operator::LocalGet { local_index } if !self.fresh.contains(local_index) => {
                self.lasting.insert(*local_index);
            }
            Operator::LocalSet { local_index } | Operator::LocalTee { local_index } => {
                self.writes += 1;
                self.fresh.insert(*local_index);
            }
            Operator::Block { .. } | Operator::Loop { .. } => self.open(0),
            Operator::If { .. } => self.open(1),
            Operator::Br { relative_depth }
            | Operator::BrIf { relative_depth }
            | Operator::BrOnNull { relative_depth }
            | Operator::BrOnNonNull { relative_depth } => self.branch(*relative_depth),
            Operator::BrTable { targets } => {
                for depth in targets.targets().chain([Ok(targets.default())]) {
                    self.cost.instructions += TABLE_TARGET + operands;
                    self.branch(depth?);
                }
            }
            Operator::End => {
                let label = self.open_labels.pop().filter(|label| label.branches > 0);
                self.merges.extend(label.map(|label| (label.branches + 1, self.writes - label.writes_before)));
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, branches: u64) {
        self.open_labels.push(Label { writes_before: self.writes, branches });
    }

    fn branch(&mut self, depth: u32) {
        if let Some(label) = self.open_labels.iter_mut().nth_back(depth as usize) {
            label.branches += 1;
        }
    }
}

/// What an instruction becomes, with its checks of bounds, fuel and the clock.
struct Instruction {
    cost: u64,
    /// About how often its code branches.
    forks: u64,
}

impl Instruction {
    /// Families are told by `opcode`, the instruction's first byte.
    fn of(operator: &Operator<'_>, opcode: u8) -> Self {
        use Operator as Op;
        let (cost, forks) = match (operator, opcode) {
            (Op::TableCopy { .. } | Op::TableInit { .. } | Op::TableFill { .. } | Op::TableGrow { .. }, _) => {
                (105_000, 8)
            }
            (Op::MemoryCopy { .. } | Op::MemoryInit { .. } | Op::MemoryFill { .. }, _) => (40_000, 2),
            (Op::Loop { .. } | Op::MemoryGrow { .. }, _) => (24_000, 2),
            (Op::CallIndirect { .. } | Op::ReturnCallIndirect { .. } | Op::TableGet { .. }, _) => (21_000, 1),
            (Op::Block { .. }, _) => (700, 1),
            (Op::If { .. } | Op::BrIf { .. } | Op::BrOnNull { .. } | Op::BrOnNonNull { .. }, _) => (2_600, 1),
            // SIMD.
            (_, 0xfd) => (20_000, 0),
            // `popcnt`, and arithmetic and conversions with floats.
            (_, 0x69 | 0x7b | 0x8b..=0xa6 | 0xa8..=0xab | 0xae..=0xbb | 0xfc) => (7_500, 0),
            // Calls, returns, `table.set`, loads and stores.
            (_, 0x0f..=0x15 | 0x26..=0x3e) => (4_200, 0),
            // `nop`, `end`, `drop`, locals and constants.
            (_, 0x01 | 0x0b | 0x1a | 0x20..=0x22 | 0x41..=0x44) => (200, 0),
            _ => (2_300, 0),
        };
        Self { cost, forks }
    }
}
