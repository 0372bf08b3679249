//! Small domains, and random problems of any size for them. The benchmark uses these too.

use std::sync::Arc;

use hornwood::plan::{Domain, Learner, Planner, Problem, Rules, Training};
use hornwood::syntax::Source;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy)]
pub struct Family {
    pub name: &'static str,
    pub pddl: &'static str,
    fill: fn(&mut Draft, usize, &mut Rng),
}

pub const COURIER: Family =
    Family { name: "courier", pddl: include_str!("../../../../examples/courier/domain.pddl"), fill: courier };
pub const TOWERS: Family = Family { name: "towers", pddl: include_str!("towers.pddl"), fill: towers };
const GARDEN: Family = Family { name: "garden", pddl: include_str!("garden.pddl"), fill: garden };
const WORKSHOP: Family = Family { name: "workshop", pddl: include_str!("workshop.pddl"), fill: workshop };
const LAUNDRY: Family = Family { name: "laundry", pddl: include_str!("laundry.pddl"), fill: laundry };
const QUARRY: Family = Family { name: "quarry", pddl: include_str!("quarry.pddl"), fill: quarry };
const CELLAR: Family = Family { name: "cellar", pddl: include_str!("cellar.pddl"), fill: cellar };
pub const ALL: [Family; 7] = [COURIER, TOWERS, GARDEN, WORKSHOP, LAUNDRY, QUARRY, CELLAR];

impl Family {
    pub fn domain(&self) -> Arc<Domain> {
        Domain::from_pddl(&Source::new(self.name, self.pddl)).unwrap()
    }

    /// A solvable problem with about `size` goals, as PDDL.
    pub fn text(&self, size: usize, seed: u64) -> String {
        let mut draft = Draft::default();
        (self.fill)(&mut draft, size, &mut Rng::seed_from_u64(seed));
        let [objects, init, goal] = [draft.objects, draft.init, draft.goal].map(|items| items.join("\n    "));
        let header = format!("(define (problem {0}-{size}) (:domain {0})", self.name);
        format!(
            "{header}\n  (:objects\n    {objects})\n  (:init\n    {init})\n  (:goal (and\n    {goal})))\n"
        )
    }

    pub fn problem(&self, domain: &Arc<Domain>, size: usize, seed: u64) -> Problem {
        Problem::from_pddl(domain, &Source::new("problem", self.text(size, seed))).unwrap()
    }

    /// `count` problems of sizes 3 to 8, with no plans.
    pub fn training(&self, count: usize, seed: u64) -> Training {
        let domain = self.domain();
        let mut training = Training::new(&domain);
        for index in 0..count {
            let problem = self.problem(&domain, 3 + (index + 2) % 6, seed * 1000 + index as u64);
            training.add(problem, None).unwrap();
        }
        training
    }

    pub fn learn(&self, count: usize, learner: &Learner) -> Rules {
        learner.learn(&self.training(count, learner.seed)).unwrap().rules
    }

    /// How many of `count` fresh problems, of sizes 10 to 59, the rules solve with no search.
    pub fn solved(&self, rules: &Rules, count: usize) -> usize {
        let domain = self.domain();
        let fresh =
            (0..count).map(|index| self.problem(&domain, 10 + index * 7 % 50, u64::MAX - index as u64));
        let planner = Planner { search: false, ..Planner::default() };
        fresh.filter(|problem| planner.solve(rules, problem).is_ok()).count()
    }
}

#[derive(Default)]
struct Draft {
    objects: Vec<String>,
    init: Vec<String>,
    goal: Vec<String>,
}

impl Draft {
    /// Declares objects that are named by their type and a number from zero.
    fn declare(&mut self, kind: &str, count: usize) {
        self.objects
            .push((0..count).map(|index| format!("{kind}{index} ")).collect::<String>() + "- " + kind);
    }

    /// Declares `count` objects, and joins them both ways by a random tree.
    fn connect(&mut self, relation: &str, kind: &str, count: usize, rng: &mut Rng) {
        self.declare(kind, count);
        for a in 1..count {
            let b = rng.random_range(a.saturating_sub(3)..a);
            self.init.push(format!("({relation} {kind}{a} {kind}{b}) ({relation} {kind}{b} {kind}{a})"));
        }
    }
}

fn courier(draft: &mut Draft, size: usize, rng: &mut Rng) {
    let (towns, vans) = (size + 2, 1 + size / 5);
    draft.connect("road", "town", towns, rng);
    draft.declare("van", vans);
    draft.declare("parcel", size);
    let mut town = || rng.random_range(0..towns);
    draft.init.extend((0..vans).map(|van| format!("(parked van{van} town{})", town())));
    for atoms in [&mut draft.init, &mut draft.goal] {
        atoms.extend((0..size).map(|parcel| format!("(lies parcel{parcel} town{})", town())));
    }
}

