//! The least mean costs of a process, by policy iteration (Howard, 1960), and the proof of their bounds.
//!
//! It starts from a policy that is sure to leave, and changes a choice only for a strictly better one. So if the new policy may
//! stay for ever, it has found a loop that gains.
//!
//! Rounded costs `x` are only a guess, however they were found. Let `t` be the most moves that can be expected by choices that are
//! about best. The proof finds a small `λ` such that, with all rounding allowed for, no choice takes `x - λt` any lower, and the
//! policy takes `x + λt` no higher. The true costs then lie between those two. See Hartmanns and Kaminski, "Optimistic value
//! iteration" (2020), for guessing and then verifying.
//!
//! With two players every policy leaves, and a chance is negative where the turn passes. The same proof holds, with `t` from the sizes of
//! the chances. Changing all choices at once may then go round in circles, so in the end only the first node that can improve is changed,
//! which cannot (Murty, 1974).

use bestplay_base::budget::Budget;
use bestplay_base::work::Work;

use crate::chain::Chains;
use crate::model::Trouble;
use crate::moves::{Ball, SLACK};
use crate::number::{Number, TINY};
use crate::process::{Policy, Process};

/// With rounding, the policy is changed at most so often, and once more for each node. So are the choices that count as ties.
const SPARE_ROUNDS: usize = 100;
/// With two players, all choices are changed at once for so many rounds.
const BOLD_ROUNDS: usize = 30;
/// A choice is taken up only if it is better by so many times the error of its own arithmetic.
const MARGIN: f64 = 4.0;

/// What each choice costs.
#[derive(Clone, Copy)]
enum Price {
    Own,
    /// -1, so that the least costs are the most moves.
    Move,
}

struct Iteration<'a, N> {
    process: &'a Process<N>,
    has_players: bool,
    zero: &'a N,
    chains: Chains<'a, N>,
    budget: &'a Budget<'a>,
}

/// By node. `None` if a loop gains. Each node must be able to leave.
pub(crate) fn least_costs<N: Number>(
    process: &Process<N>,
    has_players: bool,
    zero: &N,
    budget: &Budget,
) -> Result<Option<Vec<Ball<N>>>, Trouble> {
    let mut iteration =
        Iteration { process, has_players, zero, chains: Chains::new(process, budget), budget };
    let mut policy = process.sure_policy(&|_, _| true, budget)?.ok_or(Trouble::Unsettled)?;
    let Some(costs) = iteration.best(&mut policy, Price::Own, &|_| true)? else {
        return if N::UNIT == 0.0 { Ok(None) } else { Err(Trouble::Unsettled) };
    };
    let radii = if N::UNIT == 0.0 {
        budget.filled(0.0, costs.len())?
    } else if has_players {
        let process = &process.unsigned(zero);
        let mut alone =
            Iteration { process, has_players: false, zero, chains: Chains::new(process, budget), budget };
        alone.radii(&iteration.gaps(&costs, Price::Own), &policy)?
    } else {
        iteration.radii(&iteration.gaps(&costs, Price::Own), &policy)?
    };
    Ok(Some(costs.into_iter().zip(radii).map(|(middle, radius)| Ball { middle, radius }).collect()))
}

