//! What is best: the scores, and the statements that change them.

use bestplay_base::aim::Aim;

use super::scope::Meaning;
use super::{Checked, Checker};
use crate::limits::SCORES;
use crate::operators::Binary;
use crate::program::{Chance, Expression, Score, Statement, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree;
use crate::syntax::tree::{Declaration, Declared};

/// These holes have a meaning of their own, so a later score with such a name could not be printed.
pub(super) const HOLES: [&str; 5] = ["best", "case", "count", "length", "play"];

type Scope = Vec<(String, Meaning)>;

/// The scores of a file, and the names that stand for them. `end` is the end of the file.
pub(super) fn declared(declarations: &[Declaration], end: Span) -> Checked<(Vec<Score>, Scope)> {
    let mut found = declarations.iter().filter(|it| {
        matches!(
            it.kind,
            Declared::Scores(_)
                | Declared::CountPlays
                | Declared::Expected(..)
                | Declared::Probability(..)
                | Declared::Stuck(_)
        )
    });
    let Some(first) = found.next() else {
        if declarations.iter().any(|it| matches!(it.kind, Declared::Players(_))) {
            return Err(Problem::new(end, "the rules do not say who wins", "`stuck` or a score was expected")
                .help("add `stuck loses`, `stuck wins` or `stuck draws`, or name a score that moves change: `maximize points`"));
        }
        let label = "`minimize`, `maximize` or `count plays` was expected";
        return Err(Problem::new(end, "the rules do not say what is best", label)
            .help("add `minimize moves`, or name a score that moves change: `maximize coins`"));
    };
    if let Some(second) = found.next() {
        return Err(said_twice(first, second));
    }
    let only = |aim: Option<Aim>, name: &str, span| {
        vec![Score { aim: aim.unwrap_or(Aim::Least), name: name.into(), span, is_bottleneck: false }]
    };
    let written = match &first.kind {
        Declared::Scores(written) => written,
        Declared::Expected(aim, name) => {
            return Ok((only(*aim, &name.text, name.span), vec![(name.text.clone(), Meaning::Score(0))]));
        }
        Declared::Probability(aim, _) => return Ok((only(*aim, "probability", first.word.span), Vec::new())),
        Declared::Stuck(_) => return Ok((only(Some(Aim::Greatest), "result", first.word.span), Vec::new())),
        _ => return Ok((only(None, "score", first.word.span), Vec::new())),
    };
    let mut scores = Vec::new();
    let mut scope = Scope::new();
    for (place, tree::Score { aim, name, from }) in written.iter().enumerate() {
        let refuse = |message: String, label: String| Err(Problem::new(name.span, message, label));
        let text = &name.text;
        if place == SCORES {
            return refuse("the game has too many scores".into(), format!("the limit is {SCORES}"));
        }
        if scope.iter().any(|(known, _)| known == text) {
            return refuse(format!("two scores are called `{text}`"), "another name was expected".into());
        }
        if from.is_some() && place > 0 {
            return refuse("only the first score can be a bottleneck".into(), "this one comes later".into());
        }
        if from.is_some() && text == "moves" {
            return refuse("`moves` counts itself".into(), "a bottleneck needs another name".into());
        }
        if place > 0 && HOLES.contains(&&**text) {
            let label = format!("`{{{text}}}` has its own meaning in the answer");
            let problem = Problem::new(name.span, format!("a later score cannot be called `{text}`"), label);
            return Err(problem.help("give it another name; the score that counts the moves is `moves`"));
        }
        scores.push(Score { aim: *aim, name: text.clone(), span: name.span, is_bottleneck: from.is_some() });
        scope.push((text.clone(), Meaning::Score(place)));
    }
    Ok((scores, scope))
}

/// The test of a `probability` is filled in when its declaration is checked.
pub(super) fn chance(declarations: &[Declaration]) -> Option<Chance> {
    declarations.iter().find_map(|declaration| match declaration.kind {
        Declared::Expected(aim, _) | Declared::Probability(aim, _) => {
            Some(Chance { has_choices: aim.is_some(), probability: None, start_rolls: false })
        }
        _ => None,
    })
}

fn said_twice(first: &Declaration, second: &Declaration) -> Problem {
    let word = &second.word;
    if matches!(first.kind, Declared::Stuck(_)) != matches!(second.kind, Declared::Stuck(_)) {
        return Problem::new(word.span, "`stuck` stands in place of a score", "a game has one or the other")
            .help("with a score, a player who has no move ends the game");
    }
    if matches!(first.kind, Declared::CountPlays) != matches!(second.kind, Declared::CountPlays) {
        return Problem::new(
            word.span,
            "`count plays` stands in place of a score",
            "a game has one or the other",
        )
        .help("to count the best plays, keep the score and write `answer \"{count}\"`");
    }
    let problem = Problem::new(word.span, format!("this is a second `{}`", word.text), "a game has only one");
    match second.kind {
        Declared::Scores(_) if matches!(first.kind, Declared::Scores(_)) => {
            problem.help(format!("for a score that settles ties, write `then` before this `{}`", word.text))
        }
        _ => problem,
    }
}

impl Checker<'_> {
    pub(super) fn bottleneck_start(&mut self, first: &tree::Score) -> Checked<()> {
        if let Some(from) = &first.from {
            let start =
                self.fixed("the start of a bottleneck", from.span, |this| this.typed(from, Type::Integer))?;
            self.program.bottleneck_start = Some(start);
        }
        Ok(())
    }

    pub(super) fn estimate(&mut self, written: &tree::Expression, span: Span) -> Checked<Expression> {
        if self.program.scores[0].is_bottleneck {
            return Err(Problem::new(span, "a bottleneck takes no `estimate`", "this would bound a sum"));
        }
        if self.program.counts_plays {
            let label = "with `count plays` every position is visited";
            return Err(Problem::new(span, "`estimate` goes with `minimize` or `maximize`", label));
        }
        self.typed(written, Type::Integer)
    }

    /// Fails if no move changes some score, since all plays would then tie in it.
    pub(super) fn scores_must_change(&self) -> Checked<()> {
        if self.program.chance.as_ref().is_some_and(|chance| chance.probability.is_some()) {
            return Ok(());
        }
        let written = self.program.players.as_ref().map_or(SCORES, |players| players.stuck.is_none().into());
        for (place, score) in self.program.scores.iter().enumerate().take(written) {
            if self.changed_scores[place] || score.counts_moves() || self.program.counts_plays {
                continue;
            }
            let name = &score.name;
            let (word, worse) = match score.aim {
                Aim::Least => ("minimize", "max"),
                Aim::Greatest => ("maximize", "min"),
            };
            let help = if score.is_bottleneck {
                format!("write `{name} = {worse}({name}, …)` in a move")
            } else if self.program.players.is_some() {
                format!("write `{name} += …` in a move; if only the winner counts, write `stuck loses`")
            } else if self.program.chance.is_some() {
                format!("to count the moves, write `expected moves`; otherwise write `{name} += …` in a move")
            } else if place > 0 {
                format!(
                    "write `{name} += …` in a move; to settle ties by the number of moves, write `then moves`"
                )
            } else {
                format!(
                    "to count the moves, write `{word} moves`; if any play will do, or to count them all, write \
                     `count plays`; otherwise write `{name} += …` in a move"
                )
            };
            let message = format!("no move changes the score `{name}`");
            return Err(Problem::new(score.span, message, "it would be the same for all plays").help(help));
        }
        Ok(())
    }

    /// An assignment to the score with this place.
    pub(super) fn score(
        &mut self,
        place: usize,
        operator: Option<Binary>,
        value: &tree::Expression,
        span: Span,
    ) -> Checked<Statement> {
        self.effects.needs_a_move.get_or_insert(span);
        self.effects.scores[place] = true;
        let Score { aim, ref name, is_bottleneck, .. } = self.program.scores[place];
        let (worse, form) = match aim {
            Aim::Least => (Binary::Max, "minimize highest"),
            Aim::Greatest => (Binary::Min, "maximize lowest"),
        };
        let function = worse.symbol();
        let others = if operator.is_none() { self.beside_itself(name, function, value) } else { None };
        match (operator, others) {
            (_, Some(others)) if is_bottleneck => self.deeper(others.len(), span, |this| {
                let mut worst = this.typed(others[0], Type::Integer)?;
                for other in &others[1..] {
                    worst = Expression::binary(worse, worst, this.typed(other, Type::Integer)?, span);
                }
                Ok(Statement::Score(place, worse, worst))
            }),
            _ if is_bottleneck => {
                let message = format!("the bottleneck changes only by `{name} = {function}({name}, …)`");
                Err(Problem::new(span, message, "it is the worst value on the way, and no sum"))
            }
            _ if self.program.scores[place].counts_moves() => {
                Err(Problem::new(span, "`moves` counts itself", "every move already costs 1")
                    .help("for other costs give the score a name of its own: `minimize cost`"))
            }
            (Some(operator @ (Binary::Add | Binary::Subtract)), _) => {
                Ok(Statement::Score(place, operator, self.typed(value, Type::Integer)?))
            }
            (_, others) => {
                let problem = Problem::new(
                    span,
                    "the score changes only by `+=` and `-=`",
                    "it is a sum over the moves",
                );
                Err(match others {
                    Some(_) => problem
                        .help(format!("for the worst value on the way, declare `{form} {name} from …`")),
                    None => problem,
                })
            }
        }
    }

    /// If `value` is the built-in `function` of `name` and of others: those.
    fn beside_itself<'t>(
        &self,
        name: &str,
        function: &str,
        value: &'t tree::Expression,
    ) -> Option<Vec<&'t tree::Expression>> {
        let tree::Kind::Call(called, arguments) = &value.kind else { return None };
        let is_other =
            |argument: &&tree::Expression| !matches!(&argument.kind, tree::Kind::Name(it) if it == name);
        let others: Vec<_> = arguments.iter().filter(is_other).collect();
        let is_built_in = called.text == function && !self.callables.contains_key(function);
        (is_built_in && (1..arguments.len()).contains(&others.len())).then_some(others)
    }

    /// Whether an assignment to a local of this name is likely to be meant for a score.
    pub(super) fn hides_score(&self, name: &str, operator: Option<Binary>) -> bool {
        let adds = matches!(operator, Some(Binary::Add | Binary::Subtract));
        let is_meant =
            |score: &Score| score.name == name && !score.counts_moves() && (adds || score.is_bottleneck);
        let is_named = |(place, _): &(usize, &Score)| {
            self.scope.iter().any(|it| matches!(it.1, Meaning::Score(own) if own == *place))
        };
        self.program.scores.iter().enumerate().filter(is_named).any(|(_, score)| is_meant(score))
    }
}
