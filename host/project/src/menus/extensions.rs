//! The choices in the menus of Scratch's own extensions.

use super::Choice;
use crate::Opcode;
use crate::table::{Slot, SlotKind};

pub(super) fn choices(opcode: Opcode, slot: Slot) -> &'static [Choice] {
    let SlotKind::Menu(menu) = slot.kind else {
        return if opcode == Opcode::WhenFaceTilts { choices!["left", "right"] } else { FACE_PARTS };
    };
    match menu {
        "videoSensing_menu_ATTRIBUTE" => choices!["motion", "direction"],
        "videoSensing_menu_SUBJECT" => choices!["this sprite" as "sprite", "Stage" as "stage"],
        "videoSensing_menu_VIDEO_STATE" => choices!["off", "on", "on-flipped" as "on flipped"],
        "text2speech_menu_voices" => VOICES,
        "text2speech_menu_languages" => SPOKEN_LANGUAGES,
        "translate_menu_languages" => WRITTEN_LANGUAGES,
        "makeymakey_menu_KEY" => MAKEY_KEYS,
        "makeymakey_menu_SEQUENCE" => MAKEY_SEQUENCES,
        "microbit_menu_buttons" => choices!["A", "B", "any"],
        "microbit_menu_gestures" => choices!["moved", "shaken", "jumped"],
        "microbit_menu_touchPins" => choices!["0", "1", "2"],
        "microbit_menu_tiltDirection" | "gdxfor_menu_tiltOptions" => choices!["front", "back", "left", "right"],
        "microbit_menu_tiltDirectionAny" | "gdxfor_menu_tiltAnyOptions" => {
            choices!["front", "back", "left", "right", "any"]
        }
        "ev3_menu_motorPorts" => choices!["0" as "A", "1" as "B", "2" as "C", "3" as "D"],
        "ev3_menu_sensorPorts" => choices!["0" as "1", "1" as "2", "2" as "3", "3" as "4"],
        "wedo2_menu_MOTOR_ID" => choices!["motor", "motor A", "motor B", "all motors"],
        "wedo2_menu_OP" => choices!["<", ">"],
        "wedo2_menu_MOTOR_DIRECTION" | "boost_menu_MOTOR_DIRECTION" => choices!["this way", "that way", "reverse"],
        "wedo2_menu_TILT_DIRECTION" | "boost_menu_TILT_DIRECTION" => choices!["up", "down", "left", "right"],
        "wedo2_menu_TILT_DIRECTION_ANY" | "boost_menu_TILT_DIRECTION_ANY" => {
            choices!["up", "down", "left", "right", "any"]
        }
        "gdxfor_menu_gestureOptions" => choices!["shaken", "started falling", "turned face up", "turned face down"],
        "gdxfor_menu_pushPullOptions" => choices!["pushed", "pulled"],
        "gdxfor_menu_axisOptions" => choices!["x", "y", "z"],
        "boost_menu_MOTOR_ID" => choices!["A", "B", "C", "D", "AB", "ABCD"],
        "boost_menu_MOTOR_REPORTER_ID" => choices!["A", "B", "C", "D"],
        "boost_menu_COLOR" => choices!["red", "blue", "green", "yellow", "white", "black", "any" as "any color"],
        _ => &[],
    }
}

#[rustfmt::skip]
const FACE_PARTS: &[Choice] = choices![
    "2" as "nose", "3" as "mouth", "0" as "left eye", "1" as "right eye", "6" as "between eyes", "4" as "left ear",
    "5" as "right ear", "7" as "top of head"
];

#[rustfmt::skip]
const VOICES: &[Choice] = choices![
    "ALTO" as "alto", "TENOR" as "tenor", "SQUEAK" as "squeak", "GIANT" as "giant", "KITTEN" as "kitten"
];

#[rustfmt::skip]
const MAKEY_KEYS: &[Choice] = choices![
    "SPACE" as "space", "UP" as "up arrow", "DOWN" as "down arrow", "RIGHT" as "right arrow", "LEFT" as "left arrow",
    "w", "a", "s", "d", "f", "g"
];

#[rustfmt::skip]
const MAKEY_SEQUENCES: &[Choice] = choices![
    "LEFT UP RIGHT" as "left up right", "RIGHT UP LEFT" as "right up left", "LEFT RIGHT" as "left right",
    "RIGHT LEFT" as "right left", "UP DOWN" as "up down", "DOWN UP" as "down up",
    "UP RIGHT DOWN LEFT" as "up right down left", "UP LEFT DOWN RIGHT" as "up left down right",
    "UP UP DOWN DOWN LEFT RIGHT LEFT RIGHT" as "up up down down left right left right"
];

#[rustfmt::skip]
const SPOKEN_LANGUAGES: &[Choice] = choices![
    "ar" as "Arabic", "zh-cn" as "Chinese (Mandarin)", "da" as "Danish", "nl" as "Dutch", "en" as "English",
    "fr" as "French", "de" as "German", "hi" as "Hindi", "is" as "Icelandic", "it" as "Italian", "ja" as "Japanese",
    "ko" as "Korean", "nb" as "Norwegian", "pl" as "Polish", "pt-br" as "Portuguese (Brazilian)",
    "pt" as "Portuguese", "ro" as "Romanian", "ru" as "Russian", "es" as "Spanish",
    "es-419" as "Spanish (Latin American)", "sv" as "Swedish", "tr" as "Turkish", "cy" as "Welsh"
];

#[rustfmt::skip]
const WRITTEN_LANGUAGES: &[Choice] = choices![
    "am" as "Amharic", "ar" as "Arabic", "az" as "Azerbaijani", "eu" as "Basque", "bg" as "Bulgarian",
    "ca" as "Catalan", "zh-cn" as "Chinese (Simplified)", "zh-tw" as "Chinese (Traditional)", "hr" as "Croatian",
    "cs" as "Czech", "da" as "Danish", "nl" as "Dutch", "en" as "English", "et" as "Estonian", "fi" as "Finnish",
    "fr" as "French", "gl" as "Galician", "de" as "German", "el" as "Greek", "he" as "Hebrew", "hu" as "Hungarian",
    "is" as "Icelandic", "id" as "Indonesian", "ga" as "Irish Gaelic", "it" as "Italian", "ja" as "Japanese",
    "ko" as "Korean", "ckb" as "Kurdish (Sorani)", "lv" as "Latvian", "lt" as "Lithuanian", "mi" as "Maori",
    "nb" as "Norwegian", "fa" as "Persian", "pl" as "Polish", "pt" as "Portuguese", "ro" as "Romanian",
    "ru" as "Russian", "gd" as "Scots Gaelic", "sr" as "Serbian", "sk" as "Slovak", "sl" as "Slovenian",
    "es" as "Spanish", "sv" as "Swedish", "th" as "Thai", "tr" as "Turkish", "uk" as "Ukrainian",
    "vi" as "Vietnamese", "cy" as "Welsh", "zu" as "Zulu"
];
