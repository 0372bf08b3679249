//! A planner built on the `pathfinding` crate learns from its own plans, and then hardly has to search.
//!
//! A robot with one hand tidies toys in a maze of rooms. No PDDL is involved.

use std::error::Error;

use hornwood::plan::{Advisor, Atom, Learner, World};
use pathfinding::prelude::astar;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// Each room but the first has a door to an earlier one.
    doors: Vec<usize>,
    robot: usize,
    /// The room of each toy, or none for the one in hand.
    toys: Vec<Option<usize>>,
}

/// The room where each toy belongs.
pub(crate) type Goal = Vec<usize>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Go { from: usize, to: usize },
    Take { toy: usize, room: usize },
    Leave { toy: usize, room: usize },
}

impl State {
    /// Each door, both ways.
    fn ways(&self) -> impl Iterator<Item = [usize; 2]> {
        (1..).zip(&self.doors).flat_map(|(room, &earlier)| [[room, earlier], [earlier, room]])
    }

    fn actions(&self) -> impl Iterator<Item = Action> {
        let (room, free) = (self.robot, !self.toys.contains(&None));
        let moves = self.ways().filter(move |way| way[0] == room).map(|[from, to]| Action::Go { from, to });
        moves.chain(self.toys.iter().enumerate().filter_map(move |(toy, &place)| match place {
            None => Some(Action::Leave { toy, room }),
            Some(place) => (free && place == room).then_some(Action::Take { toy, room }),
        }))
    }

    pub(crate) fn after(&self, action: Action) -> Self {
        let mut next = self.clone();
        match action {
            Action::Go { to, .. } => next.robot = to,
            Action::Take { toy, .. } => next.toys[toy] = None,
            Action::Leave { toy, room } => next.toys[toy] = Some(room),
        }
        next
    }

    /// The number of takes and leaves still needed.
    pub(crate) fn untidy(&self, goal: &Goal) -> usize {
        self.toys
            .iter()
            .zip(goal)
            .map(|(place, home)| place.map_or(1, |room| 2 * usize::from(room != *home)))
            .sum()
    }
}

pub(crate) struct Playroom;

impl World for Playroom {
    type State = State;
    type Goal = Goal;
    type Action = Action;

    fn operators(&self) -> String {
        r"action(go(A, B), [robot(A), door(A, B)], [\+ robot(A), robot(B)]).
          action(take(T, R), [robot(R), in(T, R), free], [\+ in(T, R), \+ free, held(T)]).
          action(leave(T, R), [robot(R), held(T)], [\+ held(T), free, in(T, R)])."
            .into()
    }

    fn facts(&self, state: &State) -> Vec<Atom> {
        let toys = state.toys.iter().enumerate().map(|(toy, place)| match *place {
            Some(room) => Atom::new("in", [toy_name(toy), room.to_string()]),
            None => Atom::new("held", [toy_name(toy)]),
        });
        let free = (!state.toys.contains(&None)).then(|| Atom::flag("free"));
        let doors = state.ways().map(|way| Atom::new("door", way));
        doors.chain(toys).chain(free).chain([Atom::new("robot", [state.robot])]).collect()
    }

    fn goals(&self, goal: &Goal) -> Vec<Atom> {
        goal.iter()
            .enumerate()
            .map(|(toy, room)| Atom::new("in", [toy_name(toy), room.to_string()]))
            .collect()
    }

    fn describe(&self, action: &Action) -> Atom {
        match *action {
            Action::Go { from, to } => Atom::new("go", [from, to]),
            Action::Take { toy, room } => Atom::new("take", [toy_name(toy), room.to_string()]),
            Action::Leave { toy, room } => Atom::new("leave", [toy_name(toy), room.to_string()]),
        }
    }

    fn action(&self, atom: &Atom) -> Option<Action> {
        let number = |at: usize| atom.args.get(at)?.trim_start_matches("toy").parse().ok();
        match (atom.name.as_str(), number(0)?, number(1)?) {
            ("go", from, to) => Some(Action::Go { from, to }),
            ("take", toy, room) => Some(Action::Take { toy, room }),
            ("leave", toy, room) => Some(Action::Leave { toy, room }),
            _ => None,
        }
    }
}

fn toy_name(toy: usize) -> String {
    format!("toy{toy}")
}

pub(crate) fn problem(rooms: usize, toys: usize, seed: u64) -> (State, Goal) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let doors = (1..rooms).map(|room| rng.random_range(room.saturating_sub(3)..room)).collect();
    let (places, goal) =
        (0..toys).map(|_| (Some(rng.random_range(0..rooms)), rng.random_range(0..rooms))).unzip();
    (State { doors, robot: 0, toys: places }, goal)
}

/// Weighted A*. It gives a plan and the number of states that it expanded.
///
/// With an advisor, the advised action is free, so search is needed only where the rules fail.
pub(crate) fn search(
    start: &State,
    goal: &Goal,
    mut advisor: Option<&mut Advisor<Playroom>>,
) -> Option<(Vec<Action>, usize)> {
    const WEIGHT: usize = 4;
    let mut expanded = 0;
    let successors = |state: &State| {
        expanded += 1;
        let advised = advisor.as_mut().and_then(|advisor| advisor.next_action(state, goal).ok()?);
        let cost = |action| advised.map_or(1, |advised| if action == advised { 0 } else { 2 * WEIGHT });
        state.actions().map(|action| (state.after(action), cost(action))).collect::<Vec<_>>()
    };
    let (states, _) =
        astar(start, successors, |state| WEIGHT * state.untidy(goal), |state| state.untidy(goal) == 0)?;
    let step = |pair: &[State]| pair[0].actions().find(|&action| pair[0].after(action) == pair[1]);
    Some((states.windows(2).map(step).collect::<Option<_>>()?, expanded))
}

/// An advisor that has learned from the planner's own solutions to ten small problems.
pub(crate) fn trained() -> Result<Advisor<Playroom>, Box<dyn Error>> {
    let mut advisor = Advisor::new(Playroom)?;
    for seed in 0..10 {
        let (start, goal) = problem(6, 3, seed);
        let (plan, _) = search(&start, &goal, None).ok_or("no plan")?;
        advisor.observe(&start, &goal, &plan)?;
    }
    advisor.learn(&Learner { effort: 0.025, ..Learner::default() })?;
    Ok(advisor)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut advisor = trained()?;
    println!("{}", advisor.rules());
    let (start, goal) = problem(16, 6, 100);
    for (name, advisor) in [("alone", None), ("with the rules", Some(&mut advisor))] {
        let (plan, expanded) = search(&start, &goal, advisor).ok_or("no plan")?;
        println!("% A* {name}: {} actions, {expanded} states expanded", plan.len());
    }
    Ok(())
}
