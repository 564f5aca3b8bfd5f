//! The seven skills of computational thinking. Each has three levels, and its score is the highest that the code shows.

use std::collections::HashSet;

use greenflag_sdk::{Block, Category, Metric, Shape, Slot, Stack, opcode};

const LEVELS: u8 = 3;

/// Gives the level that the blocks show.
type Skill = fn(&[Block<'_>]) -> u8;

const SKILLS: [(&str, &str, Skill); 7] = [
    ("abstraction", "Abstraction", abstraction),
    ("parallelism", "Parallelism", parallelism),
    ("logic", "Logic", |blocks| highest(blocks, logic)),
    ("synchronization", "Synchronization", |blocks| highest(blocks, synchronization)),
    ("flow_control", "Flow control", |blocks| highest(blocks, flow_control)),
    ("user_interactivity", "User interactivity", |blocks| highest(blocks, user_interactivity)),
    ("data_representation", "Data representation", |blocks| highest(blocks, data_representation)),
];

pub(crate) fn of(can_run: &[Block<'_>]) -> Vec<Metric> {
    let (mut blocks, mut left_out) = (can_run.to_vec(), HashSet::new());
    blocks.retain(|&block| {
        let is_idle = is_empty(block) || block.parent().is_some_and(|parent| left_out.contains(&parent));
        left_out.extend(is_idle.then_some(block));
        !is_idle
    });
    let scores = SKILLS.map(|(name, title, skill)| (name, title, skill(&blocks)));
    let total: u8 = scores.iter().map(|(_, _, score)| score).sum();
    let mut metrics = vec![
        Metric::new("computational_thinking", "Computational thinking", total)
            .out_of(SKILLS.len() * usize::from(LEVELS)),
    ];
    metrics.extend(scores.map(|(name, title, score)| Metric::new(name, title, score).out_of(LEVELS)));
    metrics
}

/// A hat with nothing below it, or an `if` or a counted loop with nothing inside, shows no skill. Nor do its reporters.
fn is_empty(block: Block<'_>) -> bool {
    let is_hollow = |block: Block<'_>| {
        (block.is_if() || block.is(opcode::REPEAT) || block.is(opcode::FOREVER))
            && block.branches().all(Stack::is_empty)
    };
    (block.shape() == Shape::Hat && block.next().is_none()) || is_hollow(block)
}

fn highest(blocks: &[Block<'_>], level_of: fn(Block<'_>) -> u8) -> u8 {
    blocks.iter().copied().map(level_of).max().unwrap_or(0)
}

fn abstraction(blocks: &[Block<'_>]) -> u8 {
    let scripts = blocks.iter().filter(|block| block.is_event()).count();
    let level_of = |block: Block<'_>| match block.opcode() {
        opcode::WHEN_CLONED => 3,
        opcode::DEFINE => 2,
        _ => 0,
    };
    highest(blocks, level_of).max((scripts > 1).into())
}

/// Two scripts that one event starts.
fn parallelism(blocks: &[Block<'_>]) -> u8 {
    let (mut events, mut level) = (HashSet::new(), 0);
    for &hat in blocks.iter().filter(|block| block.is_event()) {
        let own_level = match hat.opcode() {
            opcode::WHEN_FLAG_CLICKED => 1,
            opcode::WHEN_KEY_PRESSED | opcode::WHEN_SPRITE_CLICKED | opcode::WHEN_STAGE_CLICKED => 2,
            _ => 3,
        };
        let is_of_its_sprite = matches!(hat.opcode(), opcode::WHEN_SPRITE_CLICKED | opcode::WHEN_TOUCHING);
        let choice = hat.slots().find_map(Slot::choice).filter(|_| hat.awaits().is_none());
        let event = (hat.opcode(), hat.awaits(), choice.map(str::to_lowercase), is_of_its_sprite.then(|| hat.target()));
        // A clone's script runs beside the one that made the clone.
        if !events.insert(event) || hat.is(opcode::WHEN_CLONED) {
            level = level.max(own_level);
        }
    }
    level
}

fn logic(block: Block<'_>) -> u8 {
    match block.opcode() {
        opcode::AND | opcode::OR | opcode::NOT => 3,
        opcode::IF_ELSE => 2,
        opcode::IF => 1,
        _ => 0,
    }
}

fn synchronization(block: Block<'_>) -> u8 {
    match block.opcode() {
        opcode::WAIT_UNTIL | opcode::WHEN_BACKDROP_SWITCHES | opcode::BROADCAST_AND_WAIT => 3,
        opcode::WHEN_RECEIVED | opcode::STOP => 2,
        opcode::WAIT => 1,
        _ => 0,
    }
}

fn flow_control(block: Block<'_>) -> u8 {
    match block.opcode() {
        opcode::REPEAT_UNTIL | opcode::WHILE => 3,
        _ if block.is_loop() => 2,
        _ => block.previous().is_some_and(|previous| previous.shape() != Shape::Hat).into(),
    }
}

fn user_interactivity(block: Block<'_>) -> u8 {
    match block.opcode() {
        opcode::LOUDNESS | opcode::LOUD => 3,
        opcode::WHEN_GREATER_THAN
            if block.choice("WHENGREATERTHANMENU").is_some_and(|it| it.eq_ignore_ascii_case("loudness")) =>
        {
            3
        }
        other if other.starts_with("videoSensing_") => 3,
        opcode::WHEN_KEY_PRESSED
        | opcode::WHEN_SPRITE_CLICKED
        | opcode::WHEN_STAGE_CLICKED
        | opcode::ASK
        | opcode::KEY_PRESSED
        | opcode::MOUSE_DOWN
        | opcode::MOUSE_X
        | opcode::MOUSE_Y => 2,
        _ if block.slots().any(|slot| slot.choice() == Some("_mouse_")) => 2,
        other => (other == opcode::WHEN_FLAG_CLICKED).into(),
    }
}

fn data_representation(block: Block<'_>) -> u8 {
    match (block.category(), block.opcode()) {
        (_, opcode::SHOW_LIST | opcode::HIDE_LIST) => 0,
        (Category::Lists, _) => 3,
        (_, opcode::SET_VARIABLE | opcode::CHANGE_VARIABLE) => 2,
        (Category::Motion | Category::Looks, _) => (block.is_statement() && !block.is_speech()).into(),
        _ => 0,
    }
}