fn towers(draft: &mut Draft, size: usize, rng: &mut Rng) {
    draft.declare("object", size);
    for (atoms, with_tops) in [(&mut draft.init, true), (&mut draft.goal, false)] {
        let mut blocks: Vec<_> = (0..size).collect();
        blocks.shuffle(rng);
        let breaks: Vec<_> = (0..size).map(|_| rng.random_ratio(1, 4)).collect();
        for tower in blocks.split_inclusive(|&block| breaks[block]) {
            atoms.extend(with_tops.then(|| format!("(top object{})", tower[0])));
            atoms.extend(tower.windows(2).map(|pair| format!("(on object{} object{})", pair[0], pair[1])));
            atoms.push(format!("(grounded object{})", tower[tower.len() - 1]));
        }
    }
}

fn garden(draft: &mut Draft, size: usize, rng: &mut Rng) {
    let (spots, crops) = (size + 2, 2 + size / 6);
    draft.connect("trail", "spot", spots, rng);
    draft.declare("crop", crops);
    draft.init.push("(pouch crop0)".into());
    for predicate in ["stands", "shed"].into_iter().chain(std::iter::repeat_n("well", 1 + size / 8)) {
        draft.init.push(format!("({predicate} spot{})", rng.random_range(0..spots)));
    }
    for spot in 2..spots {
        draft.init.extend(rng.random_bool(0.5).then(|| format!("(weedy spot{spot})")));
        draft.goal.push(format!("(grows spot{spot} crop{})", rng.random_range(0..crops)));
    }
}

fn workshop(draft: &mut Draft, size: usize, rng: &mut Rng) {
    let (parts, benches, kinds) = (size.div_ceil(2), 2 + size / 6, 2 + size / 8);
    for (kind, count) in [("part", parts), ("bench", benches), ("bit", kinds), ("colour", kinds)] {
        draft.declare(kind, count);
    }
    draft.init.extend((0..benches).map(|bench| format!("(vacant bench{bench})")));
    draft.init.push(format!("(saw bench{})", rng.random_range(0..benches)));
    let mut has_bit = vec![false; benches];
    for kind in 0..kinds {
        let (drill, booth) = (rng.random_range(0..benches), rng.random_range(0..benches));
        draft.init.push(format!("(fits bit{kind} bench{drill}) (sprays bench{booth} colour{kind})"));
        if !std::mem::replace(&mut has_bit[drill], true) {
            draft.init.push(format!("(mounted bit{kind} bench{drill})"));
        }
    }
    for part in 0..parts {
        draft.init.push(format!("(shelved part{part}) (blank part{part}) (bare part{part})"));
        let (bit, colour) = (rng.random_range(0..kinds), rng.random_range(0..kinds));
        let jobs = [
            format!("(painted part{part} colour{colour})"),
            format!("(drilled part{part} bit{bit})"),
            format!("(cut part{part})"),
        ];
        draft.goal.extend(jobs.into_iter().filter(|_| rng.random_bool(0.7)));
    }
}

fn laundry(draft: &mut Draft, size: usize, rng: &mut Rng) {
    let rooms = size + 1;
    draft.connect("hall", "room", rooms, rng);
    draft.declare("load", size);
    draft.declare("heat", 3);
    let [start, washer, line] = [rooms; 3].map(|rooms| rng.random_range(0..rooms));
    draft.init.push(format!(
        "(here room{start}) (washer room{washer}) (dial room{washer} heat0) (line room{line})"
    ));
    for load in 0..size {
        let [from, to, heat] = [rooms, rooms, 3].map(|bound| rng.random_range(0..bound));
        draft.init.push(format!("(left load{load} room{from}) (needs load{load} heat{heat})"));
        draft.goal.push(format!("(stowed load{load} room{to})"));
    }
}

fn quarry(draft: &mut Draft, size: usize, rng: &mut Rng) {
    let caves = size + 2;
    draft.connect("tunnel", "cave", caves, rng);
    draft.declare("gem", size.div_ceil(2));
    draft.init.push("(miner cave0) (magazine cave0)".into());
    draft.init.extend((1..caves).filter(|_| rng.random_bool(0.4)).map(|cave| format!("(rubble cave{cave})")));
    for gem in 0..size.div_ceil(2) {
        draft.init.push(format!("(buried gem{gem} cave{})", rng.random_range(0..caves)));
        draft.goal.push(format!("(won gem{gem})"));
    }
}

fn cellar(draft: &mut Draft, size: usize, rng: &mut Rng) {
    let side = 4 + size / 2;
    let flag = |x: usize, y: usize| x * side + y;
    draft.declare("flag", side * side);
    draft.declare("heading", 4);
    for (along, across) in (1..side).flat_map(|along| (0..side).map(move |across| (along, across))) {
        let pairs =
            [(flag(along - 1, across), flag(along, across)), (flag(across, along - 1), flag(across, along))];
        for (axis, (a, b)) in pairs.into_iter().enumerate() {
            draft.init.push(format!(
                "(next flag{a} flag{b} heading{axis}) (next flag{b} flag{a} heading{})",
                axis + 2
            ));
        }
    }
    let [from, to] = [(); 2].map(|()| flag(rng.random_range(1..side - 1), rng.random_range(1..side - 1)));
    draft.init.push(format!("(porter flag0) (barrel flag{from})"));
    draft.goal.push(format!("(barrel flag{to})"));
}