impl<N: Number> Iteration<'_, N> {
    fn price(&self, choice: u32, price: Price) -> N {
        match price {
            Price::Own => self.process.choices[choice as usize].cost.clone(),
            Price::Move => self.zero.of(-1),
        }
    }

    /// Improves `policy` by the choices that are `allowed` until it is best, and returns its costs. `None` if it comes to stay for ever.
    fn best(
        &mut self,
        policy: &mut Policy,
        price: Price,
        allowed: &dyn Fn(u32) -> bool,
    ) -> Result<Option<Vec<N>>, Trouble> {
        let process = self.process;
        let mut costs = self.budget.filled(self.zero.clone(), process.nodes())?;
        for round in 0.. {
            if N::UNIT > 0.0 && round > SPARE_ROUNDS + process.nodes() {
                break;
            }
            let prices: Vec<N> = policy.iter().map(|&choice| self.price(choice, price)).collect();
            self.chains.solve(policy, prices, &mut costs)?;
            let mut has_changed = false;
            for node in 0..process.nodes() as u32 {
                self.budget.pace(node as usize)?;
                let taken = &mut policy[node as usize];
                let mut least: Option<N> = None;
                let present = *taken;
                for choice in process.choices_of(node).filter(|&choice| choice != present && allowed(choice))
                {
                    let (gap, error) = self.gap(node, choice, &costs, price);
                    let is_better = gap < *self.zero && (N::UNIT == 0.0 || gap.size() > MARGIN * error);
                    if is_better && least.as_ref().is_none_or(|least| gap < *least) {
                        (least, *taken, has_changed) = (Some(gap), choice, true);
                    }
                }
                if has_changed && self.has_players && round >= BOLD_ROUNDS {
                    break;
                }
            }
            self.budget.spend(Work(2 * N::PRICE) * process.edges.len() as u64);
            if !has_changed {
                return Ok(Some(costs));
            }
            let is_taken = |node: u32, choice| policy[node as usize] == choice;
            if !self.has_players && process.sure_policy(&is_taken, self.budget)?.is_none() {
                return Ok(None);
            }
        }
        Err(Trouble::Unsettled)
    }

    /// How much more than `costs` says for `node` it costs to take `choice` there, and a bound on the error of that.
    fn gap(&self, node: u32, choice: u32, costs: &[N], price: Price) -> (N, f64) {
        let own = &self.process.choices[choice as usize];
        let mut gap = self.price(choice, price) - costs[node as usize].clone();
        let mut size = costs[node as usize].size() + if let Price::Own = price { own.size } else { 1.0 };
        for (to, chance) in self.process.edges_of(choice) {
            gap = gap + chance.clone() * costs[*to as usize].clone();
            size += chance.size() * costs[*to as usize].size();
        }
        let rounding = own.rounding + (own.edges.len() + 2) as f64 * N::UNIT;
        (gap, rounding * size * SLACK + TINY)
    }

    /// By choice: the least and the most that its gap can be.
    fn gaps(&self, costs: &[N], price: Price) -> Vec<[f64; 2]> {
        let process = self.process;
        let mut gaps = Vec::with_capacity(process.choices.len());
        for node in 0..process.nodes() as u32 {
            for choice in process.choices_of(node) {
                let (gap, error) = self.gap(node, choice, costs, price);
                gaps.push([-1.0, 1.0].map(|side| gap.rough() + side * (error + gap.size() * (SLACK - 1.0))));
            }
        }
        gaps
    }

    /// By node: how far the true least cost can lie from the costs that have these `gaps`, and that `policy` about has.
    fn radii(&mut self, gaps: &[[f64; 2]], policy: &Policy) -> Result<Vec<f64>, Trouble> {
        let process = self.process;
        let all = || {
            (0..process.nodes() as u32)
                .flat_map(|node| process.choices_of(node).map(move |choice| (node, choice)))
        };
        let mut is_tied = self.budget.filled(false, process.choices.len())?;
        policy.iter().for_each(|&choice| is_tied[choice as usize] = true);
        let mut slowest = policy.clone();
        for _ in 0..SPARE_ROUNDS {
            let negated = self
                .best(&mut slowest, Price::Move, &|choice| is_tied[choice as usize])?
                .ok_or(Trouble::Unsettled)?;
            // By choice: at least how far it takes `t` down.
            let drop = |[least, _]: [f64; 2]| (least + 1.0) - (SLACK - 1.0);
            let drops: Vec<f64> = self.gaps(&negated, Price::Move).into_iter().map(drop).collect();
            let mut factor = 0f64;
            for (node, choice) in all().filter(|&(_, choice)| is_tied[choice as usize]) {
                let [least, most] = gaps[choice as usize];
                let excess = if policy[node as usize] == choice { most.max(-least) } else { -least };
                if !(drops[choice as usize] > 0.0 && (least + most).is_finite()) {
                    return Err(Trouble::Unsettled);
                }
                factor = factor.max(excess / drops[choice as usize] * SLACK);
            }
            let mut is_proved = true;
            for (choice, is_tied) in is_tied.iter_mut().enumerate().filter(|(_, is_tied)| !**is_tied) {
                let is_worse = gaps[choice][0] >= factor * (-drops[choice]).max(0.0) * SLACK
                    && drops[choice].is_finite();
                *is_tied = !is_worse;
                is_proved &= is_worse;
            }
            if is_proved {
                return Ok(negated.iter().map(|moves| factor * moves.size() * SLACK).collect());
            }
        }
        Err(Trouble::Unsettled)
    }
}
