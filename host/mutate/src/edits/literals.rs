//! Edits of typed numbers and texts.

use greenflag_project::table::SlotKind;
use greenflag_project::{Block, Opcode, number_to_text};

use super::Maker;
use crate::blocks::{self, as_number, literal_text};
use crate::edit::Slip;

/// Longer texts are not compared with what the test wanted.
const MOST_LETTERS: usize = 120;

pub(super) fn edits(maker: &mut Maker<'_>, block: &Block) {
    for (name, input) in block.inputs.iter().filter(|_| !blocks::is(block, &[Opcode::Ask])) {
        let Some(text) = literal_text(input) else { continue };
        let kind = block
            .opcode()
            .and_then(|it| it.slots().iter().find(|slot| slot.name == name))
            .map_or(SlotKind::Text, |it| it.kind);
        let slot = (block, &**name);
        if kind == SlotKind::Color {
            for color in maker.scope.wanted.colors.iter().filter(|color| **color != text) {
                maker.in_slot(Slip::Color, 2, slot, blocks::text(color)).like(format_args!("{text} -> {color}"));
            }
            continue;
        }
        match as_number(&text) {
            Some(number) => of_number(maker, slot, number, kind),
            None => of_text(maker, slot, &text),
        }
        for (name, value) in maker.scope.named_values() {
            let is_its_name = name.eq_ignore_ascii_case(text.trim());
            // A score that happens to be 0 is no place to start from.
            let is_variable = maker.scope.variables.iter().any(|variable| *variable.value == *name);
            if is_variable && !is_its_name && blocks::is(maker.statement, &[Opcode::GoToXy, Opcode::SetX, Opcode::SetY])
            {
                continue;
            }
            let (slip, cost) = if is_its_name { (Slip::TypedName, 0) } else { (Slip::FixedValue, 4) };
            maker.in_slot(slip, cost, slot, value).like(format_args!("{text} -> ({name})")).about(&text);
        }
        for list in maker.scope.lists.iter().filter(|_| kind.is_number()) {
            maker
                .in_slot(Slip::FixedValue, 4, slot, blocks::reporter(Opcode::ListLength, [blocks::choice(list)]))
                .about(&text);
        }
    }
}

fn of_number(maker: &mut Maker<'_>, slot: (&Block, &str), number: f64, kind: SlotKind) {
    let starts_a_count = blocks::is(slot.0, &[Opcode::SetVariable]) && [0.0, 1.0].contains(&number);
    let near = [
        (if starts_a_count { 1 } else { 3 }, if number == 0.0 { 1.0 } else { 0.0 }),
        (2, number + 1.0),
        (2, number - 1.0),
        (2, -number),
        (3, 1.0),
        (if number.abs() < 100.0 { 4 } else { 6 }, number * 10.0),
        (4, number / 10.0),
        (5, number * 2.0),
        (5, number / 2.0),
        (5, number + 2.0),
        (5, number - 2.0),
    ];
    let wanted = maker.scope.wanted.numbers.iter().flat_map(|wanted| [(3, *wanted), (4, -*wanted)]);
    let elsewhere = maker.scope.facts.numbers.iter().map(|other| (5, *other));
    let round = [
        2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 12.0, 15.0, 20.0, 24.0, 25.0, 30.0, 50.0, 60.0, 90.0, 100.0,
        180.0, 360.0,
    ];
    let mut others: Vec<(u8, f64)> =
        near.into_iter().chain(wanted).chain(elsewhere).chain(round.map(|it| (6, it))).collect();
    others.sort_by_key(|(cost, _)| *cost);
    let mut tried = vec![number];
    for (cost, other) in others {
        if !tried.contains(&other) {
            tried.push(other);
            let slip = if other == -number { Slip::Sign } else { Slip::Number };
            // Any other range gives other random numbers, which may be luckier.
            let is_luck = blocks::is(slot.0, &[Opcode::Random]) && cost > 2;
            let edit = maker.in_slot(slip, cost + 2 * u8::from(is_luck), slot, blocks::number(other));
            edit.like(format_args!("{number} -> {other}")).about(&number_to_text(number));
        }
    }
    // The editor fills a new slot with 0.
    if number == 0.0 && kind == SlotKind::Text {
        maker.in_slot(Slip::Text, 2, slot, blocks::text("")).about("0");
    }
}

fn of_text(maker: &mut Maker<'_>, slot: (&Block, &str), text: &str) {
    let is_join = blocks::is(slot.0, &[Opcode::Join]);
    let spaced = [format!("{text} "), format!(" {text}"), format!(" {text} "), text.trim().to_owned()];
    for (index, other) in spaced.iter().enumerate().filter(|(_, other)| *other != text) {
        let faces_the_rest = is_join && index == usize::from(slot.1 == "STRING2");
        let edit = maker.in_slot(Slip::Spaces, if is_join { 1 } else { 3 }, slot, blocks::text(other));
        edit.like(format_args!("spaces {}", if faces_the_rest { "inside".to_owned() } else { index.to_string() }));
    }
    let wanted = &maker.scope.wanted.texts;
    let similar = wanted.iter().flat_map(|wanted| most_similar_parts(text, wanted)).map(|part| (2, part));
    let elsewhere = maker.scope.facts.texts.iter().map(|other| (4, other.clone()));
    let plain = [(3, String::new()), (3, "0".to_owned()), (5, "1".to_owned())];
    let mut tried: Vec<_> = spaced.into_iter().chain([text.to_owned()]).collect();
    for (cost, other) in similar.chain(plain).chain(elsewhere).chain(wanted.iter().map(|it| (6, it.clone()))) {
        if !tried.contains(&other) {
            maker
                .in_slot(Slip::Text, cost, slot, blocks::text(&other))
                .like(format_args!("{text} -> {other}"))
                .about(text);
            tried.push(other);
        }
    }
}

/// The stretches of `wanted` that `text` could be a misspelling of.
fn most_similar_parts(text: &str, wanted: &str) -> Vec<String> {
    const MOST_PARTS: usize = 6;
    const SLACK: usize = 2;
    let small = text.to_lowercase();
    let (own, letters): (Vec<_>, Vec<_>) = (small.chars().collect(), wanted.chars().collect());
    if own.is_empty() || own.len().max(letters.len()) > MOST_LETTERS {
        return Vec::new();
    }
    let lengths = own.len().saturating_sub(SLACK).max(1)..=own.len() + SLACK;
    let starts_a_word =
        |start: usize| start == 0 || !letters[start - 1].is_lowercase() || !letters[start].is_lowercase();
    let windows =
        lengths.flat_map(|length| letters.windows(length).enumerate()).filter(|(start, _)| starts_a_word(*start));
    let mut parts: Vec<_> = (windows.map(|(_, part)| part).chain([&letters[..]]))
        .map(|part| (strsim::levenshtein(&small, &part.iter().collect::<String>().to_lowercase()), part))
        .filter(|(distance, part)| *distance * 2 <= own.len().max(part.len()))
        .collect();
    parts.sort_by_key(|(distance, _)| *distance);
    parts.into_iter().take(MOST_PARTS).map(|(_, part)| part.iter().collect()).collect()
}
