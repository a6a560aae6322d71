//! Two players: their names, `turn`, `again`, `win` and `lose`, and what cannot go with them.
//!
//! All of these become plain statements, so nothing that runs a move needs to know of them. See [`Players`].

use bestplay_base::aim::Aim;

use super::{Checked, Checker};
use crate::operators::Binary;
use crate::program::{AGAIN, Expression, Fact, Id, Node, Place, Players, Role, Score, Statement, Type};
use crate::source::{Problem, Span};
use crate::syntax::tree::{self, Declaration, Declared, Name};

#[derive(Default)]
pub(super) struct Turns {
    turn: Option<Id>,
    /// The word of the first declaration that reads `turn`.
    read_by: Option<Span>,
    /// The local that `again` sets, and where that first stands.
    again: Option<(Id, Span)>,
    /// The first `{grundy}`, and the first `{length}` or `{play}`.
    grundy: Option<Span>,
    play: Option<Span>,
}

impl Turns {
    pub(super) fn is_turn(&self, id: Id) -> bool {
        self.turn == Some(id)
    }
}

/// Adds the score [`AGAIN`] if there are players.
pub(super) fn declared(declarations: &[Declaration], scores: &mut Vec<Score>) -> Option<Players> {
    let (names, span) = declarations.iter().find_map(|it| match &it.kind {
        Declared::Players(names) => Some((names.clone().map(|name| name.text), it.word.span)),
        _ => None,
    })?;
    let stuck = declarations
        .iter()
        .find_map(|it| if let Declared::Stuck(result) = it.kind { Some(result) } else { None });
    scores.push(Score { aim: Aim::Greatest, name: "again".into(), span, is_bottleneck: false });
    Some(Players { names, span, stuck, turn: None })
}

