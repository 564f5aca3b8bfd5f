//! Turns a written player into a [`Player`].

use greenflag_vm::Key;

use super::roles::Roles;
use super::written::{KeysByDirection, RandomInputs, SteeringKeys, WrittenPlayer};
use super::{Controls, Place, Player, Steering};
use crate::SpecError;
use crate::spec::error::quoted;
use crate::spec::events::key;

type Result<T> = std::result::Result<T, SpecError>;

/// For each axis, the usual keys that lower and that raise it.
const USUAL_KEYS: [[[&str; 2]; 2]; 2] =
    [[["left arrow", "a"], ["right arrow", "d"]], [["down arrow", "s"], ["up arrow", "w"]]];
const ARROWS: [&str; 4] = ["left arrow", "right arrow", "down arrow", "up arrow"];
const MOST_PLACES: usize = 200;

pub(super) fn lower(player: &WrittenPlayer, roles: &Roles) -> Result<Player> {
    let (places, keeps_away, distance) = match (&player.towards, &player.away_from, &player.random, &player.steer) {
        (None, None, Some(inputs), None) => return random(inputs).map_err(|error| error.inside("random")),
        (Some(places), None, None, Some(_)) if !places.all().is_empty() => (places.all(), false, 10.0),
        (None, Some(place), None, Some(_)) => (vec![place.clone()], true, 120.0),
        _ => return Err(SpecError::new(r#"A player needs "steer" with "towards" or "away_from", or else "random"."#)),
    };
    SpecError::check_limit(places.len(), MOST_PLACES, "places")?;
    let places = places.iter().map(|place| roles.written_place(place)).collect::<Result<Vec<_>>>()?;
    let controls = match (player.mouse, player.drag, &player.keys) {
        (false, false, keys) => Controls::Keys(steering_keys(keys.as_ref()).map_err(|error| error.inside("keys"))?),
        (true, false, None) if places.contains(&Place::Pointer) => {
            return Err(SpecError::new(r#"A player with "mouse" cannot aim for the mouse."#));
        }
        (true, false, None) => Controls::Mouse,
        (false, true, None) => Controls::Drag,
        _ => return Err(SpecError::new(r#"A player has at most one of "keys", "mouse" and "drag"."#)),
    };
    Ok(Player::Steers(Steering {
        sprite: roles
            .sprite(player.steer.as_deref().unwrap_or_default(), &[])
            .map_err(|error| error.inside("steer"))?,
        places,
        keeps_away,
        distance: player.distance.unwrap_or(distance),
        controls,
    }))
}

fn steering_keys(written: Option<&SteeringKeys>) -> Result<[[Option<Key>; 2]; 2]> {
    let names = match written {
        None => ARROWS.map(String::from).into(),
        Some(SteeringKeys::List(names)) => names.clone(),
        Some(SteeringKeys::Object(KeysByDirection { left, right, down, up })) => {
            let key = |name: &Option<String>| name.as_deref().map(key).transpose();
            return Ok([[key(left)?, key(right)?], [key(down)?, key(up)?]]);
        }
    };
    let mut keys = <[[Option<Key>; 2]; 2]>::default();
    for name in names {
        let key = key(&name)?;
        let is_usual = |usual: &[&str; 2]| usual.iter().any(|usual| usual.eq_ignore_ascii_case(key.name()));
        let way = USUAL_KEYS.as_flattened().iter().position(is_usual).ok_or_else(|| {
            let error = SpecError::new(format!("It is not clear which way {} steers.", quoted(&name)));
            error.suggesting(r#"Write the keys as in {"left": "j", "right": "l"}."#)
        })?;
        keys.as_flattened_mut()[way] = Some(key);
    }
    Ok(keys)
}

fn random(inputs: &RandomInputs) -> Result<Player> {
    let names: Vec<&str> = match inputs {
        RandomInputs::Boolean(true) => ARROWS.into_iter().chain(["space", "mouse", "click"]).collect(),
        RandomInputs::List(names) if (1..=MOST_PLACES).contains(&names.len()) => {
            names.iter().map(String::as_str).collect()
        }
        _ => return Err(SpecError::new(r#"This takes true, or a list of keys, "mouse" and "click"."#)),
    };
    let keys = names.iter().filter(|name| !["mouse", "click"].contains(name)).map(|name| key(name));
    Ok(Player::Random {
        keys: keys.collect::<Result<_>>()?,
        moves_mouse: names.contains(&"mouse"),
        clicks: names.contains(&"click"),
    })
}
