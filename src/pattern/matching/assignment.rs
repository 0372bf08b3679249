//! Bipartite matching of a pair's children, in which a row or a column stands for several equal nodes.

use super::pairing::{Pair, children};
use crate::Meter;
use crate::Unknown;

const NONE: usize = usize::MAX;

/// A row or a column.
#[derive(Clone, Copy, Debug)]
struct Vertex {
    /// The nodes that still need a place, or the places that are still free.
    left: u32,
    /// The head of its list of edges.
    first: usize,
    /// The last search that reached it, and the edge by which it did.
    visit: u64,
    via: usize,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    pair: usize,
    row: usize,
    column: usize,
    next_in_row: usize,
    next_in_column: usize,
}

/// The working space for one assignment at a time.
#[derive(Clone, Debug, Default)]
pub(super) struct Assigner {
    rows: Vec<Vertex>,
    columns: Vec<Vertex>,
    edges: Vec<Edge>,
    queue: Vec<usize>,
    visit: u64,
}

impl Assigner {
    /// Extends the flows below `parent` until each of its children has a place on a live pair, if they can.
    pub fn complete(&mut self, pairs: &mut [Pair], parent: usize, meter: &Meter) -> Result<bool, Unknown> {
        let (mut placed, mut rows, mut columns, mut read) = (0, 0, 0, 0);
        for pair in children(pairs, parent).map(|child| &pairs[child]) {
            placed += if pair.alive { pair.flow } else { 0 };
            (rows, columns, read) = (pair.row + 1, columns.max(pair.column + 1), read + 1);
        }
        meter.charge(read)?;
        let arity = pairs[parent].arity;
        if placed == arity {
            return Ok(true);
        }
        self.load(pairs, parent, rows as usize, columns as usize);
        meter.add(read + columns as usize);
        // A greedy pass leaves few rows to the searches.
        for index in 0..self.edges.len() {
            let Edge { pair, row, column, .. } = self.edges[index];
            let amount = self.rows[row].left.min(self.columns[column].left);
            self.rows[row].left -= amount;
            self.columns[column].left -= amount;
            pairs[pair].flow += amount;
            placed += amount;
        }
        for row in 0..self.rows.len() {
            while self.rows[row].left > 0 {
                let Some(column) = self.find_path(pairs, row, meter)? else { return Ok(false) };
                placed += self.augment(pairs, row, column);
            }
        }
        Ok(placed == arity)
    }

    /// Links the live edges, and takes the flow off the others.
    fn load(&mut self, pairs: &mut [Pair], parent: usize, rows: usize, columns: usize) {
        for (side, count) in [(&mut self.rows, rows), (&mut self.columns, columns)] {
            side.clear();
            side.resize(count, Vertex { left: 0, first: NONE, visit: 0, via: NONE });
        }
        self.edges.clear();
        let mut index = parent + 1;
        while index < pairs[parent].end as usize {
            let pair = &mut pairs[index];
            if pair.alive {
                let (row, column, edge) = (pair.row as usize, pair.column as usize, self.edges.len());
                let link = |vertex: &mut Vertex, total| {
                    vertex.left = if vertex.first == NONE { total } else { vertex.left } - pair.flow;
                    std::mem::replace(&mut vertex.first, edge)
                };
                let next_in_row = link(&mut self.rows[row], pair.demand);
                let next_in_column = link(&mut self.columns[column], pair.capacity);
                self.edges.push(Edge { pair: index, row, column, next_in_row, next_in_column });
            } else {
                pair.flow = 0;
            }
            index = pair.end as usize;
        }
    }

    /// Searches breadth first for an alternating path from a row to a column with a free place.
    fn find_path(&mut self, pairs: &[Pair], start: usize, meter: &Meter) -> Result<Option<usize>, Unknown> {
        self.visit += 1;
        let visit = self.visit;
        let reach = |vertex: &mut Vertex, via| {
            let new = vertex.visit != visit;
            if new {
                (vertex.visit, vertex.via) = (visit, via);
            }
            new
        };
        let list = |first, next: fn(&Edge) -> usize| {
            let (edges, some) = (&self.edges, |edge| (edge != NONE).then_some(edge));
            std::iter::successors(some(first), move |&edge| some(next(&edges[edge])))
        };
        reach(&mut self.rows[start], NONE);
        self.queue.clear();
        self.queue.push(start);
        let mut next = 0;
        while let Some(&row) = self.queue.get(next) {
            next += 1;
            for forward in list(self.rows[row].first, |edge| edge.next_in_row) {
                meter.charge(1)?;
                let column = self.edges[forward].column;
                if !reach(&mut self.columns[column], forward) {
                    continue;
                }
                if self.columns[column].left > 0 {
                    return Ok(Some(column));
                }
                for back in list(self.columns[column].first, |edge| edge.next_in_column) {
                    meter.add(1);
                    let Edge { pair, row, .. } = self.edges[back];
                    if pairs[pair].flow > 0 && reach(&mut self.rows[row], back) {
                        self.queue.push(row);
                    }
                }
            }
        }
        Ok(None)
    }

    /// Sends as many nodes as it can along the path just found, and says how many.
    fn augment(&mut self, pairs: &mut [Pair], start: usize, end: usize) -> u32 {
        // Each step is a forward edge, and the edge that its row gives up for it.
        let step = |column: usize| {
            let forward = self.edges[self.columns[column].via];
            (forward, self.edges.get(self.rows[forward.row].via))
        };
        let path = std::iter::successors(Some(step(end)), |&(_, back)| back.map(|back| step(back.column)));
        let given_up = path.clone().filter_map(|(_, back)| Some(pairs[back?.pair].flow));
        let amount = given_up.fold(self.rows[start].left.min(self.columns[end].left), u32::min);
        for (forward, back) in path {
            pairs[forward.pair].flow += amount;
            if let Some(back) = back {
                pairs[back.pair].flow -= amount;
            }
        }
        self.rows[start].left -= amount;
        self.columns[end].left -= amount;
        amount
    }
}