impl Checker<'_> {
    /// Fails unless the file asks for what its number of players allows.
    pub(super) fn must_suit_players(&self) -> Checked<()> {
        let has_players = self.program.players.is_some();
        for Declaration { word, kind } in self.declarations {
            let label = match kind {
                Declared::Stuck(_) if !has_players => {
                    return Err(word
                        .problem("needs two players", "there is only one")
                        .help("add `players Alice, Bob`"));
                }
                _ if !has_players => continue,
                Declared::Scores(scores) if scores.len() > 1 || scores[0].from.is_some() => {
                    "they play for one plain score"
                }
                Declared::CountPlays => "their plays are not counted",
                Declared::Expected(None, _) => "write `maximize expected` or `minimize expected`",
                Declared::Probability(..) => {
                    "under `stuck`, `{best}` is the first player's chance of winning"
                }
                Declared::Estimate(_) | Declared::Hopeless(_) | Declared::Unordered(_) => {
                    "no promise is used"
                }
                _ => continue,
            };
            return Err(Problem::new(
                word.span,
                format!("this `{}` cannot go with `players`", word.text),
                label,
            ));
        }
        Ok(())
    }

    pub(super) fn players(&mut self, names: &[Name; 2], span: Span) -> Checked<()> {
        let number = |value| tree::Expression { kind: tree::Kind::Integer(value), span, depth: 0 };
        for (name, value) in names.iter().zip(1..) {
            if name.text == "draw" {
                return Err(name.problem("cannot be a player", "it is the `{winner}` where nobody wins"));
            }
            self.constant(&tree::Let { name: name.clone(), indexes: Vec::new(), value: number(value) })?;
        }
        let name = Name { text: "turn".into(), span };
        let turn =
            tree::Variable { name, extents: Vec::new(), domain: tree::Domain::Range(number(1), number(2)) };
        let id = self.program.variables.len();
        self.state(&turn, None)
            .map_err(|problem| problem.help("`players` declares `turn`, which says who is to move"))?;
        self.turns.turn = Some(id);
        self.reads.clear();
        Ok(())
    }

    /// After the declaration that begins at `word`.
    pub(super) fn note_turn(&mut self, word: Span) {
        if self.reads.iter().any(|&id| self.turns.is_turn(id)) {
            self.turns.read_by.get_or_insert(word);
        }
    }

    pub(super) fn of_player(&mut self, word: &Name, out: &mut Vec<Statement>) -> Checked<Statement> {
        let span = word.span;
        let Some(players) = &self.program.players else {
            return Err(word
                .problem("needs two players", "there is only one")
                .help("add `players Alice, Bob`"));
        };
        self.effects.needs_a_move.get_or_insert(span);
        if word.text == "again" {
            let local = match self.turns.again {
                Some((local, _)) => local,
                None => self.variable(word, Role::Local, Type::Bool, Vec::new())?,
            };
            self.turns.again.get_or_insert((local, span));
            return Ok(Statement::Assign(Place::whole(local, span), Expression::constant(1, span)));
        }
        if players.stuck.is_none() {
            return Err(word
                .problem("goes only with `stuck`", "here the better score wins")
                .help("add points, and `finish`"));
        }
        self.effects.finishes = true;
        let result = if word.text == "win" { 1 } else { -1 };
        out.push(Statement::Score(0, Binary::Add, Expression::constant(result, span)));
        Ok(Statement::Finish)
    }

    /// For a game with no chance.
    pub(super) fn must_be_fact_of_players(
        &mut self,
        fact: Option<Fact>,
        name: &str,
        span: Span,
    ) -> Checked<()> {
        let Some(players) = &self.program.players else { return Ok(()) };
        let (message, label) = match fact {
            Some(Fact::Count | Fact::Shortest | Fact::Longest) => {
                ("a game of two players", "its plays are not counted")
            }
            Some(Fact::Best) if players.stuck.is_some() => {
                ("a game under `stuck`", "it has a `{winner}`, and no score")
            }
            Some(Fact::Grundy) => {
                self.turns.grundy.get_or_insert(span);
                return Ok(());
            }
            None | Some(Fact::Length) => {
                self.turns.play.get_or_insert(span);
                return Ok(());
            }
            Some(_) => return Ok(()),
        };
        Err(Problem::new(span, format!("{message} has no `{name}`"), label))
    }

    /// Once all is checked: makes each move say whether its mover goes again, and hand the turn over if not.
    pub(super) fn take_turns(&mut self) -> Checked<()> {
        let (Some(players), Some(turn)) = (&mut self.program.players, self.turns.turn) else { return Ok(()) };
        let span = players.span;
        players.turn = self.turns.read_by.map(|_| turn);
        self.program.variables[turn].is_moved = self.turns.read_by.is_some();
        self.must_be_impartial_if_split()?;
        if self.turns.read_by.is_none() && self.turns.again.is_none() {
            return Ok(());
        }
        for place in 0..self.program.moves.len() {
            let written = std::mem::take(&mut self.program.moves[place].body);
            // As a procedure, its `return` does not skip what follows.
            let mut body = vec![self.procedure_of(written)];
            let other = Expression::binary(
                Binary::Subtract,
                Expression::constant(3, span),
                Expression::variable(turn, span),
                span,
            );
            let hand_over = self.turns.read_by.map(|_| Statement::Assign(Place::whole(turn, span), other));
            if let Some((local, _)) = self.turns.again {
                body.insert(0, Statement::Assign(Place::whole(local, span), Expression::constant(0, span)));
                let note = Statement::Score(AGAIN, Binary::Add, Expression::constant(1, span));
                body.push(Statement::If(
                    Expression::variable(local, span),
                    vec![note],
                    hand_over.into_iter().collect(),
                ));
            } else {
                body.extend(hand_over);
            }
            self.program.moves[place].body = body;
        }
        Ok(())
    }

    /// Parts combine by their Grundy numbers only if both players have the same moves, and the last to move wins.
    fn must_be_impartial_if_split(&self) -> Checked<()> {
        let program = &self.program;
        let Some(split) = program.split else {
            let Some(span) = self.turns.grundy else { return Ok(()) };
            return Err(Problem::new(
                span,
                "only a game with `split` has a `grundy`",
                "these rules have no parts",
            )
            .help("to make the start a part, add `start { split { } }`"));
        };
        if program.players.as_ref().is_some_and(|players| players.stuck != Some(-1)) {
            return Err(Problem::new(
                split,
                "two players can `split` only under `stuck loses`",
                "the game splits here",
            ));
        }
        let finishes =
            program.nodes(program.game()).any(|node| matches!(node, Node::Statement(Statement::Finish)));
        let barred = [
            (program.goal.as_ref().map(|goal| goal.span), "a `goal`"),
            (finishes.then_some(split), "`finish`, `win` or `lose`"),
            (self.turns.read_by, "`turn`"),
            (self.turns.again.map(|(_, span)| span), "`again`"),
            (self.first_roll, "a roll"),
            (self.turns.play, "`{length}` or `{play}`"),
        ];
        let Some((span, what)) = barred.into_iter().find_map(|(span, what)| Some((span?, what))) else {
            return Ok(());
        };
        let message = format!("a game of two players with `split` cannot use {what}");
        Err(Problem::new(span, message, "its parts combine by their Grundy numbers"))
    }
}
